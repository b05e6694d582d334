import { InvalidArgumentError, type Command } from 'commander';
import { formatProfileMatch, MAX_PROFILE_WEIGHT, type StoredProfile } from '../../shared/profiles.ts';
import { formatTimeProfileId } from '../../shared/time.ts';
import { UsageError } from '../core/errors.ts';
import { writeOutput } from '../platform/files.ts';
import type * as modules from '../workbench/import/modules.ts';
import type * as find from '../workbench/profiles/find.ts';
import type * as manage from '../workbench/profiles/manage.ts';
import type * as merge from '../workbench/profiles/merge.ts';
import type * as time from '../workbench/time/manage.ts';
import type { Workspace } from '../workbench/workspace.ts';
import { writeModule } from './output.ts';
import { escapeControlCharacters } from './messages.ts';
import { formatMatchTable } from './prepare-input.ts';
import { formatJson } from './serializers/json.ts';
import { serializeProfile } from './serializers/profile.ts';
import { serializeProfileMatch } from './serializers/profile-match.ts';
import { serializeTimeProfile } from './serializers/time.ts';
import type * as timeRuns from './time-runs.ts';
import { addWorkspaceOptions, parseProfileName, withWorkspace, type WorkspaceFlags } from './workspace.ts';

interface ProfileFlags extends WorkspaceFlags {
  json?: boolean;
  time?: boolean;
  name?: string;
  weights?: number[];
  output?: string;
}

type ProfileOperations = typeof modules & typeof find & typeof manage & typeof merge & typeof time & typeof timeRuns;
type SubcommandAction = (
  operations: ProfileOperations,
  workspace: Workspace,
  args: string[],
  flags: ProfileFlags,
) => unknown;

export function addProfilesCommand(program: Command): void {
  const profilesCommand = addWorkspaceOptions(
    program.command('runs').description("list and manage a workspace's stored profiles"),
  );
  // Its options may follow a subcommand, whatever the root command's setting.
  profilesCommand.enablePositionalOptions(false).configureHelp({ showGlobalOptions: true });
  const addSubcommand = (usage: string, description: string, action: SubcommandAction): Command =>
    profilesCommand
      .command(usage, { isDefault: usage === 'list' })
      .description(description)
      .action(async function (this: Command) {
        const flags = this.optsWithGlobals<ProfileFlags>();
        await withWorkspace(flags, async (workspace) =>
          action(await loadProfileOperations(), workspace, this.args, flags),
        );
      });

  addSubcommand('list', 'list the modules and their profiles; * marks the selected one', printProfileList)
    .option('--json', 'write JSON')
    .option('--time', 'list only the time profiles, which --json omits otherwise');
  addSubcommand(
    'choose <run>',
    'select the profile used to display, optimize and export its module',
    (operations, workspace, [profile], { module }) => {
      const timeProfile = operations.findTimeRun(workspace, profile)?.id;
      if (timeProfile)
        operations.activateTimeProfile(workspace, { module: operations.findModule(workspace, module).id, timeProfile });
      else operations.selectProfile(workspace, { profile: operations.findProfile(workspace, profile, module).id });
    },
  );
  addSubcommand('rename <run>', 'rename a profile', (operations, workspace, [profile, name], { module }) => {
    const timeProfile = operations.findTimeRun(workspace, profile)?.id;
    if (timeProfile) operations.renameTimeProfile(workspace, { timeProfile, name: name.trim() });
    else
      operations.renameProfile(workspace, {
        profile: operations.findProfile(workspace, profile, module).id,
        name: name.trim(),
      });
  }).argument('<name>', 'its new name', parseProfileName);
  addSubcommand('delete <run>', 'delete a profile', (operations, workspace, [profile], { module }) => {
    const timeProfile = operations.findTimeRun(workspace, profile)?.id;
    if (timeProfile) operations.removeTimeProfile(workspace, { timeProfile });
    else operations.removeProfile(workspace, { profile: operations.findProfile(workspace, profile, module).id });
  });
  addSubcommand('merge <runs...>', 'store the weighted sum of several profiles as a new profile', mergeSelectedProfiles)
    .option('--weights <list>', 'the count multiplier for each profile, such as 1,3 (default: 1)', parseWeights)
    .option('--name <name>', 'a name for the new profile', parseProfileName);
  addSubcommand(
    'fit <run>',
    'report which functions match a profile, and the causes of mismatches',
    printProfileMatch,
  ).option('--json', 'write JSON');
  addSubcommand(
    'export [run]',
    "write a module, after its steps, with a profile's weights (default: the selected profile)",
    exportAnnotatedModule,
  ).option('-o, --output <file>', 'the output file (default: standard output)');
}

/** Imports lazily, so that commands that use no workspace start faster. */
async function loadProfileOperations(): Promise<ProfileOperations> {
  return {
    ...(await import('../workbench/import/modules.ts')),
    ...(await import('../workbench/profiles/find.ts')),
    ...(await import('../workbench/profiles/manage.ts')),
    ...(await import('../workbench/profiles/merge.ts')),
    ...(await import('../workbench/time/manage.ts')),
    ...(await import('./time-runs.ts')),
  };
}

function printProfileList(operations: ProfileOperations, workspace: Workspace, _: string[], flags: ProfileFlags): void {
  const timeProfiles = operations.listTimeProfiles(workspace, {}).profiles;
  if (flags.time && flags.json) return writeOutput(undefined, formatJson(timeProfiles.map(serializeTimeProfile)));
  const listedModules =
    flags.module === undefined ? operations.listModules(workspace) : [operations.findModule(workspace, flags.module)];
  const groups = (flags.time ? [] : listedModules).map((module) => ({
    module,
    profiles: operations.listProfiles(workspace, { module: module.id }),
  }));
  if (flags.json) {
    const json = groups.flatMap(({ module, profiles }) =>
      profiles.map((profile) => serializeProfile(profile, profile.id === module.profileId)),
    );
    return writeOutput(undefined, formatJson(json));
  }
  const lines = groups.flatMap(({ module, profiles }) => [
    `module ${module.id}: ${module.name}${profiles.length === 0 ? ', with no profiles' : ''}`,
    ...profiles.map(
      (profile) => `${profile.id === module.profileId ? '*' : ' '} run ${profile.id}: ${formatProfileSummary(profile)}`,
    ),
  ]);
  if (timeProfiles.length > 0) lines.push('time profiles');
  for (const profile of timeProfiles) lines.push(`  ${operations.formatTimeProfileLine(profile)}`);
  writeOutput(undefined, lines.map((line) => `${escapeControlCharacters(line)}\n`).join(''));
}

function formatProfileSummary({ name, createdAt, match, command, note }: StoredProfile): string {
  const date = new Date(createdAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  return [name, date, match && formatProfileMatch(match), command, note].filter(Boolean).join(' | ');
}

function mergeSelectedProfiles(
  operations: ProfileOperations,
  workspace: Workspace,
  profileArguments: string[],
  { module, name, weights }: ProfileFlags,
): void {
  if (operations.findTimeRun(workspace, profileArguments[0])) {
    if (weights) throw new UsageError('--weights does not apply to time profiles.');
    const timeProfiles = profileArguments.map((query) => operations.requireTimeProfile(workspace, query).id);
    const id = formatTimeProfileId(operations.mergeTimeProfiles(workspace, { timeProfiles, name }));
    const line = operations.formatTimeProfileLine(operations.requireTimeProfile(workspace, id));
    return writeOutput(undefined, `${escapeControlCharacters(line)}\n`);
  }
  if (weights && weights.length !== profileArguments.length)
    throw new UsageError(
      `Expected ${profileArguments.length} weights, one for each profile, but --weights has ${weights.length}.`,
    );
  const parts = profileArguments.map((profile, index) => ({
    profileId: operations.findProfile(workspace, profile, module).id,
    weight: weights?.[index] ?? 1,
  }));
  const mergedProfile = operations.findProfile(workspace, String(operations.mergeProfiles(workspace, { parts, name })));
  writeOutput(undefined, `run ${mergedProfile.id}: ${escapeControlCharacters(mergedProfile.name)}\n`);
}

async function printProfileMatch(
  operations: ProfileOperations,
  workspace: Workspace,
  [profile]: string[],
  flags: ProfileFlags,
): Promise<void> {
  const match = operations.findProfileMatch(workspace, operations.findProfile(workspace, profile, flags.module));
  writeOutput(undefined, flags.json ? formatJson(serializeProfileMatch(match)) : `${formatMatchTable(match)}\n`);
}

function exportAnnotatedModule(
  operations: ProfileOperations,
  workspace: Workspace,
  profileArguments: string[],
  flags: ProfileFlags,
): Promise<void> {
  const profile =
    profileArguments.length > 0 ? operations.findProfile(workspace, profileArguments[0], flags.module) : undefined;
  const module = operations.findModule(workspace, profile ? String(profile.module) : flags.module);
  return writeModule(flags.output, workspace.getRevisionWithProfile(module.head, profile?.id ?? module.profileId));
}

function parseWeights(text: string): number[] {
  const weights = text.split(',').map(Number);
  if (weights.every((weight) => weight > 0 && weight <= MAX_PROFILE_WEIGHT)) return weights;
  throw new InvalidArgumentError(`Each weight must be greater than 0 and at most ${MAX_PROFILE_WEIGHT}.`);
}
