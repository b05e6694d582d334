import { assertDefined, InputError } from '../../core/errors.ts';
import { formatExitStatus } from '../../platform/process.ts';
import { runSamplingMemory, type BenchmarkCommand, type RunResult } from './run-command.ts';

/** A run times out after this multiple of the baseline's first run, plus `TIMEOUT_MARGIN_SECONDS`. */
const TIMEOUT_FACTOR = 100;
const TIMEOUT_MARGIN_SECONDS = 60;

/** Two runs of the baseline behaved differently. */
export class NondeterminismError extends InputError {}

/** One build of a candidate. The layouts of a candidate differ only in the addresses of their code. */
export interface Layout {
  /** Called, untimed, before each run of `command`. */
  prepare?(): Promise<void> | void;
  command: BenchmarkCommand;
}

export interface CheckedRunner {
  exitStatus: number;
  peakMemoryBytes: number | null;
  run<T extends RunResult>(
    layout: Layout,
    isBaseline: boolean,
    execute: (command: BenchmarkCommand, signal: AbortSignal) => Promise<T>,
  ): Promise<T | { mismatch: string }>;
}

/** Runs `baseline` once, and returns a runner that compares each later run with that one. */
export async function createCheckedRunner(
  baseline: Layout,
  ignoreOutput: boolean,
  signal?: AbortSignal,
): Promise<CheckedRunner> {
  await baseline.prepare?.();
  const expected = await runSamplingMemory(baseline.command, signal);
  if (typeof expected.status !== 'number') {
    const cause = `the baseline program terminated with ${formatExitStatus(expected.status)}`;
    throw new InputError({ cause, hint: 'Check its arguments and input.' });
  }
  const timeoutSeconds = Math.ceil(expected.seconds * TIMEOUT_FACTOR + TIMEOUT_MARGIN_SECONDS);
  // stderr often contains timings, so it is compared only while the baseline's runs agree on it.
  let isStderrStable = true;
  const findMismatch = (actual: RunResult | null): string | null => {
    if (actual === null) return `a run did not finish in ${timeoutSeconds} s`;
    if (actual.status !== expected.status)
      return `expected ${formatExitStatus(expected.status)}, got ${formatExitStatus(actual.status)}`;
    if (ignoreOutput) return null;
    if (actual.stdout !== expected.stdout) return 'stdout differs';
    return isStderrStable && actual.stderr !== expected.stderr ? 'stderr differs' : null;
  };
  const run: CheckedRunner['run'] = async (layout, isBaseline, execute) => {
    await layout.prepare?.();
    const timeout = AbortSignal.timeout(timeoutSeconds * 1000);
    const actual = await execute(layout.command, AbortSignal.any(signal ? [signal, timeout] : [timeout])).catch(
      (error: unknown) => {
        if (error !== timeout.reason) throw error;
        return null;
      },
    );
    if (isBaseline) isStderrStable &&= actual?.stderr === expected.stderr;
    // Repeat the baseline, so that a candidate is not rejected for the nondeterminism of the program.
    else if (findMismatch(actual) !== null) await run(baseline, true, execute);
    const mismatch = findMismatch(actual);
    if (mismatch === null) return assertDefined(actual, 'result of a matching run');
    if (!isBaseline) return { mismatch };
    const hint = 'Make it deterministic or, if only its output varies, ignore the output (--ignore-output).';
    throw new NondeterminismError({ cause: `the baseline program is nondeterministic: ${mismatch}`, hint });
  };
  return { exitStatus: expected.status, peakMemoryBytes: expected.peakMemoryBytes, run };
}
