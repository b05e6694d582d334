import type { FunctionAnnotation, InlineFrame } from '../../../shared/assembly.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import { getBaseName } from '../samples/profile.ts';

type Location = Pick<InlineFrame, 'file' | 'line' | 'column'>;

/** Maps machine code to the blocks of a function, through the source locations that both have. */
export class BlockMap {
  readonly #blocksByKey = new Map<string, Set<Block>>();

  constructor(module: Module, func: Func) {
    for (const block of func.blocks) {
      for (const instruction of block.getInstructions()) {
        if (instruction.role !== 'executable' || instruction.op === 'phi') continue;
        const stack = module.getSourceLocations(instruction).toReversed();
        if (stack.length === 0) continue;
        for (const key of [...listKeys(stack), formatInnermostKey(stack)]) {
          this.#blocksByKey.set(key, (this.#blocksByKey.get(key) ?? new Set<Block>()).add(block));
        }
      }
    }
  }

  /**
   * Returns the blocks with the inline stack `frames`, hottest first. LLVM may since have inlined the function's
   * callees, which appends frames, and with `isInlined` the function itself, which prepends some.
   */
  findBlocks(frames: readonly Location[], isInlined = false): Block[] {
    const stack = frames.filter(({ line }) => line > 0);
    const keys: string[] = [];
    for (let start = 0; start < (isInlined ? stack.length : 1); start++) {
      for (let end = stack.length; end > start; end--) keys.push(...listKeys(stack.slice(start, end)));
    }
    if (stack.length === 1) keys.push(formatInnermostKey(stack));
    const blocks = keys.map((key) => this.#blocksByKey.get(key)).find(Boolean) ?? [];
    return [...blocks].sort((a, b) => b.count - a.count || 0);
  }
}

/** With columns, then without. Directories are omitted, because the IR and the binary spell them differently. */
function listKeys(stack: readonly Location[]): string[] {
  const lines = stack.map(({ file, line }) => `${getBaseName(file)}:${line}`);
  return [lines.map((line, depth) => `${line}:${stack[depth].column}`).join(' '), lines.join(' ')];
}

function formatInnermostKey(stack: readonly Location[]): string {
  return `innermost ${listKeys(stack.slice(-1))[0]}`;
}

export interface BlockTimes {
  /** By block label. */
  weights: Map<string, number>;
  /** The function's weight, including `unmappedWeight`. */
  totalWeight: number;
  /** The weight of instructions without a source line, or with one that no block has. */
  unmappedWeight: number;
}

/** A location that is in several blocks is divided among them in proportion to their counts. */
export function mapSamplesToBlocks(map: BlockMap, locations: FunctionAnnotation['locations']): BlockTimes {
  const times: BlockTimes = { weights: new Map(), totalWeight: 0, unmappedWeight: 0 };
  for (const { frames, weight } of locations) {
    const blocks = map.findBlocks(frames);
    const totalCount = blocks.reduce((sum, { count }) => sum + count, 0);
    times.totalWeight += weight;
    if (blocks.length === 0) times.unmappedWeight += weight;
    for (const { label, count } of blocks) {
      const fraction = totalCount > 0 ? count / totalCount : 1 / blocks.length;
      times.weights.set(label, (times.weights.get(label) ?? 0) + weight * fraction);
    }
  }
  return times;
}
