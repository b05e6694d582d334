import { Piscina } from 'piscina';
import type { TestCase, Report } from './report.ts';

/** Resource limits per test case. */
export interface Limits {
  /** CPU time rather than wall-clock time, so that machine load cannot cause a failure. */
  seconds: number;
  megabytes: number;
}

const POLL_INTERVAL_MS = 100;
/** Detects a blocked test case, which consumes no CPU time. */
const WALL_TIMEOUT_SECONDS = 600;
/** The RSS limit as a multiple of the heap limit, which excludes buffers, SQLite and the Node runtime. */
const RSS_LIMIT_FACTOR = 2;

/** Runs batches of seeds in a worker thread, and terminates it when a test case exceeds `limits`, even in a regex. */
export class WatchedThread {
  readonly #pool: Piscina;
  readonly #limits: Limits;
  readonly #threadCount: number;
  #running: { testCase: TestCase; cpuStartSeconds: number; wallStartSeconds: number } | null = null;

  /** Attributes an equal fraction of the process's CPU time and RSS to each of `threadCount` threads. */
  constructor(worker: URL, limits: Limits, threadCount: number) {
    const resourceLimits = { maxOldGenerationSizeMb: limits.megabytes };
    this.#pool = new Piscina({ filename: worker.href, minThreads: 1, maxThreads: 1, resourceLimits });
    this.#limits = limits;
    this.#threadCount = threadCount;
    this.#pool.on('message', ({ testCase }: { testCase: TestCase | null }) => {
      this.#running = testCase && {
        testCase,
        cpuStartSeconds: this.#getCpuSeconds(),
        wallStartSeconds: process.uptime(),
      };
    });
  }

  async testSeeds(seeds: number[], shared?: object): Promise<Report> {
    const abortController = new AbortController();
    const pollTimer = setInterval(() => {
      const violation = this.#findLimitViolation();
      if (violation) abortController.abort(violation);
    }, POLL_INTERVAL_MS);
    try {
      return await this.#pool
        .run({ ...shared, seeds }, { signal: abortController.signal })
        .finally(() => clearInterval(pollTimer));
    } catch (error) {
      if (!this.#running) throw error;
      const failure = { ...this.#running.testCase, message: String(abortController.signal.reason ?? error) };
      this.#running = null;
      const remainingSeeds = seeds.filter((seed) => seed !== failure.seed);
      const { events, failures } = await this.testSeeds(remainingSeeds, shared);
      return { events, failures: [failure, ...failures] };
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  #findLimitViolation(): string | null {
    if (!this.#running) return null;
    const { seconds, megabytes } = this.#limits;
    if (this.#getCpuSeconds() - this.#running.cpuStartSeconds > seconds)
      return `Exceeded the CPU time limit of ${seconds} s`;
    if (process.uptime() - this.#running.wallStartSeconds > WALL_TIMEOUT_SECONDS)
      return `Timed out after ${WALL_TIMEOUT_SECONDS} s`;
    const rssMiB = process.memoryUsage.rss() / 2 ** 20 / this.#threadCount;
    return rssMiB > RSS_LIMIT_FACTOR * megabytes ? `Exceeded the memory limit: RSS is ${Math.round(rssMiB)} MiB` : null;
  }

  #getCpuSeconds(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6 / this.#threadCount;
  }
}
