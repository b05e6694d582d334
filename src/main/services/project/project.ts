import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { join } from 'shlex';
import type { Trial } from '../../../shared/search.ts';
import type { BuildTool, OptionalBuildTool } from '../../../shared/toolchain.ts';
import { InputError } from '../../core/errors.ts';
import { ContentCache } from '../../platform/content-cache.ts';
import { formatExitStatus, runTool } from '../../platform/process.ts';
import { runShellCommand } from '../../platform/shell-command.ts';
import type { BuildToolchain } from '../../toolchain/build-toolchain.ts';
import { formatResponseFile } from '../../toolchain/command-line/response-files.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';
import { runBlocking, type TaskContext } from '../task-context.ts';
import { listStateEntries, loadState, saveState, type ProjectState } from './state.ts';

export const STATE_DIRECTORY_NAME = '.hotbench';

/** Longer argument lists are passed in a response file. */
const MAX_ARGUMENT_CHARACTERS = 100_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A source tree with its cache and tools, for the duration of one build. */
export class Project {
  readonly directory: string;
  readonly stateDirectory: string;
  readonly cache: ContentCache;
  readonly state: ProjectState;
  readonly toolchain: Toolchain;
  readonly llvm: BuildToolchain;
  readonly warnings: string[] = [];
  readonly stageSeconds: Record<string, number> = {};
  readonly #context: TaskContext;
  readonly #limitConcurrency = pLimit(os.availableParallelism());
  readonly #runningTools = new Set<Promise<unknown>>();
  readonly #toolAborter = new AbortController();
  #deadlineSignal: AbortSignal | undefined;

  constructor(directory: string, toolchain: Toolchain, llvm: BuildToolchain, context: TaskContext) {
    this.directory = directory;
    this.stateDirectory = path.join(directory, STATE_DIRECTORY_NAME);
    this.cache = new ContentCache(path.join(this.stateDirectory, 'cache'));
    this.state = loadState(this.stateDirectory, this.cache, llvm.version);
    this.toolchain = toolchain;
    this.llvm = llvm;
    this.#context = context;
    fs.writeFileSync(path.join(this.stateDirectory, '.gitignore'), '*\n');
  }

  get signal(): AbortSignal {
    return AbortSignal.any(
      [this.#toolAborter.signal, this.#context.signal, this.#deadlineSignal].filter((signal) => signal !== undefined),
    );
  }

  reportProgress(label: string, fraction: number | null = null): void {
    this.#context.progress?.({ label, fraction });
  }

  runBlocking<T>(action: () => T): Promise<T> {
    return runBlocking(this.#context, action);
  }

  reportTrials(trials: readonly Trial[], fraction: number): void {
    this.#context.progress?.({ label: 'Searching', fraction, trials: structuredClone([...trials]) });
  }

  /** Runs `task`. At `deadlineMs`, kills the processes that it started, and returns. */
  async runUntil(deadlineMs: number, task: () => Promise<void>): Promise<void> {
    const signal = AbortSignal.timeout(Math.min(Math.ceil(Math.max(deadlineMs - performance.now(), 0)), MAX_TIMER_MS));
    this.#deadlineSignal = signal;
    try {
      await task();
    } catch (error) {
      if (!signal.aborted) throw error;
      while (this.#runningTools.size > 0) await Promise.allSettled(this.#runningTools).then(() => setImmediate());
    } finally {
      this.#deadlineSignal = undefined;
    }
    this.signal.throwIfAborted();
  }

  async timeStage<T>(name: string, runStage: () => Promise<T>): Promise<T> {
    const startTimeMs = performance.now();
    const result = await runStage();
    this.stageSeconds[name] = (this.stageSeconds[name] ?? 0) + (performance.now() - startTimeMs) / 1000;
    this.signal.throwIfAborted();
    return result;
  }

  /** Awaits `tasks`, and reports the fraction that has finished under `label`. */
  trackProgress<T>(label: string, tasks: Promise<T>[]): Promise<T[]> {
    let finishedCount = 0;
    this.reportProgress(label, 0);
    return Promise.all(
      tasks.map((task) => task.finally(() => this.reportProgress(label, ++finishedCount / tasks.length))),
    );
  }

  /** Runs one of the user's commands, and streams its output. `name` is `build`, `training` or `check`. */
  async runCommand(name: string, command: string, environment?: Record<string, string>): Promise<void> {
    const label = `Running the ${name} command`;
    const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
    this.reportProgress(label);
    const { status } = await runShellCommand(command, {
      directory: this.directory,
      environment,
      signal: this.signal,
      onOutput: ({ stream, bytes }) =>
        this.#context.progress?.({ label, fraction: null, output: decoders[stream].decode(bytes, { stream: true }) }),
    });
    if (status === 0) return;
    throw new InputError({
      cause: `the ${name} command failed with ${formatExitStatus(status)}`,
      hint: `Its output has the cause. The command was: ${command}`,
    });
  }

  /** Runs `tool` as soon as a core is free, and returns its standard output. `purpose` completes "cannot ...". */
  runTool(
    tool: BuildTool | OptionalBuildTool,
    args: readonly string[],
    purpose: string,
    directory = this.directory,
  ): Promise<Buffer> {
    const file = this.llvm.tools[tool];
    if (file === undefined) {
      const hint = `Install it: Debian's is in bolt-${this.llvm.major} and libbolt-${this.llvm.major}-dev.`;
      return Promise.reject(new InputError({ cause: `cannot ${purpose} without ${tool}`, hint }));
    }
    const commandLine = join([file, ...args]);
    const finalArgs =
      commandLine.length > MAX_ARGUMENT_CHARACTERS
        ? [`@${this.toolchain.writeTempFile('arguments', Buffer.from(formatResponseFile(args)))}`]
        : args;
    const failure = { cause: `cannot ${purpose}`, hint: `The command was: ${commandLine.slice(0, 2000)}` };
    const result = this.#limitConcurrency(() =>
      runTool(file, finalArgs, failure, {
        directory: fs.existsSync(directory) ? directory : this.directory,
        signal: this.signal,
      }),
    );
    this.#runningTools.add(result);
    return result.then(({ stdout }) => stdout).finally(() => this.#runningTools.delete(result));
  }

  removeUnusedCacheEntries(): void {
    for (const entry of listStateEntries(this.state)) this.cache.getPath(entry);
    this.cache.removeUnusedEntries();
  }

  /** Kills the tools that still run, and saves `state`. */
  async close(): Promise<void> {
    this.#toolAborter.abort();
    await Promise.allSettled(this.#runningTools);
    saveState(this.stateDirectory, this.state);
  }
}
