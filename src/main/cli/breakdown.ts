import type { Command } from 'commander';
import {
  CATEGORY_ADVICE,
  CATEGORY_TITLES,
  formatEventWeight,
  TIME_CATEGORIES,
  type TimeBreakdown,
  type TimeCategory,
} from '../../shared/time.ts';
import { getBaseName } from '../core/samples/profile.ts';
import { writeOutput } from '../platform/files.ts';
import { escapeControlCharacters } from './messages.ts';
import { addTimeProfileCommand, loadSelection, type SampleOptions } from './sample-input.ts';
import { formatJson } from './serializers/json.ts';
import { serializeBreakdown } from './serializers/time.ts';

const MAX_LISTED_ROWS = 5;
/** A smaller category gets neither rows nor advice. */
const MIN_DETAILED_FRACTION = 0.01;

export function addBreakdownCommand(program: Command): void {
  addTimeProfileCommand(program, 'breakdown', 'divide time among own code, the allocator, libraries and the kernel')
    .option('--json', 'write JSON')
    .action(async (paths: string[], options: SampleOptions & { json?: boolean; output?: string }) => {
      const { computeSelectionBreakdown } = await import('../services/samples/time-profile.ts');
      const selection = await loadSelection(paths, options);
      const breakdown = computeSelectionBreakdown(selection, selection.ownPaths);
      writeOutput(
        options.output,
        options.json ? formatJson(serializeBreakdown(breakdown)) : formatBreakdown(breakdown),
      );
    });
}

function formatBreakdown(breakdown: TimeBreakdown): string {
  const { event, total, limitations } = breakdown;
  const lines = [
    `${formatEventWeight(total, event)} in total`,
    ...limitations,
    ...TIME_CATEGORIES.flatMap((category) => ['', ...formatCategory(breakdown, category)]),
  ];
  return lines.map((line) => `${escapeControlCharacters(line)}\n`).join('');
}

function formatCategory(breakdown: TimeBreakdown, category: TimeCategory): string[] {
  const { event, total, categories, pageFaults, functions, callSites } = breakdown;
  const formatFraction = (weight: number): string => `${((100 * weight) / total || 0).toFixed(1)}%`;
  const formatRow = (weight: number, text: string): string => `  ${formatFraction(weight).padStart(6)}  ${text}`;
  const selectRows = <Row extends { category: TimeCategory }>(rows: Row[]): Row[] =>
    rows.filter((row) => row.category === category).slice(0, MAX_LISTED_ROWS);
  const weight = categories[category];
  const faultText = category === 'kernel' && pageFaults > 0 ? `; page faults ${formatFraction(pageFaults)}` : '';
  const heading = `${CATEGORY_TITLES[category]}: ${formatFraction(weight)}, ${formatEventWeight(weight, event)}${faultText}`;
  if (weight === 0 || weight < MIN_DETAILED_FRACTION * total) return [heading];
  const siteRows = selectRows(callSites).map(({ displayCaller, callee, file, line, weight: siteWeight }) =>
    formatRow(siteWeight, `${displayCaller}${line ? ` (${getBaseName(file)}:${line})` : ''} -> ${callee}`),
  );
  return [
    heading,
    `  ${CATEGORY_ADVICE[category]}`,
    ...selectRows(functions).map(({ displayName, library, self }) =>
      formatRow(self, library ? `${displayName} (${library})` : displayName),
    ),
    ...(siteRows.length > 0 ? ['  Call sites:', ...siteRows] : []),
  ];
}
