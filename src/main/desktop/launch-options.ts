import path from 'node:path';
import { parseArgs } from 'node:util';
import { WORKSPACE_EXTENSION } from '../../shared/api/settings.ts';

export interface LaunchOptions {
  /** Workspace path from the command line, or null. */
  workspace: string | null;
  files: string[];
}

export function parseLaunchOptions(): LaunchOptions {
  // `strict` is off because Chromium's switches share the command line.
  const { values, positionals } = parseArgs({
    args: process.argv.slice(1),
    options: { workspace: { type: 'string' } },
    strict: false,
  });
  // In an unpackaged app, the first positional argument is the app path.
  const paths = positionals.slice(process.defaultApp ? 1 : 0).map((file) => path.resolve(file));
  const workspacePath = typeof values.workspace === 'string' ? path.resolve(values.workspace) : paths.find(isWorkspace);
  return {
    workspace: workspacePath ?? null,
    files: paths.filter((file) => file !== workspacePath),
  };
}

function isWorkspace(file: string): boolean {
  return path.extname(file) === `.${WORKSPACE_EXTENSION}`;
}
