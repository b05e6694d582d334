import type { Loop, LoopForest } from '../../../../core/analysis/loops.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { POINTER } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { decomposeAddress } from '../../analysis/address.ts';
import { isLoopInvariant } from '../../analysis/loop-inputs.ts';
import { getSignedValue } from '../../ir/constants.ts';
import { getPredicate } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';

const MAX_STEP = 4096;

/** For a test that leaves the loop on true. */
const INVERSE_PREDICATES: Partial<Record<string, string>> = { eq: 'ne', uge: 'ult', sge: 'slt' };

/** A phi of a loop's header that advances by a constant in each iteration. */
export interface Induction {
  phi: Instruction;
  /** In bytes for a pointer. */
  step: number;
}

/** A loop whose body executes for the next value of `counter` if that, compared by `predicate` with `bound`, holds. */
export interface CountedLoop {
  counter: Induction;
  predicate: 'ne' | 'ult' | 'slt';
  bound: Value;
}

/** Returns the only block with a back edge of `loop`, or null. */
export function findLatch(loops: LoopForest, loop: Loop): Block | null {
  const backEdges = loop.header.predecessors.filter(({ from }) => loops.contains(loop, from));
  return backEdges.length === 1 ? backEdges[0].from : null;
}

export function matchInduction(module: LlvmModule, loop: Loop, latch: Block, phi: Value): Induction | null {
  if (phi.kind !== 'instruction' || phi.op !== 'phi' || phi.parent !== loop.header) return null;
  const next = getNextValue(phi, latch);
  let step = 0;
  if (phi.type === POINTER) {
    const { base, offset } = decomposeAddress(module, next);
    if (base === phi) step = offset;
  } else if (phi.type.size >= 32 && next.kind === 'instruction' && next.op === 'add' && next.operands[0] === phi) {
    step = Number(getSignedValue(next.operands[1]) ?? 0);
  }
  return step !== 0 && Math.abs(step) <= MAX_STEP ? { phi, step } : null;
}

/** The latch of a rotated loop tests the next value of the counter. Otherwise the header tests the current one. */
export function getExitingBlock(loop: Loop, latch: Block): Block {
  return latch.successors.length > 1 ? latch : loop.header;
}

/** Matches only the test of `getExitingBlock`. The caller must check that the loop has no other exit. */
export function matchCountedLoop(module: LlvmModule, loops: LoopForest, loop: Loop, latch: Block): CountedLoop | null {
  const { terminator, successors } = getExitingBlock(loop, latch);
  const compare = terminator.op === 'br' ? terminator.operands.at(0) : undefined;
  if (compare?.kind !== 'instruction' || compare.op !== 'icmp') return null;
  const [continuesIfTrue, continuesIfFalse] = successors.map(({ to }) => loops.contains(loop, to));
  if (continuesIfTrue === continuesIfFalse) return null;
  const predicate = continuesIfTrue ? getPredicate(compare) : INVERSE_PREDICATES[getPredicate(compare)];
  if (predicate !== 'ne' && predicate !== 'ult' && predicate !== 'slt') return null;
  const [left, right] = compare.operands;
  const [tested, bound] = predicate === 'ne' && isLoopInvariant(loops, loop, left) ? [right, left] : [left, right];
  const phi = loop.header
    .getPhis()
    .find((candidate) => (terminator.parent === latch ? getNextValue(candidate, latch) : candidate) === tested);
  const counter = phi && matchInduction(module, loop, latch, phi);
  if (!counter || !isLoopInvariant(loops, loop, bound) || (counter.step < 0 && predicate !== 'ne')) return null;
  return { counter, predicate, bound };
}

function getNextValue(phi: Instruction, latch: Block): Value {
  return phi.operands[phi.parent.predecessors.findIndex(({ from }) => from === latch)];
}
