import type { TextDiff } from '../../shared/text-diff.ts';
import { toUnifiedLines } from '../core/view/text-diff.ts';
import { renderOmissionNote, markup, type Content } from './markup.ts';

const MAX_LINES = 60;
const LINE_PREFIXES = { same: ' ', removed: '−', added: '+', gap: '⋯' };

/** Renders the first `MAX_LINES` lines of `diff` in unified format. */
export function renderTextDiff(diff: TextDiff): Content {
  const lines = toUnifiedLines(diff);
  const rows = lines
    .slice(0, MAX_LINES)
    .map(({ kind, text }) => markup`<span class="${kind}">${LINE_PREFIXES[kind]} ${text}</span>`);
  const omittedLines = lines.slice(MAX_LINES).filter(({ kind }) => kind === 'added' || kind === 'removed');
  return (
    rows.length > 0 && [
      markup`<pre class="diff">${rows}</pre>`,
      renderOmissionNote(omittedLines.length, 'changed line'),
    ]
  );
}
