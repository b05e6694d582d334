import { Graph, layout as dagreLayout } from '@dagrejs/dagre';
import { openModule } from '../../src/main/formats/registry.ts';
import { measureSeconds } from '../lib/timing.ts';
import type { Func } from '../../src/main/core/ir/function.ts';
import { buildGraphView, FULLY_EXPANDED } from '../../src/main/core/view/graph-view.ts';
import { readInput } from '../../src/main/platform/files.ts';
import type { GraphView } from '../../src/shared/graph.ts';
import { findGeometryViolations } from '../lib/geometry.ts';
import { computeMedian } from '../lib/statistics.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds, formatRatio } from '../lib/table.ts';

const HEADINGS = [
  'Function',
  'Blocks',
  'dagre',
  'Hotbench, first',
  'Speed-up',
  'Hotbench, median',
  'Speed-up',
  'Violations',
];

/** Gives dagre the same node sizes and edges, with parallel edges merged. */
function timeDagre({ nodes, edges }: GraphView): number {
  const graph = new Graph().setGraph({});
  for (const { id, width, height } of nodes) graph.setNode(id, { width, height });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  return measureSeconds(() => dagreLayout(graph));
}

function benchmarkLayout(func: Func, roundCount: number): string[] {
  const times = Array.from({ length: roundCount }, () => measureSeconds(() => buildGraphView(func, FULLY_EXPANDED)));
  const view = buildGraphView(func, FULLY_EXPANDED);
  const dagreSeconds = timeDagre(view);
  const hotbenchCells = [times[0], computeMedian(times)].flatMap((time) => [
    formatMilliseconds(time),
    formatRatio(dagreSeconds / time),
  ]);
  return [
    func.name,
    String(view.blockCount),
    formatMilliseconds(dagreSeconds),
    ...hotbenchCells,
    String(findGeometryViolations(view).length),
  ];
}

export const runSuite: Suite = async ({ corpus, roundCount }) => {
  const rows: string[][] = [];
  for (const program of corpus) {
    const module = openModule(await readInput(program.profiledPath));
    const func = module.load(module.listFunctions().reduce((a, b) => (b.blockCount > a.blockCount ? b : a)).name);
    module.computeCounts(func);
    rows.push(benchmarkLayout(func, roundCount));
  }
  console.log(
    '\nThe largest function of each program, with nothing folded. Dagre runs once. The Hotbench time includes finding loops and ' +
      'regions, and only the first row includes JIT warm-up. A violation is an overlap or an edge through a block.\n',
  );
  console.log(formatMarkdownTable(HEADINGS, rows));
};
