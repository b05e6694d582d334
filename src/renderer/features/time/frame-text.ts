import type { TimeNode, TimeTotals } from '../../../shared/api/time.ts';
import { formatEventWeight } from '../../../shared/time.ts';
import { formatPercentage } from '../../ui/format.ts';

export function formatCost(weight: number, { event, total }: Pick<TimeTotals, 'event' | 'total'>): string {
  return `${formatEventWeight(weight, event)} (${formatPercentage(weight / total || 0)})`;
}

/** The node's fraction of the total minus its fraction in the baseline. */
export function computeChange(node: TimeNode, { total, baselineTotal }: TimeTotals): number {
  return node.total / total - ((node.baseline ?? 0) / (baselineTotal ?? 0) || 0);
}

export function formatChange(node: TimeNode, totals: TimeTotals): string {
  const points = Math.round(1000 * computeChange(node, totals)) / 10;
  return `${points > 0 ? '+' : points < 0 ? '−' : ''}${Math.abs(points).toFixed(1)} points`;
}

/** In an inverted tree, a node's `self` is only the part without a known caller, so it is omitted. */
export function formatNodeCosts(node: TimeNode, totals: TimeTotals, isInverted: boolean): string {
  const { event, baselineTotal } = totals;
  const parts = isInverted
    ? [formatCost(node.total, totals)]
    : [`total ${formatCost(node.total, totals)}`, `self ${formatCost(node.self, totals)}`];
  if (baselineTotal !== null)
    parts.push(
      `baseline ${formatCost(node.baseline ?? 0, { event, total: baselineTotal })}`,
      formatChange(node, totals),
    );
  return parts.join(', ');
}
