import { InvalidArgumentError, type Command } from 'commander';
import { InputError, UsageError } from '../core/errors.ts';
import { readInput, writeOutput } from '../platform/files.ts';
import { addModuleCommand, type InputOptions } from './input.ts';
import { annotateInput, formatMatchTable } from './prepare-input.ts';
import { formatJson } from './serializers/json.ts';
import { serializeProfileMatch } from './serializers/profile-match.ts';
import { runInterruptible } from './subprocess.ts';

export function addProfileMatchCommand(program: Command): void {
  addModuleCommand(program, 'fit', 'report which functions match a profile, and the causes of mismatches')
    .option(
      '--min-match <fraction>',
      'fail if less than this fraction of the counts matches, such as 0.9 or 90%',
      parseMinMatch,
    )
    .option('--json', 'write JSON')
    .action(printProfileMatch);
}

async function printProfileMatch(
  file: string,
  options: InputOptions & { json?: boolean; minMatch?: number },
): Promise<void> {
  if (!options.profile) throw new UsageError('Specify the profile with --profile.');
  const input = await readInput(file);
  const { match } = await runInterruptible((session) => annotateInput(input, options, session));
  writeOutput(undefined, options.json ? formatJson(serializeProfileMatch(match)) : `${formatMatchTable(match)}\n`);
  const { minMatch } = options;
  if (minMatch !== undefined && match.matchedFraction < minMatch) {
    const [actual, minimum] = [Math.floor(match.matchedFraction * 1e4) / 100, Number((minMatch * 100).toPrecision(12))];
    const cause = `${actual}% of the profile's counts match, below the --min-match of ${minimum}%`;
    throw new InputError({ file, cause, hint: 'Record the profile again.' });
  }
  // An explicit minimum replaces the default one, but does not admit counters that cannot be assigned to edges.
  const isRejected = minMatch === undefined || match.causes.some(({ kind }) => kind === 'annotated');
  if (match.status === 'unfit' && isRejected) process.exitCode = 1;
}

function parseMinMatch(text: string): number {
  const [, digits, percentSign] = /^(\d*\.?\d+)(%?)$/.exec(text) ?? [];
  const fraction = Number(percentSign ? `${digits}e-2` : digits);
  if (fraction <= 1) return fraction;
  throw new InvalidArgumentError('Expected a fraction from 0 to 1, such as 0.9, or a percentage, such as 90%.');
}
