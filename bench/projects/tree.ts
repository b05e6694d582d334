import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isOnPath } from '../../scripts/lib/commands.js';
import { NEWEST_LLVM } from '../../scripts/lib/llvm.ts';
import { BUILT_CLI } from '../../scripts/lib/paths.js';
import { ensureSystem } from '../../scripts/setup/system.ts';
import type { BuildJson } from '../../src/main/cli/serializers/build.ts';
import { writeInputs } from './inputs.ts';
import type { BenchmarkProject } from './manifest.ts';
import { ensureSource } from './sources.ts';

/** Debian packages by a command that each provides. */
const PACKAGES = {
  [`lld-${NEWEST_LLVM}`]: `lld-${NEWEST_LLVM}`,
  cmake: 'cmake',
  ninja: 'ninja-build',
  autoreconf: 'autoconf',
  automake: 'automake',
  libtoolize: 'libtool',
  'dpkg-source': 'dpkg-dev',
};

export interface TimedOutput {
  seconds: number;
  stdout: string;
}

/** Installs the build tools, writes both workloads, and returns the variables that select the training one. */
export function prepareProjects(directory: string): Record<string, string> {
  ensureSystem(
    Object.entries(PACKAGES).map(([name, apt]) => ({ name, isSatisfied: () => isOnPath(name), apt: [apt] })),
  );
  for (const workload of ['train', 'test'] as const) writeInputs(path.join(directory, workload), workload);
  return { INPUTS: path.join(directory, 'train'), WORKLOADS: import.meta.dirname, LC_ALL: 'C' };
}

/** A working copy of a project. */
export class ProjectTree {
  readonly project: BenchmarkProject;
  readonly directory: string;
  readonly environment: Record<string, string>;

  constructor(project: BenchmarkProject, directory: string, environment: Record<string, string>) {
    this.project = project;
    this.directory = directory;
    this.environment = environment;
  }

  /** The workload on the test inputs. */
  get testCommand(): string {
    return `INPUTS="$INPUTS/../test"; ${this.project.run}`;
  }

  reset(): void {
    fs.rmSync(this.directory, { recursive: true, force: true });
    const options = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
    fs.cpSync(ensureSource(this.project), this.directory, options);
  }

  runShell(command: string, overrides = {}): TimedOutput {
    return this.#run(['sh', '-c', command], overrides);
  }

  runHotbench(...args: string[]): { seconds: number; result: BuildJson } {
    const { build, run } = this.project;
    const { seconds, stdout } = this.#run([
      process.execPath,
      BUILT_CLI,
      'build',
      '--build',
      build,
      '--train',
      run,
      '--json',
      ...args,
    ]);
    return { seconds, result: JSON.parse(stdout) };
  }

  /** Builds with PGO and LTO as a user would, in two clean builds. Returns the seconds that this takes. */
  buildManually(extraFlags = ''): number {
    const profile = `${this.directory}.profdata`;
    const train = `(${this.project.run}) && llvm-profdata-${NEWEST_LLVM} merge *.profraw -o '${profile}'`;
    return (
      this.buildWithFlags('-fprofile-generate') +
      this.runShell(train, { LLVM_PROFILE_FILE: path.join(this.directory, '%m.profraw') }).seconds +
      this.buildWithFlags(`'-fprofile-use=${profile}' -flto ${extraFlags}`)
    );
  }

  buildWithFlags(flags: string): number {
    this.reset();
    const overrides = { PATH: writeWrappers(`${this.directory}.bin`, flags), LLVM_PROFILE_FILE: '/dev/null' };
    return this.runShell(this.project.build, overrides).seconds;
  }

  #run([file, ...args]: string[], overrides = {}): TimedOutput {
    const startTimeMs = performance.now();
    const env = { ...process.env, ...this.environment, ...overrides };
    const stdout = execFileSync(file, args, {
      cwd: this.directory,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 1 << 28,
    });
    return { seconds: (performance.now() - startTimeMs) / 1000, stdout };
  }
}

/** Returns a PATH on which the usual tool names run LLVM's tools, the compilers with `flags` and without `-s`. */
function writeWrappers(directory: string, flags: string): string {
  const keepSymbols = 'for word; do shift; [ "$word" = -s ] || set -- "$@" "$word"; done';
  const compilerFlags = `"$@" -fuse-ld=lld -Qunused-arguments -w ${flags}`;
  const scripts = {
    'cc gcc clang': `${keepSymbols}\nexec clang-${NEWEST_LLVM} ${compilerFlags}`,
    'c++ g++ clang++': `${keepSymbols}\nexec clang++-${NEWEST_LLVM} ${compilerFlags} -fpermissive`,
    ...Object.fromEntries(
      ['ar', 'ranlib', 'nm'].map((tool) => [`${tool} llvm-${tool}`, `exec llvm-${tool}-${NEWEST_LLVM} "$@"`]),
    ),
  };
  fs.mkdirSync(directory, { recursive: true });
  for (const [names, script] of Object.entries(scripts)) {
    for (const name of names.split(' '))
      fs.writeFileSync(path.join(directory, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return [directory, process.env.PATH].join(path.delimiter);
}
