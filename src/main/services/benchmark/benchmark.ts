import type { TimingComparison } from '../../../shared/measurement.ts';
import { hasConverged, MIN_ROUND_COUNT, orderRound } from '../../core/benchmark/schedule.ts';
import { compareSamples, estimateMedian, type Estimate } from '../../core/benchmark/statistics.ts';
import type { TaskContext } from '../task-context.ts';
import { createCheckedRunner, type Layout } from './checked-runner.ts';
import { runCommand, runSamplingMemory } from './run-command.ts';

export interface Candidate {
  name: string;
  /** Every candidate has the same number. With one layout, the intervals cover only the noise between runs. */
  layouts: readonly Layout[];
}

export interface BenchmarkOptions {
  /** After `minRoundCount` rounds, no round starts that is expected to end later than this. Includes the warm-up. */
  budgetSeconds: number;
  /** At least 2. Default: 10, or the number of layouts if that is greater. */
  minRoundCount?: number;
  /** Compares only the exit status. */
  ignoreOutput?: boolean;
}

export interface TimedCandidate {
  name: string;
  layoutCount: number;
  /** The wall time of each round. */
  seconds: number[];
  /** The median of `seconds`, with its interval. */
  time: Estimate;
  /** Of the process tree, sampled in the warm-up run. Null if the system does not report it or the run is too short. */
  peakMemoryBytes: number | null;
}

export interface RejectedCandidate {
  name: string;
  /** How a run differed from the baseline's, such as "stdout differs". */
  mismatch: string;
}

export interface BenchmarkResult {
  /** The candidates that behaved like the baseline in every run, in their original order. The baseline is first. */
  timed: TimedCandidate[];
  rejected: RejectedCandidate[];
  roundCount: number;
  /** The exit status of every timed run. */
  exitStatus: number;
}

/**
 * Times `candidates` in interleaved rounds, and compares each run's behavior with that of `candidates[0]`, the
 * baseline. Throws `InputError` if the baseline is killed by a signal or is nondeterministic.
 */
export async function runBenchmark(
  candidates: readonly Candidate[],
  options: BenchmarkOptions,
  context: TaskContext = {},
): Promise<BenchmarkResult> {
  const layoutCount = candidates[0].layouts.length;
  if (candidates.some(({ layouts }) => layouts.length !== layoutCount))
    throw new Error(`Expected ${layoutCount} layouts of every candidate`);
  const minRoundCount = Math.max(options.minRoundCount ?? Math.max(MIN_ROUND_COUNT, layoutCount), 2);
  const startTimeMs = performance.now();
  const getElapsedFraction = (): number => (performance.now() - startTimeMs) / 1000 / options.budgetSeconds;

  context.progress?.({ label: 'Comparing the output', fraction: null });
  const runner = await createCheckedRunner(candidates[0].layouts[0], options.ignoreOutput ?? false, context.signal);
  const rejected: RejectedCandidate[] = [];
  const active = new Map([[candidates[0], { seconds: [] as number[], peakMemoryBytes: runner.peakMemoryBytes }]]);
  for (const candidate of candidates.slice(1)) {
    const run = await runner.run(candidate.layouts[0], false, runSamplingMemory);
    if ('mismatch' in run) rejected.push({ name: candidate.name, mismatch: run.mismatch });
    else active.set(candidate, { seconds: [], peakMemoryBytes: run.peakMemoryBytes });
  }

  let roundCount = 0;
  const isFinished = (): boolean => {
    if (active.size === 1 && rejected.length > 0) return roundCount >= 2;
    if (roundCount < minRoundCount) return false;
    const elapsedFraction = getElapsedFraction();
    const series = Array.from(active.values(), ({ seconds }) => seconds);
    // The warm-up counts as one round.
    const isOverBudget = (elapsedFraction * (roundCount + 2)) / (roundCount + 1) >= 1;
    return isOverBudget || hasConverged(series, layoutCount, elapsedFraction);
  };
  for (; !isFinished(); roundCount++) {
    context.progress?.({ label: `Timing round ${roundCount + 1}`, fraction: Math.min(getElapsedFraction(), 1) });
    for (const [candidate, { seconds }] of orderRound([...active], roundCount)) {
      const layout = candidate.layouts[roundCount % layoutCount];
      const run = await runner.run(layout, candidate === candidates[0], (command, signal) =>
        runCommand(command, { signal }),
      );
      if ('mismatch' in run) {
        rejected.push({ name: candidate.name, mismatch: run.mismatch });
        active.delete(candidate);
      } else seconds.push(run.seconds);
    }
  }
  const timed = Array.from(active, ([{ name }, samples]) => {
    return { name, layoutCount, ...samples, time: estimateMedian(samples.seconds, layoutCount) };
  });
  return { timed, rejected, roundCount, exitStatus: runner.exitStatus };
}

/** Compares two candidates of one `BenchmarkResult`. A ratio below 1 means that `after` is faster. */
export function compareCandidates(before: TimedCandidate, after: TimedCandidate): TimingComparison {
  return compareSamples(before.seconds, after.seconds, before.layoutCount);
}
