import type { ProfileMatch } from '../../shared/profile-match.ts';
import { formatShortPercent } from '../core/view/captions.ts';
import type { ReportContent } from './content.ts';
import {
  formatCount,
  renderOmissionNote,
  markup,
  renderNote,
  renderTable,
  type Content,
  type Markup,
} from './markup.ts';

const MAX_HOT_FUNCTIONS = 20;
const MAX_MISMATCHED_FUNCTIONS = 15;

const MATCH_STATUS_MESSAGES: Record<ProfileMatch['status'], string> = {
  fits: 'The profile matches the code.',
  partial: 'The profile matches only part of the code.',
  unfit: 'The profile does not match the code, but was applied anyway.',
};

export function renderFunctionName({ toDisplayName }: ReportContent, symbol: string): Markup {
  return markup`<code title="${symbol}">${toDisplayName(symbol)}</code>`;
}

export function renderProfileMatchSection(report: ReportContent): Content {
  const { profileMatch, functions } = report;
  if (!profileMatch) {
    const profiledFunctions = functions.filter(({ weight }) => weight !== null);
    if (profiledFunctions.length === 0) return markup`<p>The input has no profile, so its counts are unknown.</p>`;
    const executedCount = profiledFunctions.filter(({ weight }) => weight !== 0).length;
    return markup`<p>The input was already annotated, so the profile match was not checked. Functions with counts: ${formatCount(profiledFunctions.length)} of ${formatCount(functions.length)}. Functions that ran: ${formatCount(executedCount)}.</p>`;
  }
  const unmatchedFunctions = profileMatch.functions.filter(({ status }) => status !== 'matched');
  const rows = unmatchedFunctions
    .slice(0, MAX_MISMATCHED_FUNCTIONS)
    .map(({ name, status, totalCount }) => [renderFunctionName(report, name), status, formatCount(totalCount)]);
  return [
    markup`<p><strong>${MATCH_STATUS_MESSAGES[profileMatch.status]}</strong> It matches ${formatCount(profileMatch.functions.length - unmatchedFunctions.length)} of ${formatCount(profileMatch.functions.length)} functions, with ${formatShortPercent(profileMatch.matchedFraction)} of the total count.</p>`,
    profileMatch.causes.map(({ message }) => markup`<p>${message}</p>`),
    rows.length > 0 && renderTable(['Function', 'Status', '#Total count'], rows),
    renderOmissionNote(unmatchedFunctions.length - rows.length, 'colder function'),
  ];
}

export function renderHotFunctionsSection(report: ReportContent): Content {
  const executedFunctions = report.functions.filter(({ weight }) => (weight ?? 0) > 0);
  if (executedFunctions.length === 0) return markup`<p>No function is known to have run.</p>`;
  const totalWeight = executedFunctions.reduce((sum, { weight }) => sum + (weight ?? 0), 0);
  const rows = executedFunctions.slice(0, MAX_HOT_FUNCTIONS).map(({ name, weight, entryCount, blockCount }) => {
    const percent = ((100 * (weight ?? 0)) / totalWeight).toFixed(1);
    const bar = markup`<span class="bar"><span style="width:${percent}%"></span></span>`;
    return [
      renderFunctionName(report, name),
      [bar, markup`<span class="percentage">${percent}%</span>`],
      formatCount(weight),
      formatCount(entryCount),
      formatCount(blockCount),
    ];
  });
  const weightHeading = report.countUnit ? '#Samples' : '#Executed instructions';
  return [
    renderNote('In the input, before any step.'),
    renderTable(['Function', '#Percent', weightHeading, '#Entries', '#Blocks'], rows),
    renderOmissionNote(report.functions.length - rows.length, 'other function'),
  ];
}
