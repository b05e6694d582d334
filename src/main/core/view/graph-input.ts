import type { DiffStatus } from '../../../shared/graph.ts';
import type { BlockTimes } from '../assembly/block-map.ts';
import type { Block } from '../ir/block.ts';
import type { Edge } from '../ir/edge.ts';
import type { Func } from '../ir/function.ts';
import type { BlockTitle } from './block-titles.ts';

/** The state of a block or edge in the earlier revision of a diff. */
export interface PreviousState {
  status: DiffStatus;
  count: number;
}

export interface FunctionTime extends BlockTimes {
  /** `time`, or the name of another event. */
  unit: string;
}

/** What explains a graph, beyond its labels and counts. */
export interface GraphDetails {
  getTitle(block: Block): BlockTitle;
  time?: FunctionTime;
}

/** The graph to draw: a function, or the union of two of its revisions. */
export interface GraphInput {
  func: Func;
  getLines(block: Block): string[];
  details?: GraphDetails;
  previousStates?: Map<Block | Edge, PreviousState>;
}

export function formatInstructionLines(block: Block): string[] {
  const dialect = block.func?.dialect;
  const executableInstructions = block.getInstructions().filter((instruction) => instruction.role === 'executable');
  const guards = dialect?.formatGuards?.(block) ?? [];
  return guards.concat(
    executableInstructions.map((instruction) => dialect?.formatInstruction(instruction) ?? instruction.op),
  );
}

/** Returns the maximum known count of `blocks`, or 0. */
export function getMaxBlockCount(blocks: readonly Block[]): number {
  return blocks.reduce((maxCount, block) => (block.count > maxCount ? block.count : maxCount), 0);
}

/** Returns the distance in edges from the nearest of `starts`, by block ID; Infinity for unreachable blocks. */
export function computeDistances(func: Func, starts: Block[], getNeighbors: (block: Block) => Block[]): Float64Array {
  const distance = new Float64Array(func.blockIdLimit).fill(Infinity);
  const queue = starts.slice();
  for (const block of starts) distance[block.id] = 0;
  for (const block of queue) {
    for (const next of getNeighbors(block)) {
      if (distance[next.id] !== Infinity) continue;
      distance[next.id] = distance[block.id] + 1;
      queue.push(next);
    }
  }
  return distance;
}
