import type { Machine } from './machine.ts';

export const DEFAULT_MEASURE_SECONDS = 120;
export const METRICS = ['time', 'instructions'] as const;
export type Metric = (typeof METRICS)[number];

export interface TimingComparison {
  result: 'faster' | 'slower' | 'no measurable difference';
  /** The median of the optimized program divided by that of the baseline: below 1 is faster. */
  ratio: number;
  interval: [low: number, high: number];
  /** Confidence level of `interval`, such as 0.99. */
  confidence: number;
}

export interface MeasuredProgram {
  /** The base name of the file. */
  name?: string;
  /** The SHA-256 digest of the IR that was built, or of the executable. */
  sha256?: string;
  medianSeconds: number;
  /** Wall time of each round. */
  seconds: number[];
  /** The median instruction count, if that is the metric. */
  instructionCount?: number;
  /** Size of the executable's machine code. Null if it cannot be read, as for a script. */
  codeBytes: number | null;
  peakMemoryBytes?: number;
}

/** How the programs ran. It holds no directory and no value of a variable, because reports are shared. */
export interface Workload {
  args: string[];
  /** The size of the standard input. */
  inputBytes: number;
  environmentNames: string[];
}

/** Version 0.1.0 recorded none of the optional members, here or in `MeasuredProgram`. */
export interface Measurement extends TimingComparison {
  /** What `ratio`, `interval` and `result` compare. */
  metric: Metric;
  roundCount: number;
  /** The number of code layouts of each program that ran. */
  layoutCount: number;
  /** Exit status, which is the same for both programs. */
  exitStatus: number;
  before: MeasuredProgram;
  after: MeasuredProgram;
  buildFlags?: string[];
  workload?: Workload;
  machine?: Machine;
}

/** Returns a sentence that names the sources of variation that the interval covers. */
export function describeCoverage({ metric, layoutCount }: Measurement): string {
  if (metric === 'instructions')
    return 'An instruction count omits cache misses, branch mispredictions and time in the kernel.';
  return layoutCount > 1
    ? `The interval covers the noise between runs and ${layoutCount} code layouts of each program.`
    : 'The interval covers only the noise between runs: code layout alone can cause a larger difference.';
}
