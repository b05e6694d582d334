import type { SampleProfile } from '../../core/samples/profile.ts';
import { selectSamples } from '../../core/samples/select.ts';
import type { ReportTime } from '../../report/time.ts';
import { extractHottestAssembly } from '../assembly/hottest-code.ts';
import { withProfiledBinaries, type BinarySources } from '../assembly/profiled-binaries.ts';
import type { TaskContext } from '../task-context.ts';
import { drawFlameGraph } from './flame-graph.ts';
import { computeSelectionBreakdown, listOwnPaths } from './time-profile.ts';

export async function buildReportTime(
  profile: SampleProfile,
  sources: BinarySources,
  description: string,
  context: TaskContext,
): Promise<ReportTime> {
  const [selection, ownPaths] = [selectSamples(profile), listOwnPaths(sources.binaries)];
  return {
    description,
    breakdown: computeSelectionBreakdown(selection, ownPaths),
    flameGraph: drawFlameGraph(selection, { title: 'Flame graph', ownPaths, isCompact: true }),
    assembly: await withProfiledBinaries(sources, (locateBinary) =>
      extractHottestAssembly(selection, locateBinary, context),
    ),
  };
}
