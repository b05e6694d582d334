import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';
import { canRecord, compileProgram, formatPerfScript, runTool } from '../../support/time.ts';

function getSelfCosts(...args: string[]): Record<string, number> {
  const costs: { name: string; self: number }[] = JSON.parse(runCli('functions', ...args, '--json').stdout);
  return Object.fromEntries(costs.map(({ name, self }) => [name, self]));
}

it.skipIf(!canRecord)('agrees with perf report, and finds symbols by build ID', () => {
  const directory = createTestDirectory();
  const [binary, copy, recording] = ['app', 'copy', 'perf.data'].map((name) => join(directory, name));
  copyFileSync(compileProgram(binary), copy);
  runTool('perf', 'record', '-N', '-e', 'cpu-clock:u', '-g', '-o', recording, binary, '15000000');
  const report = runTool(
    'perf',
    'report',
    '-i',
    recording,
    '--stdio',
    '--no-children',
    '-g',
    'none',
    '-F',
    'period,sym',
  );
  const getPeriod = (name: string) => Number(new RegExp(`(\\d+) +\\[\\.\\] ${name}\\b`).exec(report)![1]);
  const expectedCosts = { heavy: getPeriod('heavy'), light: getPeriod('light') };
  expect(getSelfCosts(recording)).toMatchObject(expectedCosts);

  compileProgram(binary, '-O2');
  expect(runCli('stacks', recording).stderr).toContain('app is from another build');
  expect(getSelfCosts(recording, '--binary', copy)).toMatchObject(expectedCosts);
  rmSync(binary);
  expect(runCli('stacks', recording).stderr).toContain('app is missing');
  runTool('strip', copy, '-o', binary);
  expect(runCli('stacks', recording).stderr).toContain('app is stripped');

  const buildId = /^(\w+) .*app$/m.exec(runTool('perf', 'buildid-list', '-i', recording))![1];
  const debugDirectory = join(directory, '.hotbench/debug/.build-id', buildId.slice(0, 2));
  mkdirSync(debugDirectory, { recursive: true });
  copyFileSync(copy, join(debugDirectory, `${buildId.slice(2)}.debug`));
  const previousDirectory = process.cwd();
  process.chdir(directory);
  try {
    expect(runCli('stacks', recording).stdout).toContain('main;heavy;step ');
  } finally {
    process.chdir(previousDirectory);
  }
});

it.skipIf(process.platform !== 'linux')('agrees with callgrind_annotate', () => {
  const binary = compileProgram(join(createTestDirectory(), 'app'));
  runTool('valgrind', '--tool=callgrind', '--dump-instr=yes', `--callgrind-out-file=${binary}.out`, binary, '1000');
  const report = runTool('callgrind_annotate', '--threshold=100', '--auto=no', '--show-percs=no', `${binary}.out`);
  const expectedCosts: Record<string, number> = {};
  for (const [, cost, name] of report.matchAll(/^ *([\d,]+) +[^:\n]*:(.*?)(?: \[[/?].*\])?$/gm)) {
    expectedCosts[name] = (expectedCosts[name] ?? 0) + Number(cost.replaceAll(',', ''));
  }
  expect(expectedCosts.heavy).toBeGreaterThan(3000);
  expect(getSelfCosts(`${binary}.out`)).toEqual(expectedCosts);
});

it('draws a differential flame graph in which frame names stay text', () => {
  const directory = createTestDirectory();
  const [before, after] = ['before', 'after'].map((name) => join(directory, name));
  const name = '</title><script>alert("\x1b")</script>';
  writeFileSync(before, `main;${name} 1\nmain;_Z4betav 3\n`);
  writeFileSync(after, `main;${name} 3\nmain;_Z4betav 1\n`);
  const { stdout } = runCli('flamegraph', after, '--diff', before);
  expect(new Set(stdout.match(/(?<=<)\w+/g))).toEqual(new Set(['svg', 'title', 'rect', 'text', 'g']));
  expect(stdout).not.toContain('\x1b');
  expect(stdout).toMatch(
    /3 samples, 75.00%; baseline 1 samples, 25.00%.*x="10.00".*width="885.00".*rgb\(255,110,110\)/,
  );
  expect(stdout).toMatch(/beta\(\) \(1 samples.*x="895.00".*width="295.00".*rgb\(110,171,255\)/);
});

it('stores, lists, merges, compares and breaks down time profiles', () => {
  const directory = createTestDirectory();
  const workspace = ['--workspace', join(directory, 'test.hotbench')];
  const files = [1e6, 4e6].map((weight) => {
    const file = join(directory, `${weight}.txt`);
    writeFileSync(
      file,
      formatPerfScript([
        [3e6, ['main@/src/app']],
        [weight, ['main@/src/app', 'malloc@/lib/libc.so.6']],
      ]),
    );
    return file;
  });
  expect(runCli('import', ...files, ...workspace).stdout).toBe(
    'run t1: 1000000.txt | 4 ms\nrun t2: 4000000.txt | 7 ms\n',
  );
  files.forEach((file) => rmSync(file));
  expect(runCli('runs', 'merge', 't1', 't2', '--name', 'both', ...workspace).stdout).toBe('run t3: both | 11 ms\n');
  expect(JSON.parse(runCli('breakdown', 'both', '--json', ...workspace).stdout)).toEqual({
    ...{
      event: 'cpu-clock',
      unit: 'nanoseconds',
      total: 11e6,
      own: 6e6,
      allocator: 5e6,
      libraries: 0,
      kernel: 0,
      pageFaults: 0,
    },
    functions: [
      { name: 'main', library: 'app', category: 'own', self: 6e6 },
      { name: 'malloc', library: 'libc.so.6', category: 'allocator', self: 5e6 },
    ],
    callSites: [{ category: 'allocator', caller: 'main', callee: 'malloc', file: null, line: null, total: 5e6 }],
    limitations: ['There are few samples, so the fractions are rough.'],
  });
  const { runs, functions } = JSON.parse(runCli('compare', 't1', 't2', '--json', ...workspace).stdout);
  expect(functions[0]).toEqual({ name: 'malloc', self: [1e6, 4e6], total: [1e6, 4e6] });
  expect(runs[1]).toMatchObject({ id: 't2', events: [{ name: 'cpu-clock', unit: 'nanoseconds', total: 7e6 }] });
});
