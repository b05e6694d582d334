import { z } from 'zod';
import type { ProfileMatch } from '../profile-match.ts';
import { METRICS, type Measurement } from '../measurement.ts';
import type { StepRequest } from '../pass-description.ts';
import type { PlannedCommand, ToolchainReport } from '../toolchain.ts';
import { defineCall, idSchema, emptyInputSchema, declareOutput } from './call.ts';
import type { FunctionStats } from './functions.ts';
import type { ImportResult } from './modules.ts';
import { profileNameSchema } from './profile-name.ts';

export interface OpenSuccess extends ImportResult {
  kind: 'opened';
  /** Set if the workspace already had these files, so that nothing was added. */
  isUnchanged?: boolean;
  /** IDs of the added profiles. */
  profileIds: number[];
  /** Steps applied to the previous build of this module. */
  replayRequests: StepRequest[];
  /** IDs of the added time profiles. The last is now the module's active one. */
  timeProfileIds?: number[];
}

/** Time profiles were stored without a module. */
export interface TimeOpenSuccess {
  kind: 'opened-time';
  timeProfileIds: number[];
  warnings: string[];
}

/** Every `kind` except `opened` and `opened-time` requires user input and means that nothing was stored. */
export type OpenResult =
  | OpenSuccess
  | TimeOpenSuccess
  | { kind: 'needs-flags'; file: string }
  | { kind: 'needs-approval'; commands: PlannedCommand[] }
  | { kind: 'needs-target'; targets: string[] }
  | { kind: 'needs-binary' }
  | { kind: 'needs-code'; functions: FunctionStats[] }
  | { kind: 'misfit'; profile: string; match: ProfileMatch };

export interface StoredMeasurement extends Measurement {
  step: number;
  /** ID of the step used as the baseline, on any branch. */
  baseline: number;
  command: string;
  createdAt: number;
}

/** All fields except `directory` and `input` are argument lists with POSIX shell quoting. No shell is invoked. */
export const runConfigurationSchema = z.object({
  args: z.string(),
  linkFlags: z.string(),
  /** Used only by `measureStep`. */
  buildFlags: z.string(),
  environment: z.string(),
  directory: z.string(),
  input: z.string(),
});
export type RunConfiguration = z.output<typeof runConfigurationSchema>;

const getConfigurationPaths = ({ runConfiguration }: { runConfiguration: RunConfiguration }): string[] =>
  [runConfiguration.input, runConfiguration.directory].filter(Boolean);
const destinationSchema = z.object({ step: idSchema, path: z.string() });

export const programCalls = {
  /** Imports code, profiles or both. If `paths` contains only profiles, they are added to `module`. */
  openFiles: defineCall({
    input: z.object({
      paths: z.array(z.string()).min(1),
      module: idSchema.optional(),
      snapshot: z.string().optional(),
      profileName: profileNameSchema.optional(),
      compilerFlags: z.string().optional(),
      /** Commands that the user has approved. */
      approvedCommands: z.array(z.object({ directory: z.string(), command: z.string() })).optional(),
      /** For a compilation database with several programs: the one to import. */
      target: z.string().optional(),
      allowMismatch: z.boolean().optional(),
      /** Path of the executable that a perf.data file was recorded from. */
      binary: z.string().optional(),
    }),
    output: declareOutput<OpenResult>(),
    getReadPaths: ({ paths, binary }) => paths.concat(binary ?? []),
  }),
  /** If `module` has no steps, lists those of its previous build. */
  listReplayRequests: defineCall({ input: z.object({ module: idSchema }), output: declareOutput<StepRequest[]>() }),
  /** Returns the most recent run configuration and the default working directory. */
  readRunConfiguration: defineCall({
    input: z.object({ module: idSchema }),
    output: declareOutput<{ runConfiguration: RunConfiguration; workingDirectory: string }>(),
  }),
  /** Builds and runs the imported code, and activates the new profile. Progress events carry the program's output. */
  recordProfile: defineCall({
    input: z.object({
      module: idSchema,
      runConfiguration: runConfigurationSchema,
      name: profileNameSchema.optional(),
      note: z.string(),
      probes: z.boolean().optional(),
      /** Also runs the uninstrumented program under perf. */
      samplesTime: z.boolean().optional(),
    }),
    output: declareOutput<OpenSuccess>(),
    getReadPaths: getConfigurationPaths,
  }),
  /** Benchmarks the revision of `step` against `baseline` and stores the result with `step`. */
  measureStep: defineCall({
    input: z.object({
      step: idSchema,
      baseline: idSchema,
      runConfiguration: runConfigurationSchema,
      metric: z.enum(METRICS).optional(),
      maxSeconds: z.number().positive(),
      ignoreOutput: z.boolean(),
    }),
    output: declareOutput<StoredMeasurement>(),
    getReadPaths: getConfigurationPaths,
  }),
  /** Oldest first. */
  listMeasurements: defineCall({ input: z.object({ module: idSchema }), output: declareOutput<StoredMeasurement[]>() }),
  exportAsBitcode: defineCall({
    input: destinationSchema,
    output: declareOutput(),
    getWritePaths: ({ path }) => [path],
  }),
  /** Returns the command that links the object file. */
  exportAsObject: defineCall({
    input: destinationSchema,
    output: declareOutput<string>(),
    getWritePaths: ({ path }) => [path],
  }),
  describeToolchain: defineCall({ input: emptyInputSchema, output: declareOutput<ToolchainReport>() }),
};
