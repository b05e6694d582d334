import type { Listing } from '../../../shared/api/navigation.ts';
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import { getMaxBlockCount } from './graph-input.ts';
import { computeHotness } from './weights.ts';

/** Returns the text of `func` with the line range of each block. Requires block counts. */
export function buildListing(module: Module, func: Func): Listing {
  const text = module.printFunction(func);
  const ranges = func.dialect.syntax.findBlockLines(text.split('\n'));
  const maxCount = getMaxBlockCount(func.blocks);
  const blocks = func.blocks.map(({ label, count }, index) => {
    const { start, end } = ranges[index];
    return { label, from: start + 1, to: end, ...computeHotness(count, maxCount) };
  });
  return { text, blocks };
}
