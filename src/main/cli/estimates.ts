import {
  formatCountChange,
  listEstimatedChanges,
  sumAppliedEstimates,
  type CostEstimate,
} from '../../shared/cost-estimate.ts';
import type { Remark } from '../../shared/remark.ts';
import { groupBy } from '../core/group-by.ts';
import { formatTextTable } from './text-table.ts';

/** Formats the estimated changes of each pass, and their total. */
export function formatEstimateTable(remarks: readonly Remark[]): string {
  const total = sumAppliedEstimates(remarks);
  if (!total) return 'No applied edit has an estimate.\n';
  const columns = [...groupBy(remarks, ({ pass }) => pass)].flatMap(([pass, passRemarks]): [string, CostEstimate][] => {
    const estimate = sumAppliedEstimates(passRemarks);
    return estimate ? [[pass, estimate]] : [];
  });
  if (columns.length > 1) columns.push(['total', total]);
  const rows = listEstimatedChanges(total).map(({ label }) => [
    ...columns.map(([, estimate]) =>
      formatCountChange(listEstimatedChanges(estimate).find((row) => row.label === label)?.change ?? 0),
    ),
    label,
  ]);
  return formatTextTable([[...columns.map(([name]) => name), 'Estimated for the profiled run'], ...rows]);
}
