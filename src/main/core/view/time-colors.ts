import type { ColorMetric, GraphNode, GraphTime } from '../../../shared/graph.ts';
import type { Func } from '../ir/function.ts';
import { formatShortCount, formatShortPercent } from './captions.ts';
import type { BlockGroup } from './collapse.ts';
import type { FunctionTime } from './graph-input.ts';
import { sumCounts } from './layout-graph.ts';
import { computeHotness } from './weights.ts';

/** Below this fraction of the function's time, a block has too few samples to divide by its count. */
const MIN_SIGNIFICANT_FRACTION = 0.01;

/** Returns the blocks that take enough time to stay visible, however rarely they run. */
export function listSlowBlocks({ weights, totalWeight }: FunctionTime): string[] {
  return [...weights].filter(([, weight]) => weight >= totalWeight * MIN_SIGNIFICANT_FRACTION).map(([label]) => label);
}

/**
 * Sets the time of `nodes`, and for a time `metric` their colour and a line of text. Counts and samples come from
 * different runs, so time per execution is relative to the mean over the function's blocks.
 */
export function applyTime(
  func: Func,
  groups: BlockGroup[],
  nodes: GraphNode[],
  { weights, totalWeight, unmappedWeight, unit }: FunctionTime,
  metric: ColorMetric,
): GraphTime {
  const meanTime = (totalWeight - unmappedWeight) / sumCounts(func.blocks);
  const values = groups.map(({ blocks }, index) => {
    const weight = blocks.reduce((sum, { label }) => sum + (weights.get(label) ?? 0), 0);
    const fraction = (nodes[index].timeFraction = weight / totalWeight);
    if (metric !== 'time-per-execution') return fraction;
    const ratio = weight / sumCounts(blocks) / meanTime;
    return fraction >= MIN_SIGNIFICANT_FRACTION && Number.isFinite(ratio) ? ratio : NaN;
  });
  const maxValue = values.reduce((maximum, value) => (value > maximum ? value : maximum), 0);
  const formatValue = (value: number): string =>
    metric === 'time-per-execution'
      ? `${formatShortCount(value)}× mean ${unit}`
      : `${formatShortPercent(value)} of ${unit}`;
  for (const [index, value] of metric === 'count' ? [] : values.entries()) {
    nodes[index].hotness = computeHotness(value, maxValue).hotness;
    if (value > 0) nodes[index].summary = [...(nodes[index].summary ?? []), formatValue(value)];
  }
  return { metric, unit, maximum: formatValue(maxValue), unmappedFraction: unmappedWeight / totalWeight };
}

export function formatTimeNote({ unit, unmappedFraction }: GraphTime): string {
  return `Estimated from source lines; ${formatShortPercent(unmappedFraction)} of the function's ${unit} is in no block.`;
}
