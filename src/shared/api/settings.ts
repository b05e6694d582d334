import { z } from 'zod';
import { defineCall, emptyInputSchema, declareOutput } from './call.ts';

export const WORKSPACE_EXTENSION = 'hotbench';

export interface Workspaces {
  current: string;
  /** Recently used workspaces that still exist, most recent first. */
  recentPaths: string[];
}

export interface LlvmSetting {
  directory: string | null;
  /** Value of `HOTBENCH_LLVM`, which applies if `directory` is null. */
  environmentValue: string | null;
}

/** Handled by the main process. Any change cancels running workbench calls; a workspace change reloads the page. */
export const settingsCalls = {
  listWorkspaces: defineCall({ input: emptyInputSchema, output: declareOutput<Workspaces>() }),
  /** Returns the workspace that startup would have reopened if it still existed. Later calls return null. */
  takeMissingWorkspace: defineCall({ input: emptyInputSchema, output: declareOutput<string | null>() }),
  /** Prompts for the path. */
  createWorkspace: defineCall({ input: emptyInputSchema, output: declareOutput() }),
  /** Prompts for the file if `path` is undefined. */
  openWorkspace: defineCall({
    input: z.object({ path: z.string().optional() }),
    output: declareOutput(),
    getReadPaths: ({ path }) => (path === undefined ? [] : [path]),
  }),
  readLlvmSetting: defineCall({ input: emptyInputSchema, output: declareOutput<LlvmSetting>() }),
  /** Prompts for the directory. */
  chooseLlvmDirectory: defineCall({ input: emptyInputSchema, output: declareOutput() }),
  clearLlvmDirectory: defineCall({ input: emptyInputSchema, output: declareOutput() }),
  /** Lists the source files that the user has located, most recent first, and authorizes them. */
  listLocatedSources: defineCall({ input: emptyInputSchema, output: declareOutput<string[]>() }),
  /** Prompts for the source file `name`. */
  locateSource: defineCall({ input: z.object({ name: z.string() }), output: declareOutput() }),
  /** Returns null if the user cancels. Unlike other paths, the result remains authorized after a restart. */
  chooseProgramPath: defineCall({
    input: z.object({ kind: z.enum(['input', 'directory']) }),
    output: declareOutput<string | null>(),
  }),
};
