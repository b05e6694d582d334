import { InputError } from '../../core/errors.ts';
import { linkProgram } from '../../toolchain/build.ts';
import { withToolchain } from '../../toolchain/toolchain.ts';
import { createExitError, sampleProcess, type SamplingResult } from '../samples/record.ts';
import { compileModule, getLinkFlags } from './build-program.ts';
import { toIrFile } from './ir-files.ts';
import type { RecordOptions, Recording } from './record.ts';
import { runProgram } from './run-program.ts';

/** Builds the program of `recording` with its profile and no instrumentation, and runs it again under perf. */
export async function sampleProgram(recording: Recording, options: RecordOptions): Promise<SamplingResult> {
  if (recording.wasInterrupted)
    return { kind: 'unavailable', reason: 'The program was stopped, so it was not run again.' };
  const modules = recording.modules.map(({ annotated }) => toIrFile(annotated));
  return withToolchain(options, async (toolchain): Promise<SamplingResult> => {
    options.progress?.('Building the program without instrumentation');
    const objectPaths: string[] = [];
    for (const ir of modules) objectPaths.push(await compileModule(toolchain, ir));
    const linkFlags = await getLinkFlags(toolchain, modules, options.linkFlags);
    const executable = await linkProgram(toolchain, modules, [...objectPaths, ...linkFlags, '-Wl,--build-id']);
    const sampling = { ownBinaries: [executable], expectedSeconds: recording.seconds };
    return sampleProcess(sampling, { signal: options.signal }, async (perfCommand) => {
      options.progress?.('Sampling time with perf');
      // `runProgram` sets argv[0], by which `setarch` would select an architecture.
      const args = ['-c', 'exec "$@"', 'sh', ...perfCommand, executable, ...(options.args ?? [])];
      const { status, wasInterrupted } = await runProgram('/bin/sh', { ...options, args }, options);
      if (status !== recording.status && !wasInterrupted) throw createExitError(status);
    });
  }).catch((error: unknown) => {
    // The counts are already recorded.
    if (error instanceof InputError) return { kind: 'unavailable', reason: error.message };
    throw error;
  });
}
