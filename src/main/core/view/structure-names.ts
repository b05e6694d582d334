import { countExecutableInstructions } from '../analysis/counts.ts';
import type { Block } from '../ir/block.ts';
import { formatShortCount, formatShortPercent, truncateMiddle } from './captions.ts';
import type { GraphInput } from './graph-input.ts';
import { sumCounts } from './layout-graph.ts';
import type { Structure } from './structures.ts';

export const MAX_LABEL_LENGTH = 24;

export interface StructureName {
  /** Such as `loop parse.c:12`. */
  name: string;
  /** Such as `8.5 trips` and `31% of time`, as far as they are known. */
  figures: string[];
}

/** A share is of the function's time if that is known, and otherwise of its executed instructions. */
export function nameStructures(structures: readonly Structure[], input: GraphInput): Map<string, StructureName> {
  const { func, details } = input;
  const { time } = details ?? {};
  // The counts of a diff belong to two revisions.
  const hasFigures = details !== undefined && !input.previousStates;
  const weights = new Float64Array(func.blockIdLimit);
  for (const block of hasFigures ? func.blocks : []) {
    const dynamicSize = func.isSampled ? block.count : block.count * countExecutableInstructions(block);
    weights[block.id] = time ? (time.weights.get(block.label) ?? 0) : dynamicSize;
  }
  const sumWeights = (blocks: readonly Block[]): number => blocks.reduce((sum, { id }) => sum + weights[id], 0);
  const totalWeight = time?.totalWeight ?? sumWeights(func.blocks);
  const unit = time?.unit ?? (func.isSampled ? 'samples' : 'instructions');
  return new Map(
    structures.map(({ id, kind, blocks }) => {
      const location = details?.getTitle(blocks[0]).location || truncateMiddle(blocks[0].label, MAX_LABEL_LENGTH);
      const trips = hasFigures && kind === 'loop' && !func.isSampled ? formatTripCount(blocks) : [];
      const share = totalWeight > 0 ? [`${formatShortPercent(sumWeights(blocks) / totalWeight)} of ${unit}`] : [];
      return [id, { name: `${kind} ${location}`, figures: trips.concat(share) }];
    }),
  );
}

/** The mean number of executions of the header for each entry into the loop. */
function formatTripCount(blocks: Block[]): string[] {
  const [header, members] = [blocks[0], new Set(blocks)];
  const tripCount =
    header.count / (header.count - sumCounts(header.predecessors.filter(({ from }) => members.has(from))));
  if (!Number.isFinite(tripCount) || tripCount < 1) return [];
  const text = formatShortCount(tripCount);
  return [`${header.estimated ? '~' : ''}${text} ${text === '1' ? 'trip' : 'trips'}`];
}
