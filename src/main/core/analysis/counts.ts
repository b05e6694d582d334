import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { FlowSolver } from './flow-solver.ts';
import { computeReversePostorder } from './order.ts';

/** Sets the count of every block and edge from `func.entryCount` and the edge weights. */
export function deriveCounts(func: Func, hasHeuristicWeights?: (block: Block) => boolean): void {
  const initialCount = func.entryCount * 0;
  for (const block of func.blocks) {
    block.count = initialCount;
    block.estimated = false;
    for (const edge of block.successors) edge.count = initialCount;
  }
  if (!(func.entryCount > 0)) return;

  const order = computeReversePostorder(func);
  const solver = new FlowSolver(order, func.blockIdLimit, getSuccessorProbabilities);
  const counts = solver.solve(func.entryCount, estimateInfiniteLoopCount);
  const heuristicBranches: Block[] = [];
  for (let index = 0; index < order.length; index++) {
    if (counts[index] === 0) continue;
    const block = order[index];
    const total = sumSuccessorWeights(block);
    block.count = counts[index];
    for (const edge of block.successors) edge.count = block.count * getEdgeProbability(edge.weight, total, block);
    if (block.successors.length > 1 && (!(total > 0) || hasHeuristicWeights?.(block))) heuristicBranches.push(block);
  }
  markEstimates(heuristicBranches);
}

/** Returns NaN if any successor of `block` has no weight. */
export function sumSuccessorWeights(block: Block): number {
  let total = 0;
  for (const edge of block.successors) total += edge.weight;
  return total;
}

/** Returns the number of executed instructions, or NaN without a profile. Requires counts. */
export function computeDynamicInstructionCount(func: Func): number {
  let instructionCount = 0;
  for (const block of func.blocks)
    if (block.count !== 0) instructionCount += block.count * countExecutableInstructions(block);
  return instructionCount;
}

/** Excludes debug records and resume points. */
export function countExecutableInstructions(block: Block): number {
  let instructionCount = 0;
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    if (instruction.role === 'executable') instructionCount++;
  }
  return instructionCount;
}

function getEdgeProbability(weight: number, total: number, block: Block): number {
  return total > 0 ? weight / total : 1 / block.successors.length;
}

function getSuccessorProbabilities(block: Block): number[] {
  const total = sumSuccessorWeights(block);
  return block.successors.map((edge) => getEdgeProbability(edge.weight, total, block));
}

/** A loop that was left through exit() or longjmp has no exit probability, so its count comes from its weights. */
function estimateInfiniteLoopCount(header: Block): number {
  const visited = new Set<Block>();
  let block = header;
  while (block.successors.length === 1 && !visited.has(block)) {
    visited.add(block);
    block = block.successors[0].to;
  }
  return sumSuccessorWeights(block) || 0;
}

/** Sets `estimated` on every block reachable from the heuristically weighted branches in `worklist`. */
function markEstimates(worklist: Block[]): void {
  for (let block = worklist.pop(); block; block = worklist.pop()) {
    for (const { to } of block.successors) {
      if (to.estimated) continue;
      to.estimated = true;
      worklist.push(to);
    }
  }
}

/** Converts the core's NaN for an unknown `count` to the null that the other layers use. */
export function toNullableCount(count: number): number | null {
  return Number.isNaN(count) ? null : Math.round(count);
}
