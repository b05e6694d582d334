import type { DominatorTree } from '../../../../core/analysis/dominators.ts';
import type { Loop, LoopForest } from '../../../../core/analysis/loops.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';
import { getCallAttributes, getMemoryEffects, isSpeculatable } from '../../analysis/effects.ts';
import { isLoopInvariant } from '../../analysis/loop-inputs.ts';
import { filterAttachments, getAttachment } from '../../ir/attachments.ts';
import { makeCompare, makeFreeze, makeSelect } from '../../ir/build.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import { getSpeculatedCallSite, isCall } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { Emitter } from '../specialize/emitter.ts';
import {
  findLatch,
  getExitingBlock,
  matchCountedLoop,
  matchInduction,
  type CountedLoop,
  type Induction,
} from './counted-loop.ts';

const MAX_SLICE_SIZE = 24;
const I64 = getIntType(64);

/** The computation of a load's address from the induction variables of its loop, as in `a[hash(b[i])]`. */
export interface AddressSlice {
  /** Operands before their users. */
  instructions: Instruction[];
  inductions: Induction[];
  /** Null if the slice has no load, in which case it cannot trap in any iteration. */
  countedLoop: CountedLoop | null;
}

export interface LoopAnalyses {
  loops: LoopForest;
  dominatorTree: DominatorTree;
}

/** Returns null if the address of `load` is not a short function of induction variables and one level of loads. */
export function findAddressSlice(
  module: LlvmModule,
  { loops, dominatorTree }: LoopAnalyses,
  load: Instruction,
): AddressSlice | LegalityFailure | null {
  const loop = loops.getInnermostLoop(load.parent);
  const latch = loop && findLatch(loops, loop);
  if (!loop || !latch) return null;
  const slice: AddressSlice = { instructions: [], inductions: [], countedLoop: null };
  /** `exact` values are computed from induction variables alone, `loaded` ones from an index load too. */
  const kinds = new Map<Value, 'invariant' | 'exact' | 'loaded' | 'unknown'>();
  const classify = (value: Value): 'invariant' | 'exact' | 'loaded' | 'unknown' => {
    if (value.kind !== 'instruction' || isLoopInvariant(loops, loop, value)) return 'invariant';
    const knownKind = kinds.get(value);
    // The limit also bounds the depth of this recursion.
    if (knownKind || kinds.size > 2 * MAX_SLICE_SIZE) return knownKind ?? 'unknown';
    kinds.set(value, 'unknown');
    const induction = matchInduction(module, loop, latch, value);
    if (induction) slice.inductions.push(induction);
    const kind = induction ? 'exact' : classifyInstruction(value);
    if (!induction && (kind === 'exact' || kind === 'loaded')) slice.instructions.push(value);
    kinds.set(value, kind);
    return kind;
  };
  const classifyInstruction = (instruction: Instruction): 'exact' | 'loaded' | 'unknown' => {
    const { op, operands, flags, parent } = instruction;
    if (op === 'load') {
      const isInEveryIteration = loops.getInnermostLoop(parent) === loop && dominatorTree.dominates(parent, latch);
      const isIndexLoad = flags === '' && isInEveryIteration && classify(operands[0]) === 'exact';
      return isIndexLoad ? 'loaded' : 'unknown';
    }
    // The original has already divided by the same divisor, so that is not zero.
    const isRepeatedDivision = (op === 'udiv' || op === 'urem') && !isAdvanced(classify(operands[1]));
    if (!isRepeatedDivision && !isSpeculatable(module, instruction)) return 'unknown';
    const operandKinds = operands.map(classify);
    // An unknown operand keeps its current value, which is good enough for a prefetch but not for an index load.
    if (operandKinds.includes('loaded')) return 'loaded';
    if (!operandKinds.includes('exact')) return 'unknown';
    return operandKinds.includes('unknown') || op === 'freeze' ? 'loaded' : 'exact';
  };
  if (!isAdvanced(classify(load.operands[0])) || slice.instructions.length > MAX_SLICE_SIZE) return null;
  if (!slice.instructions.some(({ op }) => op === 'load')) return slice;
  const blocker = findEarlyExit(module, loops, loop, latch);
  slice.countedLoop = blocker ? null : matchCountedLoop(module, loops, loop, latch);
  if (slice.countedLoop) return slice;
  const reason = 'The loop is not proven to reach a later iteration, so it might never load that index.';
  return { code: 'unknown-trip-count', reason, blocker: blocker ?? getExitingBlock(loop, latch).terminator };
}

function isAdvanced(kind: string): boolean {
  return kind === 'exact' || kind === 'loaded';
}

/** Finds anything but its counter's test that could end `loop` or block it, or free or publish the memory that it reads. */
function findEarlyExit(module: LlvmModule, loops: LoopForest, loop: Loop, latch: Block): Instruction | null {
  const mayInterrupt = (instruction: Instruction): boolean => {
    if (instruction.role !== 'executable') return false;
    if (instruction.op === 'load' || instruction.op === 'store') return instruction.flags !== '';
    const { reads, writes } = getMemoryEffects(module, instruction);
    if (!isCall(instruction)) return reads || writes;
    const attributes = getCallAttributes(module, instruction);
    return !['willreturn', 'nounwind', 'nosync', 'nofree'].every((name) => attributes.has(name));
  };
  const blocks = loops.getLoopBlocks(loop);
  for (const block of blocks) {
    const { terminator, successors } = block;
    const leavesLoop = block !== getExitingBlock(loop, latch) && successors.some(({ to }) => !loops.contains(loop, to));
    if (leavesLoop || (terminator.op !== 'br' && terminator.op !== 'switch')) return terminator;
    const blocker = block.getInstructions().find(mayInterrupt);
    if (blocker) return blocker;
  }
  return findPossiblyInfiniteCycle(module, blocks);
}

/** Finds a cycle within one iteration that has no `llvm.loop.mustprogress` back edge, by sorting topologically. */
function findPossiblyInfiniteCycle({ metadata }: LlvmModule, blocks: readonly Block[]): Instruction | null {
  const mustProgress = ({ terminator }: Block): boolean =>
    metadata
      .get(getAttachment(terminator.attachments, 'llvm.loop'))
      ?.operands.some((operand) => metadata.get(operand)?.operands[0] === '!"llvm.loop.mustprogress"') ?? false;
  const members = new Set(blocks);
  const sorted = new Set([blocks[0]]);
  for (const block of sorted) {
    for (const { to } of block.successors) {
      if (members.has(to) && to.predecessors.every(({ from }) => sorted.has(from) || mustProgress(from)))
        sorted.add(to);
    }
  }
  return blocks.find((block) => !sorted.has(block))?.terminator ?? null;
}

/** Emits, before `load`, its address `distance` iterations later. Near the end of a counted loop, the current one. */
export function emitFutureAddress(slice: AddressSlice, load: Instruction, distance: number): Value {
  const emitter = new Emitter(load, load);
  const isReached = slice.countedLoop && emitIsReached(emitter, slice.countedLoop, distance);
  const futureValues = new Map<Value, Value>();
  for (const { phi, step } of slice.inductions) {
    const advanced = emitter.emitOffset(phi, makeIntConstant(I64, step * distance));
    futureValues.set(phi, isReached ? emitter.add(makeSelect(isReached, advanced, phi)) : advanced);
  }
  for (const original of slice.instructions) {
    const copy = original.copy(original.operands.map((operand) => futureValues.get(operand) ?? operand));
    copy.attachments = filterAttachments(original.attachments, () => false);
    copy.origin = null;
    if (copy.op === 'call') copy.detail = getSpeculatedCallSite(original);
    copy.flags = '';
    // The program may store to the element before it loads it, so the value may still be uninitialized.
    futureValues.set(original, copy.op === 'load' ? emitter.add(makeFreeze(emitter.add(copy))) : emitter.add(copy));
  }
  return futureValues.get(load.operands[0]) ?? load.operands[0];
}

/** Emits whether the loop's test holds for each of the next `distance` values of the counter. */
function emitIsReached(emitter: Emitter, { counter, predicate, bound }: CountedLoop, distance: number): Value {
  const toInteger = (value: Value): Value =>
    value.type.kind === 'int' ? value : emitter.emitCast('ptrtoint', value, I64);
  const [current, limit] = [toInteger(counter.phi), toInteger(bound)];
  const remaining =
    counter.step > 0 ? emitter.emitBinary('sub', limit, current) : emitter.emitBinary('sub', current, limit);
  const isFar = emitter.add(
    makeCompare('ugt', remaining, makeIntConstant(current.type, Math.abs(counter.step) * distance)),
  );
  return predicate === 'ne'
    ? isFar
    : emitter.emitBinary('and', isFar, emitter.add(makeCompare(predicate, current, limit)));
}
