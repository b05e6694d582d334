import type { ProfileDiffGraph } from '../../../shared/api/profiles.ts';
import type { GraphOptions } from '../../../shared/graph.ts';
import type { Pair } from '../../../shared/profiles.ts';
import type { Func } from '../ir/function.ts';
import { buildGraphView } from '../view/graph-view.ts';
import { sumCounts } from './profile.ts';

/**
 * Builds a graph of one function that shows the change in each block's relative count between two profiles. `scale` is
 * the second profile's total count divided by the first's. Edges show `second`, whose block counts are overwritten.
 */
export function buildHotnessDiffGraph(
  [first, second]: Pair<Func>,
  scale: number,
  options: GraphOptions,
): ProfileDiffGraph {
  const counts = new Map<string, Pair>();
  second.blocks.forEach((block, index) => {
    const before = first.blocks[index].count * scale;
    counts.set(block.label, [before, block.count]);
    // Use the larger count, so that a block that is hot in either profile is not collapsed.
    if (before > block.count) block.count = before;
  });
  const view = buildGraphView(second, options);
  const shifts: ProfileDiffGraph['shifts'] = Object.create(null);
  for (const node of view.nodes) {
    const [before, after] = [0, 1].map((side) =>
      sumCounts(node.blocks.map((label) => counts.get(label)?.[side] ?? NaN)),
    );
    shifts[node.id] = Number.isNaN(before + after) ? null : (after - before) / (after + before || 1);
    if (node.kind === 'block') node.caption = formatCountChange(before, after);
  }
  return { ...view, shifts };
}

function formatCountChange(before: number, after: number): string {
  if (!(before + after > 0)) return '';
  if (before === 0 || after === 0) return before === 0 ? 'new' : 'gone';
  const factor = Math.min(999, Math.max(after / before, before / after));
  return factor < 1.05 ? 'same' : `${after > before ? '↑' : '↓'}${factor.toFixed(factor < 10 ? 1 : 0)}×`;
}
