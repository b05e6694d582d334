import path from 'node:path';
import { join, split } from 'shlex';
import type { Input, Output } from '../../../shared/api/index.ts';
import { runConfigurationSchema, type RunConfiguration } from '../../../shared/api/programs.ts';
import { InputError } from '../../core/errors.ts';
import type { Store } from '../../store/store.ts';
import { selectRunConfiguration, upsertRunConfiguration } from '../../store/run-configurations.ts';
import { isDirectory } from '../../platform/files.ts';
import type { MeasureOptions } from '../../services/measure.ts';
import { getSourcePath } from '../import/source-path.ts';
import type { Workspace } from '../workspace.ts';

const EMPTY_RUN_CONFIGURATION: RunConfiguration = {
  args: '',
  linkFlags: '',
  buildFlags: '',
  environment: '',
  directory: '',
  input: '',
};

export function readRunConfiguration(
  { store }: Workspace,
  { module }: Input<'readRunConfiguration'>,
): Output<'readRunConfiguration'> {
  return {
    runConfiguration: getLastRunConfiguration(store, module),
    workingDirectory: getDefaultWorkingDirectory(store, module),
  };
}

export function getLastRunConfiguration(store: Store, module: number): RunConfiguration {
  return runConfigurationSchema
    .catch(EMPTY_RUN_CONFIGURATION)
    .parse(selectRunConfiguration(store, getSourcePath(store, module)));
}

export function splitShellWords(text: string): string[] {
  try {
    return split(text);
  } catch {
    throw new InputError({ cause: `a quote or escape is unterminated in ${text}`, hint: 'Terminate or remove it.' });
  }
}

/** Validates `runConfiguration` and saves it as the module's default, even if the program later fails. */
export function prepareRunOptions(
  store: Store,
  module: number,
  runConfiguration: RunConfiguration,
): Omit<MeasureOptions, 'stdin'> {
  const directory = runConfiguration.directory || getDefaultWorkingDirectory(store, module);
  if (!isDirectory(directory)) {
    throw new InputError({
      file: directory,
      cause: 'the working directory does not exist',
      hint: 'Select an existing directory.',
    });
  }
  const variables = splitShellWords(runConfiguration.environment).map((word) => {
    const match = /^([^=]+)=(.*)$/s.exec(word);
    if (match) return [match[1], match[2]];
    throw new InputError({
      cause: `${word} is not an environment variable assignment`,
      hint: 'Write it as NAME=VALUE.',
    });
  });
  const options = {
    args: splitShellWords(runConfiguration.args),
    linkFlags: splitShellWords(runConfiguration.linkFlags),
    buildFlags: splitShellWords(runConfiguration.buildFlags),
    environment: Object.fromEntries(variables),
    directory,
    buildDirectory: directory,
    input: runConfiguration.input || undefined,
  };
  upsertRunConfiguration(store, getSourcePath(store, module), runConfiguration);
  return options;
}

/** Formats a run configuration as a shell command. */
export function formatRunCommand({
  args,
  environment,
  directory,
  input,
}: Pick<RunConfiguration, 'args' | 'environment' | 'directory' | 'input'>): string {
  const words = [
    directory && `cd ${join([directory])} &&`,
    environment,
    'program',
    args,
    input && `< ${join([input])}`,
  ];
  return words.filter(Boolean).join(' ');
}

function getDefaultWorkingDirectory(store: Store, module: number): string {
  return path.dirname(getSourcePath(store, module));
}
