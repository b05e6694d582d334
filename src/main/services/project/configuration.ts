import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { PERMISSIONS, splitList } from '../../../shared/build-options.ts';
import { InputError } from '../../core/errors.ts';
import { readInput } from '../../platform/files.ts';

export const CONFIGURATION_FILE_NAME = 'hotbench.toml';

const configurationSchema = z
  .strictObject({
    build: z.string(),
    train: z.string(),
    profile: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()).min(1)),
    binary: z.string(),
    check: z.string(),
    bench: z.string(),
    budget: z.number().nonnegative(),
    allow: z.preprocess(
      (value) => (typeof value === 'string' ? splitList(value) : value),
      z.array(z.enum(PERMISSIONS)),
    ),
    recipe: z.string(),
    'save-recipe': z.string(),
    json: z.boolean(),
    report: z.string(),
    workspace: z.string(),
  })
  .partial();

/** The keys are the options of `hotbench build`. */
export type ProjectConfiguration = z.infer<typeof configurationSchema>;

export interface BuildSystem {
  name: string;
  build: string;
  /** The conventional test command. It is proposed to the user, and never run by default. */
  check?: string;
}

/** Returns an empty configuration if `directory` has no configuration file. */
export async function readProjectConfiguration(directory: string): Promise<ProjectConfiguration> {
  const file = path.join(directory, CONFIGURATION_FILE_NAME);
  if (!fs.existsSync(file)) return {};
  const hint = `Its keys are ${Object.keys(configurationSchema.shape).join(', ')}.`;
  const result = configurationSchema.safeParse(parseToml(file, (await readInput(file)).bytes));
  if (result.success) return result.data;
  const [{ path: keys, message }] = result.error.issues;
  throw new InputError({ file, cause: [...keys, message].join(': '), hint });
}

function parseToml(file: string, bytes: Buffer): unknown {
  try {
    return parse(new TextDecoder().decode(bytes));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.split('\n');
    throw new InputError({ file, line: error.line, cause, hint: 'Write each option as name = "value".' });
  }
}

/** Identifies the build system by the files in `directory`. A directory that is already configured is only built. */
export function detectBuildSystem(directory: string): BuildSystem | null {
  const hasFile = (...names: string[]): boolean => names.some((name) => fs.existsSync(path.join(directory, name)));
  const jobsFlag = `-j${os.availableParallelism()}`;
  const makeCommand = `make ${jobsFlag}`;
  if (hasFile('Cargo.toml')) return { name: 'Cargo', build: 'cargo build --release', check: 'cargo test --release' };
  if (hasFile('build.ninja')) return { name: 'Ninja', build: 'ninja' };
  if (hasFile('GNUmakefile', 'makefile', 'Makefile')) return { name: 'Make', build: makeCommand };
  if (hasFile('CMakeLists.txt')) {
    const configureCommand = hasFile('build/CMakeCache.txt')
      ? ''
      : 'cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && ';
    return {
      name: 'CMake',
      build: `${configureCommand}cmake --build build ${jobsFlag}`,
      check: 'ctest --test-dir build',
    };
  }
  if (hasFile('meson.build')) {
    const configureCommand = hasFile('build/build.ninja') ? '' : 'meson setup --buildtype=release build && ';
    return { name: 'Meson', build: `${configureCommand}meson compile -C build`, check: 'meson test -C build' };
  }
  if (!hasFile('configure', 'configure.ac')) return null;
  const bootstrapCommand = hasFile('configure') ? '' : 'autoreconf -fi && ';
  return { name: 'Autotools', build: `${bootstrapCommand}./configure && ${makeCommand}`, check: 'make check' };
}
