import { InvalidArgumentError, type Command } from 'commander';
import type { Pair, ProfileComparison } from '../../shared/profiles.ts';
import { writeOutput } from '../platform/files.ts';
import { escapeControlCharacters } from './messages.ts';
import { serializeComparison } from './serializers/comparison.ts';
import { formatJson } from './serializers/json.ts';
import { formatTextTable } from './text-table.ts';
import { addWorkspaceOptions, withWorkspace, type WorkspaceFlags } from './workspace.ts';

interface CompareFlags extends WorkspaceFlags {
  json?: boolean;
  top: number;
  event?: string;
}

type TableRow = [fractions: Pair<number | null>, label: string];

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description(
      'compare two time profiles, or two profiles of a module, including the failure rates of inserted guards and bailouts',
    )
    .argument('<first>', 'the ID or name of a stored profile')
    .argument('<second>', 'another profile of the same module')
    .option('--top <rows>', 'the maximum number of rows in each table', parseRowCount, 20)
    .option('--event <name>', 'the event of two time profiles (default: the first)')
    .option('--json', 'write JSON, with every row');
  addWorkspaceOptions(command).action((first: string, second: string, flags: CompareFlags) =>
    withWorkspace(flags, async (workspace) => {
      const { findTimeRun, requireTimeProfile } = await import('../workbench/time/manage.ts');
      if (findTimeRun(workspace, first)) {
        const { formatTimeComparison } = await import('./time-runs.ts');
        const profiles = [first, second].map((query) => requireTimeProfile(workspace, query));
        return writeOutput(undefined, formatTimeComparison(workspace, profiles, flags));
      }
      const { compareProfiles } = await import('../workbench/profiles/compare.ts');
      const { findModule, findProfile } = await import('../workbench/profiles/find.ts');
      const firstProfile = findProfile(workspace, first, flags.module);
      const secondProfile = findProfile(workspace, second, String(firstProfile.module));
      const step = findModule(workspace, String(firstProfile.module)).head;
      const comparison = compareProfiles(workspace, { step, first: firstProfile.id, second: secondProfile.id });
      writeOutput(
        undefined,
        flags.json ? formatJson(serializeComparison(comparison)) : formatComparison(comparison, flags.top),
      );
    }),
  );
}

function formatComparison(
  { profiles, functions, branches, calls, speculations }: ProfileComparison,
  maxRows: number,
): string {
  const formatPercent = (fraction: number | null): string =>
    fraction === null ? '?' : `${(fraction * 100).toFixed(1)}%`;
  const formatSection = (title: string, heading: string, items: TableRow[][]): string => {
    if (items.length === 0) return `${title}: none\n`;
    const rows = items
      .slice(0, maxRows)
      .flat()
      .map(([fractions, label]) => [...fractions.map(formatPercent), label]);
    const countText = items.length > maxRows ? `the first ${maxRows} of ${items.length}` : items.length;
    return `${title}: ${countText}\n${formatTextTable([[...profiles.map(({ name }) => escapeControlCharacters(name)), heading], ...rows])}`;
  };
  const sections = [
    formatSection(
      'Functions whose fraction of executed instructions changed',
      'function',
      functions.map(({ fractions, displayName }) => [[fractions, displayName]]),
    ),
    formatSection(
      'Branches whose bias flipped',
      'branch',
      branches.map(({ fractions, displayName, block, arm }) => [[fractions, `${displayName}: ${block} -> ${arm}`]]),
    ),
    formatSection(
      'Calls whose targets changed',
      'target',
      calls.map(({ targets, displayName, block }) =>
        targets.map(({ fractions, name }) => [fractions, `${displayName}: ${block} -> ${name}`]),
      ),
    ),
  ];
  const regressedRows = speculations
    .filter((speculation) => speculation.hasRegressed)
    .map(({ failureRates, displayName, kind, sourceKey, failureCounts }): TableRow[] => [
      [failureRates, `${displayName}: ${kind} at ${sourceKey}, about ${failureCounts[1]} failures`],
    ]);
  if (speculations.length > 0)
    sections.push(
      formatSection(
        `Guards and bailouts (of ${speculations.length} inserted) with a higher failure rate in profile '${escapeControlCharacters(profiles[1].name)}'`,
        'guard or bailout',
        regressedRows,
      ),
    );
  return sections.join('\n');
}

function parseRowCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a positive integer.');
}
