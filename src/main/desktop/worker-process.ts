import fs from 'node:fs';
import path from 'node:path';
import { utilityProcess, type UtilityProcess } from 'electron';
import type { Reply } from '../../shared/api/call.ts';
import type { QueueName } from '../../shared/api/queues.ts';
import { assertDefined } from '../core/errors.ts';
import { cleanUpProcess } from '../platform/process-cleanup.ts';
import { CANCELLED } from './reply.ts';
import type { Task, TaskWorker, WorkerConfig } from './scheduler.ts';
import { getCancelMarkerPath, type FromWorker, type ToWorker } from './worker-messages.ts';

/** Time that a call has to reach a cancellation point before its worker is killed. */
const CANCEL_TIMEOUT_MS = 1500;
/** Time that a worker has to close the workspace before it is killed. */
const EXIT_TIMEOUT_MS = 500;

/** A utility process that runs one call at a time. SQLite rolls back a transaction that a kill interrupts. */
export class WorkerProcess implements TaskWorker {
  isAlive = true;
  readonly #process: UtilityProcess;
  readonly #exited: Promise<unknown>;
  #running: { task: Task; resolve(reply: Reply): void } | null = null;
  #killTimer: NodeJS.Timeout | undefined;
  #isCancelIntercepted = false;

  constructor(queue: QueueName, { workspace, llvmDirectory }: WorkerConfig) {
    const entryPath = path.join(import.meta.dirname, 'worker.js');
    const env = llvmDirectory ? { ...process.env, HOTBENCH_LLVM: llvmDirectory } : { ...process.env };
    this.#process = utilityProcess.fork(entryPath, [workspace], { serviceName: `Hotbench ${queue} worker`, env });
    registerExitCleanup(this.#process);
    this.#process.on('message', (message: FromWorker) => {
      if (message.kind === 'progress') this.#running?.task.onProgress(message.progress);
      if (message.kind === 'interception') this.#isCancelIntercepted = message.isIntercepted;
      if (message.kind === 'reply') this.#finishCall(message.reply);
    });
    this.#process.once('exit', (code) => {
      const message = `The worker exited with code ${code}, possibly out of memory. Saved steps are not affected.`;
      const reply: Reply = this.isAlive ? { ok: false, failure: { kind: 'bug', message } } : CANCELLED;
      this.isAlive = false;
      this.#finishCall(reply);
    });
    this.#exited = new Promise((resolve) => this.#process.once('exit', resolve));
  }

  run(task: Task): Promise<Reply> {
    return new Promise((resolve) => {
      this.#running = { task, resolve };
      this.#post({ kind: 'call', name: task.name, input: task.input });
    });
  }

  cancel(): void {
    if (!this.#running || this.#killTimer) return;
    if (this.#isCancelIntercepted) {
      this.#isCancelIntercepted = false;
      return this.#post({ kind: 'interrupt' });
    }
    this.#killTimer = setTimeout(() => void this.stop(), CANCEL_TIMEOUT_MS);
    this.#post({ kind: 'cancel' });
    try {
      if (this.#process.pid) fs.writeFileSync(getCancelMarkerPath(this.#process.pid), '', { flag: 'wx' });
    } catch (error) {
      // `#killTimer` still ends the call.
      console.error(error);
    }
  }

  async stop(): Promise<void> {
    if (this.isAlive) this.#post({ kind: 'exit' });
    this.isAlive = false;
    const kill = (): boolean => this.#process.kill();
    const timer = setTimeout(() => (this.#process.pid ? kill() : this.#process.once('spawn', kill)), EXIT_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  #post(message: ToWorker): void {
    this.#process.postMessage(message);
  }

  #finishCall(reply: Reply): void {
    if (this.#killTimer && this.#process.pid) fs.rmSync(getCancelMarkerPath(this.#process.pid), { force: true });
    clearTimeout(this.#killTimer);
    this.#killTimer = undefined;
    this.#running?.resolve(reply);
    this.#running = null;
  }
}

/** Kills child processes and removes temporary files if `worker` crashes or is killed before it cleans up. */
function registerExitCleanup(worker: UtilityProcess): void {
  const childPids = new Set<number>();
  worker.on('message', (message: FromWorker) => {
    if (message.kind === 'childStarted') childPids.add(message.pid);
    if (message.kind === 'childEnded') childPids.delete(message.pid);
  });
  worker.once('spawn', () => {
    const pid = assertDefined(worker.pid, 'process ID');
    worker.once('exit', () => cleanUpProcess(pid, childPids));
  });
}
