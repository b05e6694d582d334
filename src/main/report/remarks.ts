import type { Remark, SourceLocation } from '../../shared/remark.ts';
import { groupBy } from '../core/group-by.ts';
import type { ReportContent, SourceFile } from './content.ts';
import { formatCount, renderOmissionNote, markup, renderNote, renderTable, type Content } from './markup.ts';
import { renderFunctionName } from './profile.ts';

const MAX_MISSED_REMARKS = 25;
const MAX_APPLIED_REMARKS = 5;
const EXPORT_HINT = 'Export the remarks for the complete list.';

export function renderMissedSection(report: ReportContent): Content {
  const missedRemarks = selectRemarksByWeight(
    report.steps.flatMap(({ remarks }) => remarks),
    'missed',
  );
  if (missedRemarks.length === 0) return markup`<p>There are no missed optimizations.</p>`;
  const causes = Array.from(groupBy(missedRemarks, formatCause), ([cause, remarks]) => ({
    cause,
    count: remarks.length,
    weight: remarks[0].weight === null ? null : remarks.reduce((sum, { weight }) => sum + (weight ?? 0), 0),
  })).sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  const rows = missedRemarks
    .slice(0, MAX_MISSED_REMARKS)
    .map((remark) => [
      [remark.function ? renderFunctionName(report, remark.function) : 'The module', renderNote(formatCause(remark))],
      renderExplanation(report, remark),
      formatCount(remark.weight),
    ]);
  return [
    renderTable(
      ['Cause', '#Candidates', '#Total weight'],
      causes.map(({ cause, count, weight }) => [cause, formatCount(count), formatCount(weight)]),
    ),
    markup`<h3>Highest-weight candidates</h3><div class="missed">${renderTable(['Function', 'Reason', '#Weight'], rows)}</div>`,
    renderOmissionNote(missedRemarks.length - rows.length, 'lower-weight candidate', EXPORT_HINT),
  ];
}

export function renderAppliedRemarks(report: ReportContent, remarks: readonly Remark[]): Content {
  const applied = selectRemarksByWeight(remarks, 'applied');
  const topRemarkPerCause = Array.from(groupBy(applied, formatCause).values(), ([topRemark]) => topRemark);
  const rows = [...new Set(topRemarkPerCause.concat(applied))]
    .slice(0, MAX_APPLIED_REMARKS)
    .map((remark) => [renderExplanation(report, remark), formatCount(remark.weight)]);
  return (
    rows.length > 0 && [
      renderTable(['Transformation', '#Weight'], rows),
      renderOmissionNote(applied.length - rows.length, 'other change', EXPORT_HINT),
    ]
  );
}

function formatCause({ pass, code }: Remark): string {
  return `${pass}: ${code}`;
}

function selectRemarksByWeight(remarks: readonly Remark[], kind: Remark['kind']): Remark[] {
  return remarks.filter((remark) => remark.kind === kind).sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
}

function renderExplanation({ sources, toDisplayName }: ReportContent, remark: Remark): Content {
  const { reason, block, source, inlinedSource, blocker, threshold } = remark;
  const formatValue = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 4 });
  const details = [
    block !== undefined && `block ${block}`,
    remark.value !== undefined && `value ${formatValue(remark.value)}`,
    threshold !== undefined && `threshold ${formatValue(threshold)}`,
    [inlinedSource, source]
      .flatMap((location) => (location ? `${location.file}:${location.line}` : []))
      .join(' inlined at '),
  ].filter(Boolean);
  const quotedLines = [
    ...[inlinedSource, source].map((location) => location && findSourceLine(sources, location)),
    blocker,
  ].filter(Boolean);
  return [
    toDisplayName(reason),
    details.length > 0 && renderNote(details.join(' · ')),
    quotedLines.map((line) => markup`<code class="quote">${line}</code>`),
  ];
}

/** Debug info often contains a relative path. Returns undefined unless `file` matches exactly one of `sources`. */
function findSourceLine(sources: readonly SourceFile[], { file, line }: SourceLocation): string | undefined {
  const pathSuffix = `/${file.replaceAll('\\', '/').replace(/^(\.{0,2}\/)+/, '')}`;
  const matches = sources.filter(({ path }) => `/${path.replaceAll('\\', '/')}`.endsWith(pathSuffix));
  return matches.length === 1 ? matches[0].text.split('\n', line)[line - 1]?.trim() : undefined;
}
