import type { Progress, Reply } from '../../shared/api/call.ts';
import { getQueueName, type QueueName } from '../../shared/api/queues.ts';
import { CANCELLED } from './reply.ts';
import type { WorkerCall } from './worker-messages.ts';

/** Configuration that is fixed for the lifetime of a worker. */
export interface WorkerConfig {
  workspace: string;
  llvmDirectory: string | null;
}

export interface Task extends WorkerCall {
  id: string;
  onProgress(progress: Progress): void;
}

export interface TaskWorker {
  readonly isAlive: boolean;
  run(task: Task): Promise<Reply>;
  /** Requests cancellation of the running task. The worker exits only if the task does not respond. */
  cancel(): void;
  stop(): Promise<void>;
}

type WorkerFactory = (queue: QueueName, config: WorkerConfig) => TaskWorker;

interface Queue {
  name: QueueName;
  /** Started on demand, and again after it exits. */
  worker: TaskWorker | null;
  /** The first entry is running. */
  entries: { task: Task; resolve(reply: Reply): void }[];
}

/** Assigns workbench calls to workers, so that a long task delays no query and is cancelled independently. */
export class Scheduler {
  readonly #startWorker: WorkerFactory;
  #config: WorkerConfig;
  #queues: Queue[] = [];

  constructor(config: WorkerConfig, startWorker: WorkerFactory) {
    this.#config = config;
    this.#startWorker = startWorker;
  }

  get config(): Readonly<WorkerConfig> {
    return this.#config;
  }

  run(task: Task): Promise<Reply> {
    const queue = this.#selectQueue(getQueueName(task.name, task.input));
    return new Promise((resolve) => {
      if (queue.entries.push({ task, resolve }) === 1) void this.#drainQueue(queue);
    });
  }

  /** A task that completes before it observes the cancellation still returns its result. */
  cancel(id: string): void {
    for (const { entries, worker } of this.#queues) {
      const index = entries.findIndex(({ task }) => task.id === id);
      if (index === 0) worker?.cancel();
      if (index > 0) entries.splice(index, 1)[0].resolve(CANCELLED);
    }
  }

  /** Cancels all tasks. Later tasks go to new workers that have `changes` applied. */
  async restartWith(changes: Partial<WorkerConfig>): Promise<void> {
    this.#config = { ...this.#config, ...changes };
    await this.stop();
  }

  /** Cancels all tasks and waits until every worker has exited. */
  async stop(): Promise<void> {
    const queues = this.#queues.splice(0);
    for (const { resolve } of queues.flatMap(({ entries }) => entries.splice(1))) resolve(CANCELLED);
    await Promise.all(queues.map(({ worker }) => worker?.stop()));
  }

  #selectQueue(name: QueueName): Queue {
    let queue = this.#queues.find((other) => other.name === name && (name !== 'task' || other.entries.length === 0));
    if (!queue) this.#queues.push((queue = { name, worker: null, entries: [] }));
    return queue;
  }

  async #drainQueue(queue: Queue): Promise<void> {
    while (queue.entries.length > 0) {
      if (!queue.worker?.isAlive) queue.worker = this.#startWorker(queue.name, this.#config);
      const reply = await queue.worker.run(queue.entries[0].task);
      queue.entries.shift()?.resolve(reply);
    }
    // One idle worker is retained for each queue name.
    if (!this.#queues.some((other) => other !== queue && other.name === queue.name && other.entries.length === 0))
      return;
    this.#queues = this.#queues.filter((other) => other !== queue);
    await queue.worker?.stop();
  }
}
