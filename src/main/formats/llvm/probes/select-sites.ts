import { LoopForest, type Loop } from '../../../core/analysis/loops.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { isOneOf } from '../../../core/ir/opcode.ts';
import { BOOL, POINTER } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';
import type { HistogramKind } from '../../../core/profile/probes.ts';
import { decomposeAddress, getPointerOperand, getUnderlyingObject } from '../analysis/address.ts';
import { findVersioningInputs, isLoopInvariant } from '../analysis/loop-inputs.ts';
import { getCallArguments, getCalleeSymbol, getCallSite, isCall, isInlineAssembly } from '../ir/details.ts';
import { toFunctionName } from '../ir/names.ts';
import type { LlvmModule } from '../module.ts';
import { getWeights } from '../profile/weights.ts';

/** A condition whose rarer outcome has a lower probability needs no simulation: it cannot miss more often than that. */
const MIN_RARE_PROBABILITY = 0.002;

/**
 * `target` only adds the destination of a switch or computed goto to the predictor's history, and `store` a line to
 * the cache. `outcomes` counts the arms of a branch, switch or select, and `entries` the calls of the function.
 */
export type ProbeSite =
  | { kind: 'branch' | 'select' | 'target' | 'load' | 'store'; instruction: Instruction; value: Value }
  | { kind: Exclude<HistogramKind, 'trips' | 'stride' | 'backwardStride'>; instruction: Instruction; value: Value }
  | { kind: 'outcomes' | 'entries'; instruction: Instruction }
  | { kind: 'trips'; instruction: Instruction; loop: Loop; loops: LoopForest };

/** Returns what is worth probing in the blocks of `func` that executed at least `minCount` times. Requires counts. */
export function selectProbeSites(module: LlvmModule, func: Func, minCount: number): ProbeSite[] {
  const loops = new LoopForest(func);
  const isHot = (block: Block): boolean => Math.round(block.count) >= minCount;
  const instructionSites = func.blocks
    .filter(isHot)
    .flatMap((block) => block.getInstructions())
    .flatMap((instruction) => selectInstructionSites(module, loops, instruction));
  const loopSites = loops.loops.flatMap((loop): ProbeSite[] => {
    const instruction = isHot(loop.header) ? findHottestExit(loops, loop) : null;
    return instruction ? [{ kind: 'trips', instruction, loop, loops }] : [];
  });
  const inputSites = findVersioningInputs(module, loops, func.blocks.filter(isHot)).map(
    ({ user, index }): ProbeSite => ({ kind: `operand${index}`, instruction: user, value: user.operands[index] }),
  );
  return [...instructionSites, ...loopSites, ...inputSites];
}

/** Returns the probes that count the entries of `func`, and the outcomes of each conditional in it that executed. */
export function selectCountSites(func: Func): ProbeSite[] {
  const isConditional = ({ op, operands }: Instruction): boolean =>
    op === 'switch' || ((op === 'br' || op === 'select') && operands.at(0)?.type === BOOL);
  const conditionals = func.blocks
    .flatMap((block) => (block.count > 0 ? block.getInstructions() : []))
    .filter(isConditional);
  return [
    { kind: 'entries', instruction: func.entry.terminator },
    ...conditionals.map((instruction): ProbeSite => ({ kind: 'outcomes', instruction })),
  ];
}

function selectInstructionSites(module: LlvmModule, loops: LoopForest, instruction: Instruction): ProbeSite[] {
  const { op, operands } = instruction;
  const value = operands.at(0);
  if (instruction.role !== 'executable' || !value) return [];
  if (isCall(instruction)) return selectCallSites(module, instruction);
  if (isOneOf(op, ['udiv', 'sdiv', 'urem', 'srem']))
    return isVariableInteger(operands[1]) ? [{ kind: 'divisor', instruction, value: operands[1] }] : [];
  if (op === 'load' || op === 'store')
    return mayStride(module, loops, instruction)
      ? [{ kind: op, instruction, value: getPointerOperand(instruction) }]
      : [];
  if (value.kind === 'constant') return [];
  if ((op === 'br' || op === 'select') && value.type === BOOL)
    return isBiased(module, instruction) ? [] : [{ kind: op === 'br' ? 'branch' : 'select', instruction, value }];
  if ((op === 'switch' && isVariableInteger(value)) || (op === 'indirectbr' && value.type === POINTER))
    return [{ kind: 'target', instruction, value }];
  return [];
}

/** False for an access to a fixed global, to the stack, or to the same address throughout its loop. */
function mayStride(module: LlvmModule, loops: LoopForest, access: Instruction): boolean {
  const { base } = decomposeAddress(module, getPointerOperand(access));
  if (base.kind === 'constant' || base.type !== POINTER) return false;
  const object = getUnderlyingObject(module, base);
  const loop = loops.getInnermostLoop(access.parent);
  return !(object.kind === 'instruction' && object.op === 'alloca') && !(loop && isLoopInvariant(loops, loop, base));
}

function selectCallSites(module: LlvmModule, call: Instruction): ProbeSite[] {
  const symbol = getCalleeSymbol(call);
  const isIntrinsic = symbol?.startsWith('@llvm.') ?? false;
  if (isInlineAssembly(call) || (isIntrinsic && !/^@llvm\.mem(cpy|move|set)\./.test(symbol ?? ''))) return [];
  const { argumentAttributes, tail } = getCallSite(call);
  const sites = getCallArguments(call).flatMap((value, index): ProbeSite[] =>
    isVariableInteger(value) && argumentAttributes[index] !== 'metadata'
      ? [{ kind: `argument${index}`, instruction: call, value }]
      : [],
  );
  const isLibraryCall = symbol !== null && !module.getFunctionInfo(toFunctionName(symbol));
  if (isLibraryCall && call.op === 'call' && tail !== 'musttail' && isVariableInteger(call))
    sites.push({ kind: 'result', instruction: call, value: call });
  return sites;
}

function isVariableInteger({ kind, type }: Value): boolean {
  return kind !== 'constant' && type.kind === 'int' && type.size <= 64;
}

function isBiased({ metadata }: LlvmModule, conditional: Instruction): boolean {
  const weights = getWeights(metadata, conditional);
  if (!weights || weights.expected) return false;
  return Math.min(...weights.values) < MIN_RARE_PROBABILITY * Math.max(...weights.values);
}

/** Returns the branch or switch of `loop` itself, not of an inner loop, that leaves it most often. */
function findHottestExit(loops: LoopForest, loop: Loop): Instruction | null {
  const exits = loop.directBlocks
    .filter(({ terminator }) => terminator.op === 'br' || terminator.op === 'switch')
    .flatMap(({ successors }) => successors.filter(({ to, count }) => count > 0 && !loops.contains(loop, to)));
  return exits.sort((a, b) => b.count - a.count).at(0)?.from.terminator ?? null;
}
