import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import type { OptionDescription, PassDescription } from '../src/shared/pass-description.ts';
import { ROOT } from './lib/paths.js';
import { DEFAULT_PIPELINES } from '../src/main/formats/registry.ts';
import { getPassDescriptions } from '../src/main/services/run-step.ts';

const PAGE = join(ROOT, 'docs/passes/options.md');

function formatTable(headings: string[], rows: string[][]): string {
  const formatRow = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/[|<]/g, '\\$&')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(formatRow).join('\n');
}

function formatRange({ min, max }: OptionDescription): string {
  if (max === undefined) return min === undefined ? '' : `${min} or more`;
  return min === undefined ? `up to ${max}` : `${min} to ${max}`;
}

function formatSection({ name, summary, format: formatName, options, members }: PassDescription): string[] {
  const optionRows = Object.entries(options).map(([key, option]) => [
    `\`${key}\``,
    `\`${JSON.stringify(option.default)}\``,
    formatRange(option),
    option.help,
  ]);
  const memberRows = members.map((member) => [`\`${member.name}\``, member.summary]);
  return [
    `## ${name} (${formatName})`,
    `${summary}.`,
    ...(memberRows.length > 0 ? [formatTable(['Member pass', 'Transformation'], memberRows)] : []),
    optionRows.length > 0 ? formatTable(['Option', 'Default', 'Range', 'Meaning'], optionRows) : 'It has no options.',
  ];
}

const pipelines = Object.entries(DEFAULT_PIPELINES)
  .filter(([, passes]) => passes.length > 0)
  .map(([name, passes]) => [name, `\`${passes.join(',')}\``]);
const paragraphs = [
  '# Pass options',
  'Set one with `--set pass.option=value`; case and hyphens in option names are ignored. A member pass uses the options of its pipeline. `npm run docs` writes this page from the pass tables.',
  formatTable(['Format', 'Default pipeline'], pipelines),
  ...getPassDescriptions().flatMap(formatSection),
];
writeFileSync(PAGE, await format(paragraphs.join('\n\n'), { ...(await resolveConfig(PAGE)), filepath: PAGE }));
