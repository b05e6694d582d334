import type { Command } from 'commander';
import { guessOwnPaths } from '../core/samples/categories.ts';
import type { SampleProfile } from '../core/samples/profile.ts';
import { selectSamples, type SampleFilter, type SampleSelection } from '../core/samples/select.ts';
import type { LoadOptions, ProfileSource } from '../services/samples/load.ts';
import type { Workspace } from '../workbench/workspace.ts';
import { printWarning } from './messages.ts';
import { runInterruptible } from './subprocess.ts';
import { withWorkspace } from './workspace.ts';

export type SampleOptions = SampleFilter & LoadOptions & { workspace?: string };

interface LoadedSamples {
  profile: SampleProfile;
  /** The binaries of the user's program. */
  ownPaths: string[];
}

/** Adds a command whose arguments are time profiles. */
export function addTimeProfileCommand(program: Command, name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .argument(
      '<profiles...>',
      'perf.data, perf script text, collapsed stacks, pprof, samply, .cpuprofile or Callgrind; - for standard input',
    )
    .option('--binary <file>', 'the profiled binary, if it has moved or was stripped');
  return addFilterOptions(command).option('-o, --output <file>', 'the output file (default: standard output)');
}

export function addFilterOptions(command: Command): Command {
  return command
    .option('--workspace <file>', 'read time profiles from this workspace, by ID or name')
    .option('--event <name>', 'the event of a time profile (default: its first)')
    .option('--thread <name>', 'only the samples of this thread, by name or ID')
    .option('--process <name>', 'only the samples of this process, by name or ID')
    .option('--library <name>', 'only the samples taken in this executable or library');
}

export function hasFilterOption(filter: SampleFilter): boolean {
  return (filter.event ?? filter.thread ?? filter.process ?? filter.library) !== undefined;
}

export async function loadSamples(sources: ProfileSource[], options: SampleOptions): Promise<LoadedSamples> {
  if (options.workspace !== undefined)
    return withWorkspace(options, (workspace) => loadStoredSamples(workspace, sources));
  const { loadTimeProfiles } = await import('../services/samples/load.ts');
  const profile = await runInterruptible((context) => loadTimeProfiles(sources, options, context));
  return { profile, ownPaths: guessOwnPaths(profile) };
}

async function loadStoredSamples(workspace: Workspace, queries: ProfileSource[]): Promise<LoadedSamples> {
  const { listOwnPaths } = await import('../services/samples/time-profile.ts');
  const { requireTimeProfile, sumTimeProfiles } = await import('../workbench/time/manage.ts');
  const ids = queries.map((query) => requireTimeProfile(workspace, typeof query === 'string' ? query : query.name).id);
  const { profile, binaries } = sumTimeProfiles(workspace, ids);
  return { profile, ownPaths: listOwnPaths(binaries) };
}

export async function loadSelection(
  sources: ProfileSource[],
  options: SampleOptions,
): Promise<SampleSelection & LoadedSamples> {
  const { profile, ownPaths } = await loadSamples(sources, options);
  const selection = selectSamples(profile, options);
  if (options.event === undefined && profile.events.length > 1) {
    const otherNames = profile.events.slice(1).map(({ name }) => name);
    printWarning(`showing the event ${selection.event.name}. --event selects another: ${otherNames.join(', ')}`);
  }
  if (selection.stackWeights.every((weight) => weight === 0)) printWarning('no sample matches the event and filters');
  return { ...selection, ownPaths };
}
