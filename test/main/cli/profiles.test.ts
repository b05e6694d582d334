import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { runCli } from '../../support/cli.ts';
import { runProgram } from '../../support/llvm.ts';
import { getEntryCounts, createProgramDirectory } from '../../support/programs.ts';

const MAIN = join(ROOT, 'src/main/cli/main.ts');

it('records, optimizes and measures a C file', () => {
  const { path, read, run } = createProgramDirectory();
  expect(runCli('record', path('counts.c'), '-o', path('no/run.ll'))).toMatchObject({ status: 1, stdout: '' });
  const recordResult = runCli('record', path('counts.c'), '-o', path('run.ll'), '--link=-lm -ldl', '--', '40');
  expect(recordResult).toMatchObject({ status: 0, stdout: '1830\n', stderr: '' });
  expect(getEntryCounts(read('run.ll')).step).toBe(40);
  expect(runCli('optimize', path('run.ll'), '-o', path('fast.bc')).status).toBe(0);
  const measureResult = runCli('measure', path('run.ll'), path('fast.bc'), '--json', '--max-seconds=0.01', '--', '40');
  expect(JSON.parse(measureResult.stdout)).toMatchObject({ confidence: 0.99, status: 0 });
  const { stderr } = runCli('optimize', path('run.ll'), '-o', path('fast.o'));
  run(/Link it with: (.*)/.exec(stderr)![1]);
  expect(run('./program 40')).toBe('1830\n');
  expect(runCli('measure', path('run.ll'), path('shapes.cpp'))).toMatchObject({ status: 1, stdout: '' });
});

it('ranks a profile without code, and rejects a mismatched profile without --allow-misfit', () => {
  const { path, profile } = createProgramDirectory();
  profile('clang-22 -O2 -fprofile-generate counts.c');
  const profileOnlyResult = runCli('functions', path('run.profraw'), '--json');
  expect(runCli('functions', path('.'), '--json').stdout).toBe(profileOnlyResult.stdout);
  expect([JSON.parse(profileOnlyResult.stdout).at(-1).name, profileOnlyResult.stderr]).toEqual([
    'unused',
    expect.stringContaining('--profile'),
  ]);
  const mismatchArguments = [path('tally/main.c'), '--cflags=-O2 -DLIMIT=9', '--profile', path('run.profraw')];
  expect(runCli('print', ...mismatchArguments)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not match[^]*mismatched: main/),
  });
  expect(runCli('print', ...mismatchArguments, '--allow-misfit')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/warning/),
  });
  expect(runCli('fit', ...mismatchArguments)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/missing +0 +adjust/),
  });
});

it('fails `fit` below --min-match', () => {
  const { path, profile } = createProgramDirectory();
  const defineProgram = (name: string) =>
    `__attribute__((noinline)) void ${name}(void) { asm(""); } int main(void) { ${name}(); for (volatile int i = 0; i < 2; i++); }`;
  writeFileSync(path('app.c'), defineProgram('before'));
  profile('clang-22 -O2 -fprofile-generate app.c');
  writeFileSync(path('app.c'), defineProgram('after'));
  const runProfileMatch = (minimum: string) =>
    runCli('fit', path('app.c'), '--cflags=-O2', '--profile', path('run.profraw'), '--min-match', minimum);
  expect(runProfileMatch('0.75').status).toBe(0);
  expect(runProfileMatch('76%')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/75% .* --min-match of 76%/),
  });
  expect(runProfileMatch('90')).toMatchObject({ status: 2, stderr: expect.stringContaining('from 0 to 1') });
});

it('shows the commands of a compilation database, and runs them only with --run-commands', () => {
  const { path, directory } = createProgramDirectory();
  writeFileSync(path('db.json'), JSON.stringify([{ directory, file: 'counts.c', command: 'cc -O2 -c counts.c' }]));
  const unapprovedResult = runCli('functions', path('db.json'));
  expect(unapprovedResult).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/clang\S* -O2 counts.c[^]*--run-commands/),
  });
  expect(runCli('functions', path('db.json'), '--run-commands').stdout).toContain('thrice');
});

it('optimizes through a pipe with no LLVM, and reports the tools that a profile requires', () => {
  const { path, directory } = createProgramDirectory();
  runCli('record', path('counts.c'), '-o', path('run.ll'), '--save-profile', path('run.profdata'));
  vi.stubEnv('HOTBENCH_LLVM', directory);
  onTestFinished(() => void vi.unstubAllEnvs());
  const pipeResult = runProgram(process.execPath, [MAIN, 'optimize', '-'], readFileSync(path('run.ll')));
  expect(pipeResult).toMatchObject({ status: 0, stdout: expect.stringContaining('@main') });
  const { status, stderr } = runCli('functions', path('run.ll'), '--profile', path('run.profdata'));
  expect([status, stderr]).toEqual([1, expect.stringMatching(/requires llvm-profdata.*Install LLVM/)]);
  expect(runCli('doctor').stdout).toContain('No LLVM 19 to 22 was found');
});

it('works as a step of the parallel make build in the docs', () => {
  const { path, run, read } = createProgramDirectory();
  const makeResult = runProgram('make', ['-j2', '-C', path('tally'), `HOTBENCH=${process.execPath} ${MAIN}`]);
  expect(makeResult).toMatchObject({ status: 0, stderr: '' });
  expect(run('tally/app')).toBe(run('tally/app-instrumented', { LLVM_PROFILE_FILE: 'other.profraw' }));
  expect(getEntryCounts(read('tally/classify.ll')).classify).toBe(1000);
  expect(readFileSync(join(ROOT, 'docs/builds.md'), 'utf8')).toContain(read('tally/Makefile').bytes.toString());
});
