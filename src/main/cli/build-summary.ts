import {
  COMPARISON_HEADINGS,
  describeArtifact,
  describeRequirements,
  formatComparisonRow,
  summarizeBuild,
} from '../../shared/build-summary.ts';
import type { BuildComparison, BuildResult } from '../../shared/project.ts';
import {
  CONTRIBUTION_HEADINGS,
  describeOffer,
  formatContributionRow,
  summarizeContributions,
} from '../../shared/search-summary.ts';
import { summarizeBreakdown, type TimeBreakdown } from '../../shared/time.ts';
import { escapeControlCharacters } from './messages.ts';
import { formatTextTable } from './text-table.ts';

const MAX_UNTRAINED_ARTIFACTS = 5;

export function formatBuildResult(result: BuildResult, time?: TimeBreakdown): string {
  const { artifacts, comparison, commands, notes } = result;
  const untrainedArtifacts = artifacts.filter(({ status }) => status === 'not-trained');
  const listedArtifacts =
    untrainedArtifacts.length > MAX_UNTRAINED_ARTIFACTS
      ? artifacts.filter((artifact) => !untrainedArtifacts.includes(artifact))
      : artifacts;
  const lines = [
    ...listedArtifacts.map((artifact) => `${artifact.name}: ${describeArtifact(artifact)}`),
    ...(listedArtifacts === artifacts
      ? []
      : [`${untrainedArtifacts.length} more binaries: ${describeArtifact(untrainedArtifacts[0])}`]),
    ...(time ? [summarizeBreakdown(time)] : []),
    ...notes,
    commands.check === undefined ? 'No check was run. Give one with --check.' : 'The check passed.',
    ...summarizeBuild(result),
    ...describeRequirements(result),
  ];
  return [formatLines(lines), ...(comparison ? formatComparison(comparison) : [])].join('\n');
}

function formatComparison({ variants, contributions, offers }: BuildComparison): string[] {
  // Moves the title to the last column, which is the table's text column.
  const formatTable = (rows: string[][]): string =>
    formatTextTable(rows.map(([title, ...cells]) => [...cells, escapeControlCharacters(title)]));
  const summary = summarizeContributions(contributions);
  return [
    formatTable([COMPARISON_HEADINGS, ...variants.map(formatComparisonRow)]),
    ...(summary
      ? [formatLines([summary]) + formatTable([CONTRIBUTION_HEADINGS, ...contributions.map(formatContributionRow)])]
      : []),
    ...(offers.length > 0 ? [formatLines(offers.map(describeOffer))] : []),
  ];
}

function formatLines(lines: readonly string[]): string {
  return `${lines.map(escapeControlCharacters).join('\n')}\n`;
}
