import type { ProbeNote } from '../../../shared/api/functions.ts';
import type { Block } from '../ir/block.ts';
import type { Edge } from '../ir/edge.ts';
import {
  listEntries,
  listFrequentValues,
  type Histogram,
  type HistogramKind,
  type SiteProbes,
} from '../profile/probes.ts';
import { formatShortCount, formatShortPercent } from './captions.ts';

const MAX_LISTED_VALUES = 3;
const MIN_LISTED_FRACTION = 0.05;
/** A lower miss rate is not worth the space on an edge. */
const MIN_CAPTIONED_MISS_RATE = 0.05;

const TITLES: Partial<Record<string, string>> = {
  mispredictions: 'Mispredicted',
  cacheMisses: 'Cache misses',
  result: 'Result',
  divisor: 'Divisor',
  trips: 'Loop trips',
  stride: 'Stride',
  backwardStride: 'Stride back',
};

/** Describes the probe results of `block`. Its first instruction is on line `firstLine`. */
export function listProbeNotes(block: Block, firstLine: number): ProbeNote[] {
  return block.getInstructions().flatMap((instruction, index) => {
    const probes = block.func?.dialect.getProbes?.(instruction);
    return probes ? describeProbes(probes).map((note) => ({ line: firstLine + index, ...note })) : [];
  });
}

/** Returns the simulated miss rate of the branch of `edge` if it is high and `edge` is the hotter one, or else ''. */
export function formatEdgeMissRate(edge: Edge): string {
  const { func, terminator, successors } = edge.from;
  const counts = func?.dialect.getProbes?.(terminator)?.misses.mispredictions;
  // Where two captions overlap, only that of the hotter edge is drawn.
  const hotterEdge = successors.reduce((hotter, other) => (other.count > hotter.count ? other : hotter));
  const missRate = counts && edge === hotterEdge ? counts.misses / counts.total : 0;
  return missRate >= MIN_CAPTIONED_MISS_RATE ? `~${formatShortPercent(missRate)} missed` : '';
}

function describeProbes({ misses, histograms }: SiteProbes): Omit<ProbeNote, 'line'>[] {
  const strideCount = (histograms.stride?.total ?? 0) + (histograms.backwardStride?.total ?? 0);
  return [
    ...listEntries(misses).map(([kind, counts]) => ({
      title: TITLES[kind] ?? kind,
      text: `${formatShortPercent(counts.misses / counts.total)}, simulated`,
    })),
    ...listEntries(histograms).flatMap(([kind, histogram]) => {
      const total = kind === 'stride' || kind === 'backwardStride' ? strideCount : histogram.total;
      return histogram.total < total * MIN_LISTED_FRACTION
        ? []
        : { title: getTitle(kind), text: formatHistogram({ ...histogram, total }) };
    }),
  ];
}

/** Arguments and operands are numbered from 1. */
function getTitle(kind: HistogramKind): string {
  return (
    TITLES[kind] ?? `${kind.startsWith('argument') ? 'Argument' : 'Operand'} ${Number(kind.replace(/\D+/, '')) + 1}`
  );
}

/** Lists the frequent values, or else the most frequent range of magnitudes. */
function formatHistogram(histogram: Histogram): string {
  const values = listFrequentValues(histogram).filter(({ fraction }) => fraction >= MIN_LISTED_FRACTION);
  const texts = values
    .slice(0, MAX_LISTED_VALUES)
    .map(({ value, fraction }) => `${value} (${formatShortPercent(fraction)})`);
  if (texts.length > 0 || histogram.bitLengths.length === 0) return texts.join(', ');
  const count = histogram.bitLengths.reduce((a, b) => Math.max(a, b));
  const limit = 2 ** histogram.bitLengths.indexOf(count);
  const range = `${formatShortCount(Math.floor(limit / 2))} to ${formatShortCount(limit - 1)}`;
  return `Magnitude ${range} (${formatShortPercent(count / histogram.total)})`;
}
