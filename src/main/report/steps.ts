import { formatCountChange, listEstimatedChanges, sumAppliedEstimates } from '../../shared/cost-estimate.ts';
import { DIFF_COLORS, HOTNESS_STOPS } from '../../shared/graph-style.ts';
import type { GraphDiff, GraphStats } from '../../shared/graph.ts';
import { extractDiffSide } from '../../shared/diff-side.ts';
import { groupBy } from '../core/group-by.ts';
import { formatGraphSvg } from '../core/view/svg.ts';
import type { FunctionChange, ReportContent, ReportStep } from './content.ts';
import {
  formatQuantity,
  formatCount,
  renderOmissionNote,
  Markup,
  markup,
  renderNote,
  formatSignedPercent,
  renderTable,
  type Content,
} from './markup.ts';
import { renderFunctionName } from './profile.ts';
import { renderAppliedRemarks } from './remarks.ts';
import { renderTextDiff } from './text-diff.ts';

export const MAX_STEPS = 100;

/** The total size limit for graphs and diffs. Row limits bound the rest of the page. */
const MAX_DETAIL_BYTES = 3_500_000;

/** On screen, a graph scrolls instead of shrinking below this scale. */
const MIN_SCALE = 0.6;
/** In pixels. For a wider graph, the before and after views are stacked vertically. */
const MAX_SIDE_BY_SIDE_WIDTH = 850;

const STAT_LABELS: [key: keyof GraphStats, title: string, shortLabel: string][] = [
  ['dynamicBranchCount', 'Expected branches', 'branches'],
  ['instructionCount', 'Instructions in the code', 'instructions'],
  ['blockCount', 'Blocks', 'blocks'],
];

export function renderStepsSection(report: ReportContent): Content {
  if (report.steps.length === 0) return markup`<p>No pass was run.</p>`;
  const steps = report.steps.slice(0, MAX_STEPS);
  let remainingBytes = MAX_DETAIL_BYTES;
  const sections = steps.map((step, index) => {
    const reservedBytes = remainingBytes - remainingBytes / (steps.length - index);
    const details = step.changes.flatMap((change, rank) => {
      const detail = renderFunctionDetail(report, step, change, rank === 0);
      const detailBytes = Buffer.byteLength(detail.text);
      if (remainingBytes - detailBytes < reservedBytes) return [];
      remainingBytes -= detailBytes;
      return [detail];
    });
    return [
      renderStepHeader(report, step, index),
      details,
      renderOmissionNote(step.changedFunctionCount - details.length, 'changed function', 'The totals include them.'),
    ];
  });
  return [
    renderNote(
      'Expected branches are computed from the profile’s branch weights. They are not timings, and later compiler passes may add or remove branches.',
    ),
    renderLegend(),
    sections,
    renderOmissionNote(report.steps.length - steps.length, 'later step'),
  ];
}

function renderLegend(): Markup {
  const statusSwatches = (['added', 'removed', 'changed'] as const).map(
    (status) => markup`<span><i style="border-color:${DIFF_COLORS[status]}"></i>${status}</span>`,
  );
  return markup`<p class="legend"><span>cold<i class="hotness" style="background:linear-gradient(90deg,${HOTNESS_STOPS.join()})"></i>hot</span>${statusSwatches}<span><i class="folded"></i>collapsed blocks</span></p>`;
}

function renderStepHeader(
  report: ReportContent,
  { request, remarks, changedFunctionCount, totals, unprofiledFunctionCount }: ReportStep,
  index: number,
): Content {
  const appliedCount = remarks.filter(({ kind }) => kind === 'applied').length;
  const scope = request.function === undefined ? 'the module' : renderFunctionName(report, request.function);
  const settings = Object.entries(request.settings ?? {}).map(([key, value]) => `${key}=${value}`);
  if (request.blocks) settings.unshift(`blocks=${request.blocks.join()}`);
  const rows = STAT_LABELS.map(([key, title]) => {
    const [before, after] = [totals.before[key], totals.after[key]];
    return [title, formatCount(before), formatCount(after), formatSignedPercent((after ?? NaN) / (before ?? NaN))];
  });
  return [
    markup`<h3>Step ${index + 1}: ${request.passes.join(', ')} on ${scope}</h3>`,
    markup`<p>${formatQuantity(changedFunctionCount, 'function')} changed. Candidates: ${formatCount(appliedCount)} applied, ${formatCount(remarks.length - appliedCount)} missed.${settings.length > 0 && markup` Options: <code>${settings.join(' ')}</code>`}</p>`,
    request.passes.length > 1 && remarks.length > 0 && renderPassTable(remarks),
    renderEstimateTable(remarks),
    changedFunctionCount > 0 && renderTable(['In the changed functions', '#Before', '#After', '#Change'], rows),
    unprofiledFunctionCount > 0 &&
      renderNote(`Expected branches exclude ${formatQuantity(unprofiledFunctionCount, 'function')} without counts.`),
  ];
}

function renderEstimateTable(remarks: ReportStep['remarks']): Content {
  const estimate = sumAppliedEstimates(remarks);
  const rows = estimate
    ? listEstimatedChanges(estimate).map(({ label, change }) => [label, formatCountChange(change)])
    : [];
  return estimate && renderTable(['Estimated in machine code, for the profiled run', '#Change'], rows);
}

function renderPassTable(remarks: ReportStep['remarks']): Markup {
  const rows = Array.from(
    groupBy(remarks, ({ pass }) => pass),
    ([pass, passRemarks]) => {
      const appliedCount = passRemarks.filter(({ kind }) => kind === 'applied').length;
      return [pass, formatCount(appliedCount), formatCount(passRemarks.length - appliedCount)];
    },
  );
  return renderTable(['Pass', '#Applied', '#Missed'], rows);
}

function renderFunctionDetail(
  report: ReportContent,
  step: ReportStep,
  { name, graph, text }: FunctionChange,
  isOpen: boolean,
): Markup {
  const { before, after } = graph.summary;
  const changedStats = STAT_LABELS.filter(([key]) => before[key] !== after[key]).map(
    ([key, , shortLabel]) => `${shortLabel} ${formatCount(before[key])} → ${formatCount(after[key])}`,
  );
  const remarks = renderAppliedRemarks(
    report,
    step.remarks.filter((remark) => remark.function === name),
  );
  const layout = graph.width > MAX_SIDE_BY_SIDE_WIDTH ? 'graphs wide' : 'graphs';
  return markup`<details${isOpen && ' open'}><summary>${renderFunctionName(report, name)} <span class="note">${changedStats.join(' · ')}</span></summary>${remarks}<div class="${layout}">${renderGraphSide(graph, 'before')}${renderGraphSide(graph, 'after')}</div>${renderTextDiff(text)}</details>`;
}

function renderGraphSide(graph: GraphDiff, side: 'before' | 'after'): Markup {
  const caption = side === 'before' ? 'Before' : 'After';
  const image =
    graph.summary[side].blockCount === 0
      ? renderNote(side === 'before' ? 'The step added this function.' : 'The step removed this function.')
      : markup`<div class="graph" tabindex="0" style="--min-width:${Math.round(graph.width * MIN_SCALE)}px">${new Markup(formatGraphSvg(extractDiffSide(graph, side)))}</div>`;
  return markup`<figure><figcaption>${caption}</figcaption>${image}</figure>`;
}
