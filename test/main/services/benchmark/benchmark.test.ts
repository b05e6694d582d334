import { expect, it } from 'vitest';
import { compareCandidates, runBenchmark } from '../../../../src/main/services/benchmark/benchmark.ts';

const OPTIONS = { budgetSeconds: 0, minRoundCount: 2 };

function createCandidate(name: string, ...scripts: string[]) {
  return { name, layouts: scripts.map((script) => ({ command: { file: 'sh', args: ['-c', script] } })) };
}

it('prepares each layout before its run, and interleaves the candidates', async () => {
  const preparedLayouts: string[] = [];
  const candidates = ['a', 'b'].map((name) => ({
    name,
    layouts: [0, 1].map((index) => ({
      prepare: () => void preparedLayouts.push(name + index),
      command: { file: 'true' },
    })),
  }));
  const { timed, roundCount } = await runBenchmark(candidates, OPTIONS);
  expect([roundCount, preparedLayouts.join(' ')]).toEqual([2, 'a0 b0 a0 b0 b1 a1']);
  expect(compareCandidates(timed[0], timed[1]).ratio).toBe(timed[1].time.median / timed[0].time.median);
});

it('rejects each candidate that behaves differently in any layout, and times the others', async () => {
  const { timed, rejected } = await runBenchmark(
    [
      createCandidate('baseline', 'echo 1', 'echo 1'),
      createCandidate('status', 'echo 1; exit 3', 'echo 1'),
      createCandidate('stderr', 'echo 1; echo 2 >&2', 'echo 1'),
      createCandidate('stdout', 'echo 1', 'echo 2'),
      createCandidate('same', 'echo 1', 'echo 1'),
    ],
    OPTIONS,
  );
  expect(timed.map(({ name }) => name)).toEqual(['baseline', 'same']);
  expect(rejected).toEqual([
    { name: 'status', mismatch: 'expected exit status 0, got exit status 3' },
    { name: 'stderr', mismatch: 'stderr differs' },
    { name: 'stdout', mismatch: 'stdout differs' },
  ]);
});

it('rejects a baseline whose stdout varies, and accepts one whose stderr varies', async () => {
  const runTwice = (script: string) =>
    runBenchmark([createCandidate('a', script), createCandidate('b', script)], OPTIONS);
  await expect(runTwice('echo $$')).rejects.toThrow(/nondeterministic: stdout differs/);
  expect((await runTwice('echo $$ >&2')).rejected).toEqual([]);
});

it.runIf(process.platform === 'linux')('sums the memory of concurrent processes', async () => {
  // dd holds its buffer while it is blocked on the pipe.
  const holdBuffer = 'dd if=/dev/zero bs=32M count=1 2>/dev/null | { head -c1 >/dev/null; sleep 0.7; }';
  const { timed } = await runBenchmark([createCandidate('a', `${holdBuffer} & ${holdBuffer}; wait`)], OPTIONS);
  expect(timed[0].peakMemoryBytes! / 2 ** 20).toSatisfy((mebibytes: number) => mebibytes > 63 && mebibytes < 80);
});
