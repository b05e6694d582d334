import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { INJECTED_BUGS } from '../../scripts/fuzz/programs/injected-bugs.ts';
import { WatchedThread } from '../../scripts/fuzz/watched-thread.ts';
import { ROOT } from '../../scripts/lib/paths.js';
import { runProgram } from '../../scripts/lib/llvm.ts';
import { createTestDirectory } from '../support/temporary.ts';

function runFuzzer(script: string, ...args: string[]) {
  return runProgram(process.execPath, [join(ROOT, 'scripts/fuzz', script), '--output', createTestDirectory(), ...args]);
}

describe('fuzzer smoke tests', { timeout: 300_000 }, () => {
  it('random programs keep their output, and every pass applies', () => {
    const { status, stdout, stderr } = runFuzzer('programs/main.ts', '--seed=101', '--count=100');
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toContain(' 1  csmith');
  });

  it.each([
    ['extractor', 'regions extracted'],
    ['pruning', 'functions that bailed out'],
  ])('csmith programs keep their checksums under the %s stress test', (transformation, expectedEvent) => {
    const { status, stdout, stderr } = runFuzzer('stress/main.ts', transformation, '--count=4');
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toContain(expectedEvent);
  });

  it('mutated files are accepted or rejected with a diagnostic', () => {
    const { status, stdout, stderr } = runFuzzer('inputs/main.ts', '--count=500');
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/LLVM IR: accepted\n.*LLVM IR: rejected/);
  });
});

it.each(Object.entries(INJECTED_BUGS))('the source contains the injection site for: %s', (_, { file, original }) => {
  expect(readFileSync(join(ROOT, 'src/main/formats/llvm', file), 'utf8')).toContain(original);
});

it('reports the seed that hangs, and continues with the remaining seeds', async () => {
  const worker = new URL('../fixtures/hanging-worker.ts', import.meta.url);
  const thread = new WatchedThread(worker, { seconds: 1, megabytes: 1024 }, 1);
  const report = await thread.testSeeds([1, 2, 3]).finally(() => thread.close());
  expect(report).toMatchObject({
    events: ['1', '3'],
    failures: [{ seed: 2, message: expect.stringContaining('CPU time limit') }],
  });
});
