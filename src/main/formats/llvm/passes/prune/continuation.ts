import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import type { Variable } from '../../../../core/analysis/liveness.ts';
import { assertDefined } from '../../../../core/errors.ts';
import { withDebugLocation, makeInstruction, makeJump, makeStore } from '../../ir/build.ts';
import { makeIntConstant, makePoison } from '../../ir/constants.ts';
import { getAllocation, getFunctionHeader, getAccessSuffix, type Header } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge, type Edge } from '../../../../core/ir/edge.ts';
import { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, VOID, type Type } from '../../../../core/ir/type.ts';
import { Argument, type Value } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import { cloneBlocks, type CloneMap } from '../../../../core/transform/clone.ts';
import { cloneDebugInfo } from '../../transform/debug-info.ts';
import { rewriteUses, collectUses } from '../../../../core/transform/repair-ssa.ts';
import { hasSeveralTargets, type LiveState, type ResumePoint } from './live-state.ts';

export const RESUME_INDEX_TYPE = getIntType(32);

export interface Continuation {
  func: Func;
  copies: CloneMap;
  /** The edge from the entry block to each resume point. */
  entryEdges: Edge[];
}

/**
 * Builds a function that resumes a call of `source` at any resume point. Parameters, in order: the resume point's
 * index (if there are several), the registers, the addresses of shared slots and the values of copied slots.
 */
export function buildContinuation(module: LlvmModule, source: Func, liveState: LiveState): Continuation {
  const { points, region, registerByValue } = liveState;
  const func = new Func(module.makeUniqueName(`${source.name}.resume`), source.dialect);
  func.detail = {
    ...getFunctionHeader(source),
    linkage: 'internal',
    convention: 'fastcc',
    // Drop `noalias`: the result may be memory that the hot version allocated and wrote to.
    returnAttributes: getFunctionHeader(source)
      .returnAttributes.replace(/\bnoalias\b/, '')
      .trim(),
    variadic: false,
    attributes: '',
    attachments: '',
  } satisfies Header;
  const entry = func.addBlock('resume');
  const selector = points.length > 1 ? addParameter(func, RESUME_INDEX_TYPE, 'point') : null;
  const registers = liveState.registers.map((type, i) => addParameter(func, type, `live.${i}`));
  const values = addStackSlotParameters(func, liveState);
  const getRegister = (value: Variable): Value | undefined => registers[registerByValue.get(value) ?? -1];
  // `cloneBlocks` overwrites the entries of values that are defined in `region`.
  for (const value of registerByValue.keys()) values.set(value, assertDefined(getRegister(value), 'register'));
  const addresses = recomputeAddresses(entry, liveState, values);
  const resumeBlocks = points.map(({ from }) => func.addBlock(deriveName(from, 'resume')));
  const copies = cloneBlocks(region, { destination: func, values });
  for (const [original, address] of addresses) {
    const copy = values.get(original);
    if (copy?.kind !== 'instruction' || copy === address) continue;
    copy.replaceUses(address);
    copy.erase();
    values.set(original, address);
  }

  const getEntryValue = (value: Value): Value =>
    value.kind === 'constant' ? value : assertDefined(getRegister(value) ?? values.get(value), 'live value');
  points.forEach((point, i) => emitResumeBranch(resumeBlocks[i], point, copies, getEntryValue));
  const caseValues = points.slice(1).map((_, i) => makeIntConstant(RESUME_INDEX_TYPE, i + 1));
  entry.insert(selector ? makeInstruction('switch', VOID, [selector, ...caseValues]) : makeJump());
  const entryEdges = resumeBlocks.map((start) => addEdge(entry, start));
  points.forEach(({ edges }, i) => (entryEdges[i].origin = selector && edges.length === 1 ? edges[0].origin : null));

  poisonUnavailableValues(func, liveState, registers);
  for (const value of registerByValue.keys()) mergeRegisterWithClone(entry, getEntryValue(value), values.get(value));
  cloneDebugInfo(module.metadata, func, source, 'part');
  return { func, copies, entryEdges };
}

/** Sets the alignment of `access`, a load or store of all of `slot`, to that of `slot`. Returns `access`. */
export function copySlotAlignment(slot: Instruction, access: Instruction): Instruction {
  access.detail = /, align \d+/.exec(getAllocation(slot).suffix)?.[0] ?? getAccessSuffix(access);
  return access;
}

function addParameter(func: Func, type: Type, name: string): Argument {
  const parameter = new Argument(type);
  parameter.name = name;
  func.parameters.push(parameter);
  return parameter;
}

function addStackSlotParameters(func: Func, { stack }: LiveState): Map<Value, Value> {
  const values = new Map<Value, Value>();
  for (const slot of stack.shared) values.set(slot, addParameter(func, slot.type, deriveName(slot, 'slot')));
  for (const slot of [...stack.moved, ...stack.copied]) {
    const clonedSlot = func.entry.insert(slot.copy());
    clonedSlot.name = deriveName(slot, 'slot');
    values.set(slot, clonedSlot);
  }
  for (const slot of stack.copied) {
    const value = addParameter(func, getAllocation(slot).type, deriveName(slot, 'value'));
    func.entry.insert(copySlotAlignment(slot, makeStore(value, assertDefined(values.get(slot), 'slot'))));
  }
  return values;
}

function recomputeAddresses(entry: Block, { recomputed }: LiveState, values: Map<Value, Value>): Map<Value, Value> {
  const addresses = new Map<Value, Value>();
  for (const original of recomputed) {
    const address = entry.insert(original.copy(original.operands.map((operand) => values.get(operand) ?? operand)));
    address.name = deriveName(original, 'again');
    address.attachments = '';
    values.set(original, address);
    addresses.set(original, address);
  }
  return addresses;
}

/** Terminates `start` with the part of the original branch that selects among the targets of `point`. */
function emitResumeBranch(
  start: Block,
  point: ResumePoint,
  copies: CloneMap,
  getEntryValue: (value: Value) => Value,
): void {
  const { terminator, successors } = point.from;
  const edges = hasSeveralTargets(point) ? point.edges : [point.edges[0]];
  let branch = makeJump();
  if (edges.length > 1) {
    // Use the first edge as the default, even if it was a case.
    const cases = new Set(edges.slice(1));
    const labels = terminator.operands.filter((_, i) => cases.has(successors[i]));
    branch = makeInstruction(terminator.op, VOID, [getEntryValue(terminator.operands[0]), ...labels]);
  }
  start.insert(withDebugLocation(terminator, branch));
  for (const edge of edges) {
    const target = assertDefined(copies.blocks.get(edge.to), 'cloned target block');
    const clonedEdge = addEdge(start, target);
    if (edges.length > 1) clonedEdge.copyProfile(edge);
    clonedEdge.kind = 'flow';
    const [originalPhis, index] = [edge.to.getPhis(), edge.predecessorIndex];
    target.getPhis().forEach((phi, i) => phi.addOperand(getEntryValue(originalPhis[i].operands[index])));
  }
  if (sumSuccessorWeights(start) === 0) for (const edge of start.successors) edge.weight = NaN;
}

/** Replaces with poison the operands of debug records and lifetime markers that some resume point does not pass. */
function poisonUnavailableValues(func: Func, { points }: LiveState, registers: Argument[]): void {
  const isSameAtAllPoints = (registerIndex: number): boolean =>
    points.every(({ inputs }) => inputs[registerIndex] === points[0].inputs[registerIndex]);
  const sharedRegisters = new Set<Value>(registers.filter((_, registerIndex) => !isSameAtAllPoints(registerIndex)));
  const parameters = new Set<Value>(func.parameters);
  const isUnavailable = (value: Value, user: Instruction): boolean =>
    value.kind === 'instruction'
      ? value.block?.func !== func
      : value.kind === 'argument' && (!parameters.has(value) || (user.role === 'debug' && sharedRegisters.has(value)));
  for (const block of func.blocks) {
    for (let user = block.first; user; user = user.next) {
      for (let i = 0; i < user.operands.length; i++) {
        if (isUnavailable(user.operands[i], user)) user.setOperand(i, makePoison(user.operands[i].type));
      }
    }
  }
}

/** Merges the two definitions of a loop value: `register` in the first iteration and `copy` in later ones. */
function mergeRegisterWithClone(entry: Block, register: Value, copy: Value | undefined): void {
  if (copy?.kind !== 'instruction') return;
  const uses = collectUses(copy).filter(({ user }) => user.op === 'phi' || user.block !== copy.block);
  rewriteUses(uses, copy, new Map<Block, Value>().set(entry, register).set(copy.parent, copy));
}
