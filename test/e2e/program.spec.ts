import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { runProgram } from '../support/llvm.ts';
import { expect, test } from './app.ts';

test('compiles a C file, records a profile, optimizes and measures', async ({ app }) => {
  const source = join(app.directory, 'two-moods.c');
  copyFileSync(join(ROOT, 'test/fixtures/two-moods.c'), source);
  await app.open(source);
  await app.getButton('Compile').click();
  await expect(app.page.getByText('No profile: counts are unknown')).toBeVisible();

  await app.getButton('Record').click();
  await app.getDialog().getByLabel('Arguments').fill('0');
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await expect(app.getDialog().getByText('The profile is stored')).toBeVisible();
  const output = await app.getDialog().getByRole('log').innerText();
  expect(output).toMatch(/^value \d+\n$/);
  await app.getButton('Close').click();
  await expect(app.page.getByRole('option', { name: 'halve' })).toContainText('cold');
  await app.selectFunction('step');
  await expect(app.page.getByText('200,000 calls')).toBeVisible();

  await app.runPass('chain', 'module');
  await app.getButton('Measure').click();
  await expect(app.getDialog().getByLabel('Arguments')).toHaveValue('0');
  await app.getDialog().getByLabel('Time limit').fill('1');
  await app.getDialog().getByRole('button', { name: 'Measure' }).click();
  await expect(app.getDialog().getByLabel('Result')).toContainText('confidence interval');
  const resultHeading = await app.getDialog().getByLabel('Result').getByRole('heading').innerText();
  await app.getButton('Close').click();

  await app.restart();
  await app.showTab('History');
  await expect(app.page.getByRole('button', { name: resultHeading })).toContainText('against step 0');

  const report = join(app.directory, 'report.html');
  await app.stubFileDialogs(report);
  await app.getButton('Report').click();
  await app.getButton('Export…').click();
  await expect(app.page.getByText(report)).toBeVisible();
  expect(readFileSync(report, 'utf8')).toMatch(
    /The result \(step 1\) against the input[^]*Workload:<\/strong> program 0/,
  );
  expect(readFileSync(await app.export('fast.ll'), 'latin1')).toMatch(/call .*@twice\(/);
  expect(readFileSync(await app.export('fast.bc'), 'latin1')).toMatch(/^BC\xc0\xde/);

  await app.stubFileDialogs(join(app.directory, 'fast.o'));
  await app.getButton('More exports').click();
  await app.page.getByRole('menuitem', { name: 'Export Object File' }).click();
  execFileSync('sh', ['-c', await app.getDialog().getByLabel('Link command').innerText()], { cwd: app.directory });
  expect(execFileSync(join(app.directory, 'program'), ['0'], { encoding: 'utf8' })).toBe(output);
});

test('shows the estimate of a step in its diff, and verifies it in the built program', async ({ app }) => {
  const source = join(app.directory, 'tree-sum.c');
  copyFileSync(join(ROOT, 'test/fixtures/tree-sum.c'), source);
  await app.open(source);
  await app.getButton('Compile').click();
  await app.getButton('Record').click();
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await app.getButton('Close').click();
  await app.showTab('Overview');
  await app.getButton('Preview partial-inline on hash_tree').click();
  await expect(app.page.getByRole('region', { name: 'Estimate' })).toContainText(/−[\d.]+[KM]\s+executed instructions/);
  await app.getButton('Apply').click();
  await app.getButton('Verify…').click();
  await app.getDialog().getByRole('button', { name: 'Measure' }).click();
  await expect(app.getDialog().getByLabel('Result')).toContainText(
    /−\S+ estimated for the profiled run, −\S+ measured/,
    { timeout: 60_000 },
  );
});

const ECHO = String.raw`#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
  char line[99], directory[999];
  printf("%s|%s|%s|%s", argv[1], getenv("MOOD"), getcwd(directory, 999), fgets(line, 99, stdin));
  fflush(stdout);
  if (argc < 3) return 3;
  // A child that would outlive its parent.
  if (fork() == 0) fprintf(stderr, "child %d\n", getpid());
  for (;;) pause();
}`;

test('runs a program with its run configuration, streams its output, and keeps its profile on Stop', async ({
  app,
}) => {
  const [source, input, directory] = ['echo.c', 'input.txt', 'a directory'].map((name) => join(app.directory, name));
  writeFileSync(source, ECHO);
  writeFileSync(input, '<b>input</b>\n');
  mkdirSync(directory);
  await app.open(source);
  await app.getButton('Compile').click();
  await app.getButton('Record').click();
  await app.page.getByLabel('Arguments').fill(`'$HOME; b' forever`);
  await app.page.getByLabel('Environment').fill('MOOD=calm');
  await app.stubFileDialogs(input);
  await app.getButton('Choose: Standard input').click();
  await expect(app.getButton('Clear: Standard input')).toBeVisible();
  await app.stubFileDialogs(directory);
  await app.getButton('Choose: Directory').click();
  await expect(app.getButton('Clear: Directory')).toBeVisible();
  await app.getDialog().getByRole('button', { name: 'Record' }).click();

  const log = app.page.getByRole('log');
  await expect(log).toContainText(`$HOME; b|calm|${directory}|<b>input</b>`);
  await expect(log).toContainText(/child \d+/);
  const child = /child (\d+)/.exec(await log.innerText())![1];
  const isRunning = () => /^[^Z]/.test(runProgram('ps', ['-o', 'stat=', '-p', child]).stdout);
  expect(isRunning()).toBe(true);
  await app.getButton('Stop').click();
  await expect(app.getDialog()).toContainText('The profile is stored');
  await expect.poll(isRunning).toBe(false);

  await app.restart();
  await app.getButton('Record').click();
  await app.page.getByLabel('Arguments').fill('once');
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await expect(app.page.getByRole('log')).toContainText(`once|calm|${directory}|<b>input</b>`);
  await expect(app.getDialog()).toContainText(/The profile is stored[^]*status 3/);
});
