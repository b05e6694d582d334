import { parentPort } from 'node:worker_threads';

export interface TestCase {
  seed: number;
  /** The contents to save on failure, keyed by file name. */
  files: Record<string, string | Uint8Array>;
}

export interface Failure extends TestCase {
  message: string;
}

export interface Report {
  /** One event name per occurrence. The campaign prints the count of each name. */
  events: string[];
  failures: Failure[];
}

/** Runs `operation` under the campaign's limits. If it throws, adds a failure to `report` and returns null. */
export async function runTestCase<T>(
  testCase: TestCase,
  report: Report,
  operation: () => T | Promise<T>,
): Promise<T | null> {
  parentPort?.postMessage({ testCase });
  try {
    return await operation();
  } catch (error) {
    report.failures.push({ ...testCase, message: String((error as Error).stack) });
    return null;
  } finally {
    parentPort?.postMessage({ testCase: null });
  }
}
