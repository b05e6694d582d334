import type { Block } from '../../../core/ir/block.ts';
import { bypassTarget } from '../../../core/transform/simplify-cfg.ts';
import type { LlvmModule } from '../module.ts';
import { mayContain } from './definitions.ts';

const SPLIT_SUFFIX = '_crit_edge';
const SPLIT_BLOCK_NAME = new RegExp(`${SPLIT_SUFFIX}\\d*$`);

/** Reverts the edge splitting of `pgo-instr-use`, except for blocks that exist in `original`, the pass's input. */
export function unsplitCriticalEdges(module: LlvmModule, original?: LlvmModule): void {
  for (const { name, blockCount } of module.listFunctions()) {
    if (original?.getFunctionInfo(name)?.blockCount === blockCount || !mayContain(module, name, SPLIT_SUFFIX)) continue;
    const originalBlocks = original && mayContain(original, name, SPLIT_SUFFIX) ? original.load(name).blocks : [];
    const originalNames = new Set(originalBlocks.map((block) => block.name));
    const func = module.load(name);
    const splitBlocks = func.blocks.filter((block) => isSplitBlock(block) && !originalNames.has(block.name));
    for (const block of splitBlocks) {
      bypassTarget(block.predecessors[0]);
      func.removeBlock(block);
    }
    if (splitBlocks.length > 0) module.save(func);
  }
}

function isSplitBlock({ name, first, last, predecessors, successors, addressTaken }: Block): boolean {
  const isEmpty = first === last && last?.op === 'br' && successors.length === 1;
  return isEmpty && predecessors.length === 1 && !addressTaken && SPLIT_BLOCK_NAME.test(name);
}
