import type { Block } from '../ir/block.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Argument } from '../ir/value.ts';

export type Variable = Instruction | Argument;

/**
 * Returns the live-in values of each of `startBlocks`, excluding that block's phis. `region` must contain every block
 * reachable from `startBlocks`. Runs in time linear in the total length of the live ranges. Returns null as soon as
 * a start block has more than `maxLiveValues` live-ins.
 */
export function computeLiveIns(
  startBlocks: Iterable<Block>,
  region: readonly Block[],
  isUse: (user: Instruction) => boolean,
  maxLiveValues: number,
): Map<Block, Variable[]> | null {
  const liveIns = new Map(Array.from(startBlocks, (block): [Block, Variable[]] => [block, []]));
  const blockIdLimit = region[0]?.func?.blockIdLimit ?? 0;
  // Infinity marks the blocks outside `region` as always visited.
  const lastVisitIds = new Float64Array(blockIdLimit).fill(Infinity);
  for (const block of region) lastVisitIds[block.id] = 0;
  let visitId = 0;
  for (const [value, worklist] of collectUseBlocks(region, isUse)) {
    const definingBlock = value.kind === 'instruction' ? value.block : null;
    visitId++;
    for (let block = worklist.pop(); block; block = worklist.pop()) {
      if (block === definingBlock || lastVisitIds[block.id] >= visitId) continue;
      lastVisitIds[block.id] = visitId;
      if ((liveIns.get(block)?.push(value) ?? 0) > maxLiveValues) return null;
      for (const edge of block.predecessors) worklist.push(edge.from);
    }
  }
  return liveIns;
}

/** Maps each value to the blocks that use it, other than its defining block. A phi use belongs to the predecessor. */
function collectUseBlocks(region: readonly Block[], isUse: (user: Instruction) => boolean): Map<Variable, Block[]> {
  const useBlocks = new Map<Variable, Block[]>();
  for (const block of region) {
    for (let user = block.first; user; user = user.next) {
      if (user.role !== 'executable' || !isUse(user)) continue;
      for (let i = 0; i < user.operands.length; i++) {
        const value = user.operands[i];
        const useBlock = user.op === 'phi' ? block.predecessors[i].from : block;
        if (value.kind === 'constant' || (value.kind === 'instruction' && value.block === useBlock)) continue;
        if (!useBlocks.get(value)?.push(useBlock)) useBlocks.set(value, [useBlock]);
      }
    }
  }
  return useBlocks;
}
