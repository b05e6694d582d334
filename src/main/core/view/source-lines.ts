import type { SourceLine } from '../../../shared/api/navigation.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module, SourceFrame } from '../ir/module.ts';
import { sumCounts } from '../profile/profile.ts';
import { getMaxBlockCount } from './graph-input.ts';
import { computeHotness } from './weights.ts';

export interface SourceFileLines {
  lines: SourceLine[];
  /** The digest of the file when it was compiled, if known. */
  md5: string | null;
}

interface LineUses {
  blocks: Set<Block>;
  /** The count of the hottest block of each inlined copy. */
  countsByCopy: Map<string, number>;
}

/**
 * Returns the source lines of `func` by file: the defining file first, then the others, hottest first. Inlined code is
 * attributed to its own line, summed over its copies, and to each call site in its inline stack. Requires block counts.
 */
export function collectSourceLines(module: Module, func: Func): Map<string, SourceFileLines> {
  const files = new Map<string, { md5: string | null; usesByLine: Map<number, LineUses> }>();
  const blocks = func.blocks.toSorted((a, b) => b.count - a.count || 0);
  for (const block of blocks) {
    for (const instruction of block.getInstructions()) {
      if (instruction.role !== 'executable') continue;
      for (const { location, inlinedCopy, fileMd5 } of getFrames(module, instruction).toReversed()) {
        const file = files.get(location.file) ?? { md5: fileMd5, usesByLine: new Map<number, LineUses>() };
        const uses = file.usesByLine.get(location.line) ?? {
          blocks: new Set<Block>(),
          countsByCopy: new Map<string, number>(),
        };
        uses.blocks.add(block);
        if (!uses.countsByCopy.has(inlinedCopy)) uses.countsByCopy.set(inlinedCopy, block.count);
        file.usesByLine.set(location.line, uses);
        files.set(location.file, file);
      }
    }
  }
  const getCount = ({ countsByCopy }: LineUses): number => sumCounts([...countsByCopy.values()]);
  const allUses = [...files.values()].flatMap(({ usesByLine }) => [...usesByLine.values()]);
  const maxCount = allUses.reduce(
    (max, uses) => (getCount(uses) > max ? getCount(uses) : max),
    getMaxBlockCount(blocks),
  );
  const toSourceLine = ([line, uses]: [number, LineUses]): SourceLine => {
    return { line, blocks: Array.from(uses.blocks, ({ label }) => label), ...computeHotness(getCount(uses), maxCount) };
  };
  return new Map(
    Array.from(files, ([file, { md5, usesByLine }]) => [
      file,
      { md5, lines: Array.from(usesByLine, toSourceLine).sort((a, b) => a.line - b.line) },
    ]),
  );
}

function getFrames(module: Module, instruction: Instruction): SourceFrame[] {
  return (
    module.getSourceFrames?.(instruction) ??
    module.getSourceLocations(instruction).map((location) => ({ location, inlinedCopy: '', fileMd5: null }))
  );
}
