import type { BuildOption } from './build-options.ts';
import type { Machine } from './machine.ts';
import type { TimingComparison } from './measurement.ts';
import type { StepRequest } from './pass-description.ts';
import type { Contribution, Offer, Trial } from './search.ts';

/** Shell commands, run in the project's directory, and paths relative to it. `train` or `profile` is required. */
export interface ProjectCommands {
  build: string;
  train?: string;
  /** Samples or gcov's counts, which replace the instrumented run. */
  profile?: string[];
  /** The binary that `profile` sampled, if it has moved, or its copy with symbols. */
  binary?: string;
  check?: string;
  /** Default: `train`. */
  bench?: string;
}

export const DEFAULT_BUDGET_SECONDS = 120;

/** The project's own flags, PGO with LTO, and PGO with LTO and Hotbench's choices. */
export type BuildVariant = 'plain' | 'pgo-lto' | 'hotbench';

export const VARIANT_TITLES: Record<BuildVariant, string> = {
  plain: "The project's own flags",
  'pgo-lto': 'PGO with LTO',
  hotbench: 'Hotbench',
};

export interface ArtifactResult {
  /** Relative to the project's directory. */
  name: string;
  /** `not-trained` and `failed` artifacts are unchanged from the original build. */
  status: 'optimized' | 'not-trained' | 'failed';
  unitCount: number;
  /** Units that executed during training. The others are linked as the project's own flags compiled them. */
  trainedUnitCount: number;
  /** `thin` if the artifact is too large for one module, so that the passes ran on each unit. */
  lto: 'full' | 'thin' | null;
  appliedCount: number;
  missedCount: number;
  /** The whole artifact as textual IR with its profile, before Hotbench's passes. Null unless `lto` is `full`. */
  modulePath: string | null;
  /** The installed binary with symbols and line tables. */
  debugPath: string | null;
  /** The steps of the `hotbench` variant. */
  steps: StepRequest[];
  /** Those of `steps` that do not apply to the code. */
  skippedSteps: { index: number; reason: string }[];
}

/** What an experiment built for one artifact. */
export interface ArtifactRecipe {
  artifact: string;
  /** Of the artifact's IR with its profile, before `steps`. */
  digest: string;
  steps: StepRequest[];
}

export interface VariantMeasurement {
  variant: BuildVariant;
  medianSeconds: number;
  intervalSeconds: [low: number, high: number];
  /** Summed over the optimized artifacts. */
  codeBytes: number;
  peakMemoryBytes: number | null;
  /** This variant's time relative to each earlier one. */
  comparisons: ({ baseline: BuildVariant } & TimingComparison)[];
}

export interface BuildComparison {
  command: string;
  machine: Machine;
  roundCount: number;
  /** False if the benchmark's output is nondeterministic, so that only its exit status was compared. */
  isOutputCompared: boolean;
  variants: VariantMeasurement[];
  /** From `pgo-lto` to `hotbench`. */
  contributions: Contribution[];
  offers: Offer[];
}

export interface BuildResult {
  directory: string;
  commands: ProjectCommands;
  compiler: string;
  artifacts: ArtifactResult[];
  /** The variant that is now in the tree. */
  installedVariant: BuildVariant;
  /** The build options of the `hotbench` variant. */
  options: BuildOption[];
  trials: Trial[];
  /** Null if the budget is 0. */
  comparison: BuildComparison | null;
  /** Differences from the user's own build. */
  notes: string[];
  warnings: string[];
  stageSeconds: Record<string, number>;
}
