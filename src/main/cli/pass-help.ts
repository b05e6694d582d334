import type { PassDescription } from '../../shared/pass-description.ts';
import { DEFAULT_PIPELINES } from '../formats/registry.ts';
import { getPassDescriptions } from '../services/run-step.ts';

export function formatPassHelp(): string {
  const pipelines = Object.entries(DEFAULT_PIPELINES).map(([format, names]) => `  ${format}: ${names.join(',')}`);
  return ['', 'Passes:', ...getPassDescriptions().flatMap(formatPass), '', 'Default pipelines:', ...pipelines].join(
    '\n',
  );
}

function formatPass({ name, summary, format, options, members }: PassDescription): string[] {
  return [
    `  ${name} (${format}): ${summary}`,
    ...members.map((member) => `    ${member.name}: ${member.summary}`),
    ...Object.entries(options).map(
      ([key, option]) => `      ${name}.${key}=${JSON.stringify(option.default)}  ${option.help}`,
    ),
  ];
}
