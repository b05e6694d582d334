import { z } from 'zod';
import type { FormatCapabilities } from '../format-capabilities.ts';
import type { FormatName } from '../pass-description.ts';
import { defineCall, idSchema, emptyInputSchema, declareOutput } from './call.ts';

export interface ModuleSummary {
  id: number;
  name: string;
  /** Unique in the workspace. */
  displayName: string;
  /** The file that the module was imported or compiled from. */
  sourcePath: string;
  format: FormatName;
  capabilities: FormatCapabilities;
  /** ID of the current step. A step ID also identifies the revision that the step produced. */
  head: number;
  /** ID of the current branch, which contains `head`. */
  branchId: number;
  /** ID of the active profile, or null if there is none. */
  profileId: number | null;
  /** ID of the project if the module is the current build of one of its artifacts, and otherwise null. */
  projectId: number | null;
  /** The path of that artifact in the project's directory. */
  artifactName: string | null;
  /** Default file name for export. */
  exportName: string;
}

export interface ImportResult {
  module: number;
  warnings: string[];
}

export const moduleCalls = {
  listModules: defineCall({ input: emptyInputSchema, output: declareOutput<ModuleSummary[]>() }),
  /** Returns true if another process has written to the workspace since the previous call. */
  hasExternalChanges: defineCall({ input: emptyInputSchema, output: declareOutput<boolean>() }),
  saveWorkspaceCopy: defineCall({
    input: z.object({ path: z.string(), overwrite: z.boolean() }),
    output: declareOutput(),
    getWritePaths: ({ path }) => [path],
  }),
  removeModule: defineCall({ input: z.object({ module: idSchema }), output: declareOutput() }),
  exportModule: defineCall({
    input: z.object({ step: idSchema, path: z.string() }),
    output: declareOutput(),
    getWritePaths: ({ path }) => [path],
  }),
};
