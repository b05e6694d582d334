import fs from 'node:fs';
import path from 'node:path';
import { app } from 'electron';
import { WORKSPACE_EXTENSION } from '../../shared/api/settings.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { Preferences } from './preferences.ts';
import type { Scheduler } from './scheduler.ts';

function getDefaultWorkspacePath(): string {
  return path.join(app.getPath('userData'), `default.${WORKSPACE_EXTENSION}`);
}

/** Returns the recent workspaces that still exist, most recent first. */
export function listRecentWorkspaces({ values }: Preferences): string[] {
  return [...new Set([...values.workspaces, getDefaultWorkspacePath()])].filter((file) => fs.existsSync(file));
}

export function getLastWorkspacePath(preferences: Preferences): string {
  return listRecentWorkspaces(preferences).at(0) ?? getDefaultWorkspacePath();
}

/** Returns the most recently used workspace if it is missing and startup has opened `currentFile` in its stead. */
export function findMissingWorkspace(preferences: Preferences, currentFile: string): string | null {
  const lastFile = preferences.values.workspaces.at(0) ?? currentFile;
  const isFallback = lastFile !== currentFile && currentFile === getLastWorkspacePath(preferences);
  return isFallback && !fs.existsSync(lastFile) ? lastFile : null;
}

export function requireExistingWorkspace(file: string): string {
  if (fs.existsSync(file)) return file;
  throw new InputError({ file, cause: 'the workspace does not exist', hint: 'If it moved, select it again.' });
}

/** Returns `requestedPath` with the workspace extension. Throws `InputError` if that file exists. */
export function requireNewWorkspacePath(requestedPath: string): string {
  const file =
    path.extname(requestedPath) === `.${WORKSPACE_EXTENSION}`
      ? requestedPath
      : `${requestedPath}.${WORKSPACE_EXTENSION}`;
  if (!fs.existsSync(file)) return file;
  throw new InputError({ file, cause: 'the file already exists', hint: 'Open it, or use another name.' });
}

/** Restores the previous workspace and throws `UsageError` if `file` cannot be opened. */
export async function switchWorkspace(scheduler: Scheduler, file: string): Promise<void> {
  const { workspace } = scheduler.config;
  await scheduler.restartWith({ workspace: file });
  const reply = await scheduler.run({ id: crypto.randomUUID(), name: 'listModules', input: {}, onProgress() {} });
  if (reply.ok) return;
  await scheduler.restartWith({ workspace });
  throw new UsageError(reply.failure.message);
}
