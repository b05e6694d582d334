import fs from 'node:fs';
import type { ProgramOptions } from '../../../shared/program.ts';
import { InputError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import { annotateRecorded, removeProfile, type Annotation } from './annotation/annotate.ts';
import { getNewestMajor, linkProgram } from '../../toolchain/build.ts';
import { compileProfileRuntime, PROFILE_RUNTIME_LINK_FLAGS } from '../../toolchain/profile-runtime.ts';
import { compileModule, getAbiFlags, getLinkFlags } from './build-program.ts';
import { runOpt, type IrFile } from '../../toolchain/opt.ts';
import { formatExitStatus } from '../../platform/process.ts';
import { mergeProfileFiles } from './annotation/profile-file.ts';
import { toIrFile } from './ir-files.ts';
import { withToolchain, type Toolchain, type ToolOptions } from '../../toolchain/toolchain.ts';
import { toAnnotatedProgram, type AnnotatedProgram } from './prepare.ts';
import { readProfileFiles } from './profiles.ts';
import { recordProbes } from './record-probes.ts';
import { runProgram, type ProgramExit, type RunOptions } from './run-program.ts';
import { disambiguateSourceNames } from './source-names.ts';

/** `stdin` is the file descriptor to use if `input` is undefined. */
export interface RecordOptions extends ProgramOptions, ToolOptions, RunOptions {
  /** True if a user watches the output, which should then appear line by line. */
  isLineBuffered?: boolean;
  /** Runs the program a second time, with probes. */
  probes?: boolean;
}

export interface Recording extends Required<AnnotatedProgram>, ProgramExit {
  /** Why the profile may not represent the intended workload. */
  warnings: string[];
}

/** Any program may start threads, and a counter that is not atomic may be in a register when a signal arrives. */
const INSTRUMENTATION_FLAGS = ['-passes=pgo-instr-gen,instrprof', '-instrprof-atomic-counter-update-all'];
const STOP_SIGNALS: readonly ProgramExit['status'][] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Instruments `files`, the textual IR of one program, builds and runs it, and annotates them with the profile. */
export function instrumentAndRecord(files: readonly InputFile[], options: RecordOptions = {}): Promise<Recording> {
  return withToolchain(options, async (toolchain) => {
    const originals = disambiguateSourceNames(files).map(toIrFile);
    const unannotatedModules: IrFile[] = [];
    for (const ir of originals) unannotatedModules.push(await removeProfile(toolchain, ir));
    const firstRun = countOutput(options.onOutput);
    const { status, seconds, wasInterrupted, rawProfiles } = await runInstrumented(toolchain, unannotatedModules, {
      ...options,
      ...(options.probes && { onOutput: firstRun.onOutput }),
    });
    const profile = await mergeProfileFiles(toolchain, rawProfiles);
    const annotations: Annotation[] = [];
    for (const [index, unannotated] of unannotatedModules.entries())
      annotations.push(await annotateRecorded(toolchain, originals[index], unannotated, profile));
    const isExpectedExit = status === 0 || wasInterrupted;
    const warnings = isExpectedExit
      ? []
      : [`The program ended with ${formatExitStatus(status)}. The profile records that run.`];
    if (options.probes)
      warnings.push(...(await addProbeResults(toolchain, annotations, options, firstRun.getByteCount())));
    return {
      warnings,
      ...(await toAnnotatedProgram(toolchain, annotations, profile)),
      status,
      seconds,
      wasInterrupted,
    };
  });
}

/** Replaces each annotated module of `annotations`, and returns warnings. A failure keeps the counts. */
async function addProbeResults(
  toolchain: Toolchain,
  annotations: Annotation[],
  options: RecordOptions,
  expectedByteCount: number,
): Promise<string[]> {
  const warnings: string[] = [];
  const runExecutable = async (executable: string): Promise<void> => {
    options.progress?.('Running the program again, with probes');
    const output = countOutput();
    const { status, wasInterrupted } = await runProgram(executable, options, {
      ...options,
      stdin: undefined,
      onOutput: output.onOutput,
    });
    if (status !== 0 && !wasInterrupted) warnings.push(`The run with probes ended with ${formatExitStatus(status)}.`);
    if (options.input === undefined && options.stdin !== undefined && output.getByteCount() !== expectedByteCount)
      warnings.push(
        'The run with probes had no standard input, and its output differs. If the program reads one, pass it with --input.',
      );
  };
  try {
    const modules = annotations.map(({ annotated }) => annotated);
    const probedModules = await recordProbes(toolchain, modules, options.linkFlags, runExecutable);
    probedModules.forEach((annotated, index) => (annotations[index] = { ...annotations[index], annotated }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warnings.push(`The profile has counts but no probe results: ${error.message}`);
  }
  return warnings;
}

/** Counts the bytes of standard output, and passes all output on to `forward`. */
function countOutput(
  forward?: RunOptions['onOutput'],
): Required<Pick<RunOptions, 'onOutput'>> & { getByteCount(): number } {
  let byteCount = 0;
  return {
    onOutput(output) {
      if (output.stream === 'stdout') byteCount += output.bytes.length;
      forward?.(output);
    },
    getByteCount: () => byteCount,
  };
}

async function buildInstrumented(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  profileDirectory: string,
  { linkFlags: userLinkFlags, isLineBuffered }: RecordOptions,
): Promise<string> {
  const linkFlags = await getLinkFlags(toolchain, modules, userLinkFlags);
  const objectPaths: string[] = [];
  for (const ir of modules) {
    toolchain.options.progress?.(`Building ${ir.name} with instrumentation`);
    // Optimized, as under -fprofile-generate: the body of an extern template only counts where it is inlined.
    objectPaths.push(await compileModule(toolchain, await runOpt(toolchain, ir, INSTRUMENTATION_FLAGS)));
  }
  const runtimeOptions = { major: getNewestMajor(modules), targetFlags: getAbiFlags(modules), isLineBuffered };
  const runtime = await compileProfileRuntime(toolchain, profileDirectory, runtimeOptions);
  return linkProgram(toolchain, modules, [...objectPaths, ...linkFlags, runtime, ...PROFILE_RUNTIME_LINK_FLAGS]);
}

async function runInstrumented(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  options: RecordOptions,
): Promise<ProgramExit & { rawProfiles: InputFile[] }> {
  const profileDirectory = toolchain.createTempDirectory('raw');
  const executable = await buildInstrumented(toolchain, modules, profileDirectory, options);
  options.progress?.('Running the program');
  const exit = await runProgram(executable, options, options);
  // After a crash, any profile is that of a child process alone.
  const isCrash = typeof exit.status !== 'number' && !STOP_SIGNALS.includes(exit.status);
  const hasProfile = !isCrash && fs.readdirSync(profileDirectory).some((name) => name.endsWith('.profraw'));
  const rawProfiles = hasProfile ? await readProfileFiles([profileDirectory]) : [];
  if (rawProfiles.some(({ bytes }) => bytes.length > 0)) return { ...exit, rawProfiles };
  throw new InputError({
    file: modules[0].name,
    cause: `the program terminated with ${formatExitStatus(exit.status)} before it wrote its profile`,
    hint: 'It must return from main, call exit, or be stopped by SIGINT or SIGTERM.',
  });
}
