import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import { openModule } from '../../formats/registry.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { withTempDirectory } from '../../platform/temp-directory.ts';
import { parseCompilerCommand, selectArguments, selectWords } from '../../toolchain/command-line/compiler-command.ts';
import { planLauncherJobs, type LauncherJob } from '../../toolchain/command-line/launcher-jobs.ts';
import { queryTool } from '../../toolchain/discovery.ts';
import { optimizeModule } from '../optimize.ts';
import type { Recipe } from '../recipe.ts';

const LAUNCHER_NAME = /^(s?ccache|distcc|icecc)$/;

export interface LaunchRequest {
  /** The compiler, optionally after another launcher, and its arguments. */
  words: readonly string[];
  profilePath?: string;
  recipe?: Recipe & { path: string };
}

/**
 * Runs a compiler command, with Hotbench's passes on each unit that has a profile. Returns its exit status. It prints
 * nothing of its own on success, because configure probes read the compiler's output.
 */
export async function launchCompiler({ words, profilePath, recipe }: LaunchRequest): Promise<number> {
  const driverLength = words.findIndex((word) => !LAUNCHER_NAME.test(path.basename(word))) + 1;
  const [driver, args] = [words.slice(0, driverLength), words.slice(driverLength)];
  const command = parseCompilerCommand(args, process.cwd());
  const flags = selectWords(command, 'profile', 'general');
  const hasProfile = profilePath !== undefined || flags.some((flag) => /^-f(profile-.*use|thinlto-index)/.test(flag));
  const isInstrumenting = selectWords(command, 'profile').some((flag) => !flag.includes('-use'));
  if (!hasProfile || isInstrumenting || command.mode === 'other') return runInForeground(words);
  return withTempDirectory(async (tempDirectory) => {
    const samples = await readEstimateSources(profilePath);
    const { jobs, remainingArgs } = planLauncherJobs(command, tempDirectory, samples ? undefined : profilePath);
    if (jobs.length > 0) await assertClang(driver[driverLength - 1]);
    for (const job of jobs) {
      const status = await runJob(driver, job, samples, recipe);
      if (status !== 0) return status;
      if (selectArguments(command, 'dependency').length > 0)
        addDependencies(job.dependencyPath, [profilePath, recipe?.path]);
    }
    return remainingArgs ? runInForeground([...driver, ...remainingArgs]) : 0;
  });
}

async function runJob(
  driver: readonly string[],
  job: LauncherJob,
  samples: InputFile[] | null,
  recipe?: Recipe,
): Promise<number> {
  const status = await (samples
    ? emitWithEstimates(driver, job, samples)
    : runInForeground([...driver, ...job.emitArgs]));
  if (status !== 0) return status;
  const input = openModule({ name: job.source, bytes: fs.readFileSync(job.irPath) });
  // A recipe's step for one function applies to only one of the project's units.
  const { output } = optimizeModule(input, { steps: recipe?.steps, collectRemarks: false, onSkip: () => {} });
  fs.writeFileSync(job.irPath, Buffer.concat([...output.write()]));
  return runInForeground([...driver, ...job.compileArgs]);
}

/** Returns null unless `profilePath` has samples or gcov's counts. The compiler reads any other profile. */
async function readEstimateSources(profilePath?: string): Promise<InputFile[] | null> {
  if (profilePath === undefined || profilePath.endsWith('.profdata')) return null;
  const [{ readProfileFiles }, { isEstimateSource }] = await Promise.all([
    import('./profiles.ts'),
    import('../estimates/load.ts'),
  ]);
  const files = await readProfileFiles([profilePath]).catch(ignoreInputError);
  return files?.some((file) => isEstimateSource(file, {})) ? files : null;
}

async function emitWithEstimates(driver: readonly string[], job: LauncherJob, samples: InputFile[]): Promise<number> {
  const status = await runInForeground([...driver, ...job.frontEndArgs]);
  if (status !== 0) return status;
  const [{ annotateModules }, { hasDebugInfo }, { parseIr }] = await Promise.all([
    import('./prepare.ts'),
    import('../../formats/llvm/annotation/sample-loader.ts'),
    import('./ir-files.ts'),
  ]);
  const ir = { name: job.source, bytes: fs.readFileSync(job.irPath) };
  if (hasDebugInfo(parseIr(ir)))
    fs.writeFileSync(job.irPath, (await annotateModules([ir], samples)).modules[0].annotated.bytes);
  return runInForeground([...driver, ...job.optimizeArgs]);
}

async function assertClang(compiler: string): Promise<void> {
  if (path.basename(compiler).includes('clang') || (await queryTool(compiler, '--version')).includes('clang')) return;
  throw new InputError({
    cause: `${compiler} is not clang, so it emits no LLVM IR`,
    hint: 'Name clang after `hotbench cc`.',
  });
}

/** Makes the object depend on `files`, so that a new profile or recipe rebuilds it. */
function addDependencies(dependencyPath: string, files: (string | undefined)[]): void {
  if (!fs.existsSync(dependencyPath)) return;
  const escapedPaths = files.flatMap((file) =>
    file ? ` ${path.resolve(file).replace(/[ #]/g, '\\$&').replaceAll('$', '$$$$')}` : [],
  );
  const text = fs.readFileSync(dependencyPath, 'utf8');
  fs.writeFileSync(
    dependencyPath,
    text.replace(/(?<!\\)\n/, () => `${escapedPaths.join('')}\n`),
  );
}

/** The command shares this process's streams and process group, so it gets the build's signals directly. */
async function runInForeground([file, ...args]: readonly string[]): Promise<number> {
  const [code, signal] = await once(spawn(file, args, { stdio: 'inherit' }), 'exit').catch((error: Error) => {
    throw new InputError({ cause: `cannot start ${file} (${error.message})`, hint: 'Check the name of the compiler.' });
  });
  return code ?? 128 + os.constants.signals[signal as NodeJS.Signals];
}
