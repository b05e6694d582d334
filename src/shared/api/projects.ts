import { z } from 'zod';
import { PERMISSIONS, type Permission } from '../build-options.ts';
import type { BuildResult, ProjectCommands } from '../project.ts';
import { declareOutput, defineCall, idSchema } from './call.ts';
import type { WithDisplayName } from './functions.ts';

export interface ProjectSettings {
  directory: string;
  commands: ProjectCommands;
  budgetSeconds: number;
  permissions: Permission[];
}

/** Settings for the user to review. A command that cannot be proposed is empty. */
export interface ProjectProposal extends ProjectSettings {
  buildSystem: string | null;
  /** The sources of the commands, other than the conventions of `buildSystem`. */
  origin: 'configuration' | 'workspace' | null;
}

export interface Experiment {
  id: number;
  /** Unix time in milliseconds. */
  createdAt: number;
  result: BuildResult;
}

export interface ProjectFunctionRow extends WithDisplayName {
  name: string;
  module: number;
  artifact: string;
  entryCount: number | null;
  /** Of the dynamic instruction count of all the project's modules. */
  fraction: number;
}

export interface ProjectDetail extends ProjectSettings {
  id: number;
  /** Newest first. */
  experiments: Experiment[];
  modulesByArtifact: Record<string, number>;
  /** True if a module's steps differ from those that the newest experiment built. */
  hasUnbuiltSteps: boolean;
  hottestFunctions: ProjectFunctionRow[];
}

export interface ProjectBuild {
  project: number;
  result: BuildResult;
}

const commandSchema = z.string().trim().min(1);

export const projectCalls = {
  /** Runs nothing. Returns null if `path` is not a directory. */
  proposeProject: defineCall({
    input: z.object({ path: z.string() }),
    output: declareOutput<ProjectProposal | null>(),
    getReadPaths: ({ path }) => [path],
  }),
  describeProject: defineCall({
    // `head` only makes the renderer refetch.
    input: z.object({ project: idSchema, head: idSchema.optional() }),
    output: declareOutput<ProjectDetail>(),
  }),
  /** Runs only the `commands` given here, never stored ones. `project` is a stored project's ID, or a directory. */
  runProjectBuild: defineCall({
    input: z.object({
      project: z.union([idSchema, z.string()]),
      commands: z.object({
        build: commandSchema,
        train: commandSchema.optional(),
        profile: z.array(z.string()).min(1).optional(),
        binary: z.string().optional(),
        check: commandSchema.optional(),
        bench: commandSchema.optional(),
      }),
      budgetSeconds: z.number().nonnegative(),
      permissions: z.array(z.enum(PERMISSIONS)),
      /** False keeps the build options of the project's last build. */
      shouldSearch: z.boolean(),
    }),
    output: declareOutput<ProjectBuild>(),
    getReadPaths: ({ project }) => (typeof project === 'string' ? [project] : []),
  }),
};
