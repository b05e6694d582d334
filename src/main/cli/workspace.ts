import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import type { OpenSuccess, TimeOpenSuccess } from '../../shared/api/programs.ts';
import { formatProfileMatch, MAX_PROFILE_NAME_LENGTH } from '../../shared/profiles.ts';
import { InputError } from '../core/errors.ts';
import type { Workspace } from '../workbench/workspace.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';

export interface WorkspaceFlags {
  workspace?: string;
  module?: string;
}

export function addWorkspaceFileOption(command: Command): Command {
  return command.option('--workspace <file>', "the workspace file (default: the desktop app's workspace)");
}

export function addWorkspaceOptions(command: Command): Command {
  return addWorkspaceFileOption(command).option('--module <module>', "a module's ID or name (default: the latest)");
}

export function addLabelOptions(command: Command): Command {
  return command
    .option('--name <name>', 'a name for the profile', parseProfileName)
    .option('--note <text>', 'a note on the profile');
}

export function parseProfileName(text: string): string {
  const name = text.trim();
  if (name.length > 0 && name.length <= MAX_PROFILE_NAME_LENGTH) return name;
  throw new InvalidArgumentError(`The name must have 1 to ${MAX_PROFILE_NAME_LENGTH} characters.`);
}

export async function withWorkspace<T>(
  { workspace: file = getDefaultWorkspacePath(), create = false }: { workspace?: string; create?: boolean },
  operation: (workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  if (!create && !fs.existsSync(file)) {
    throw new InputError({ file, cause: 'there is no such workspace', hint: 'Create it with `hotbench import`.' });
  }
  const workspace = new (await import('../workbench/workspace.ts')).Workspace(file);
  try {
    return await operation(workspace);
  } finally {
    workspace.close();
  }
}

/** Prints the warnings, and returns one line for the module and one for each added profile. */
export async function reportImportResult(workspace: Workspace, result: OpenSuccess | TimeOpenSuccess): Promise<string> {
  const { findModule } = await import('../workbench/profiles/find.ts');
  const { listProfiles } = await import('../workbench/profiles/manage.ts');
  const { listTimeProfiles } = await import('../workbench/time/manage.ts');
  const { formatTimeProfileLine } = await import('./time-runs.ts');
  for (const warning of result.warnings) printWarning(escapeControlCharacters(warning));
  const timeLines = listTimeProfiles(workspace, {})
    .profiles.filter(({ id }) => result.timeProfileIds?.includes(id))
    .map(formatTimeProfileLine);
  if (result.kind === 'opened-time') return timeLines.map(escapeControlCharacters).join('\n');
  const { module, profileIds } = result;
  const addedProfiles = listProfiles(workspace, { module }).filter(({ id }) => profileIds.includes(id));
  const lines = addedProfiles.map(
    ({ id, name, match }) => `run ${id}: ${name}${match ? ` (${formatProfileMatch(match)})` : ''}`,
  );
  return [`module ${module}: ${findModule(workspace, String(module)).name}`, ...lines, ...timeLines]
    .map(escapeControlCharacters)
    .join('\n');
}

/** Returns the workspace path in Electron's `userData` directory. */
function getDefaultWorkspacePath(): string {
  const homeDirectory = process.getBuiltinModule('node:os').homedir();
  const dataDirectories: Partial<Record<NodeJS.Platform, string>> = {
    darwin: path.join(homeDirectory, 'Library', 'Application Support'),
    win32: process.env.APPDATA,
  };
  const dataDirectory =
    dataDirectories[process.platform] ?? (process.env.XDG_CONFIG_HOME || path.join(homeDirectory, '.config'));
  return path.join(dataDirectory, 'Hotbench', 'default.hotbench');
}
