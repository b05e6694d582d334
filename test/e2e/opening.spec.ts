import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { getLlvmToolName } from '../support/llvm.ts';
import { expect, test, type App } from './app.ts';

const SOURCE = readFileSync(join(ROOT, 'test/fixtures/two-moods.c'), 'utf8');

function writeTestFile(app: App, name: string, text: string) {
  writeFileSync(join(app.directory, name), text);
  return join(app.directory, name);
}

/** Builds `source` in the test directory with `-fprofile-generate` and runs it. Returns the raw profile's path. */
function recordRawProfile(app: App, source: string) {
  const rawProfilePath = join(app.directory, 'train.profraw');
  execFileSync(getLlvmToolName('clang'), ['-O2', '-fprofile-generate', source, '-o', 'counting'], {
    cwd: app.directory,
  });
  execFileSync(join(app.directory, 'counting'), { env: { LLVM_PROFILE_FILE: rawProfilePath } });
  return rawProfilePath;
}

test('shows the commands of a compilation database, and runs them only when allowed', async ({ app }) => {
  writeTestFile(app, 'moods.c', SOURCE);
  writeTestFile(app, 'spare.c', 'int spare(int x) { return x * FACTOR; }\n');
  const trace = join(app.directory, 'trace.json');
  const entries = [
    { directory: app.directory, file: 'moods.c', command: `cc -O2 -ftime-trace=${trace} -c moods.c -o moods.o` },
    { directory: app.directory, file: 'spare.c', command: 'cc -O2 -DFACTOR=3 -c spare.c -o spare.o' },
  ];
  const database = writeTestFile(app, 'compile_commands.json', JSON.stringify(entries));

  await app.open(database);
  await expect(app.page.getByRole('region', { name: 'Commands' })).toContainText('-O2 -DFACTOR=3 spare.c');
  await app.page.keyboard.press('Enter');
  await expect(app.getDialog()).toBeHidden();
  await app.waitUntilIdle();
  expect(await app.call('listModules', {})).toEqual([]);

  await app.open(database);
  await app.getButton('Run 2 commands').click();
  await expect(app.page.getByLabel('Functions by weight')).toContainText(/spare/);
  await expect(app.page.getByLabel('Functions by weight')).toContainText(/halve/);
  // An output that a copied build command names is never written.
  expect(existsSync(trace)).toBe(false);
});

test('prompts for the target of a compilation database with two programs', async ({ app }) => {
  const entries = ['client', 'server'].map((name) => {
    writeTestFile(app, `${name}.c`, `int run_${name}(void) { return 0; } int main(void) { return run_${name}(); }`);
    return { directory: app.directory, file: `${name}.c`, command: `cc -O2 -c ${name}.c` };
  });
  await app.open(writeTestFile(app, 'compile_commands.json', JSON.stringify(entries)));
  await app.getButton('Run 2 commands').click();
  await app.page.getByLabel('Target', { exact: true }).selectOption('server.c');
  await app.getDialog().getByRole('button', { name: 'Import' }).click();
  await expect(app.page.getByLabel('Functions by weight')).toContainText('run_server');
  await expect(app.page.getByLabel('Functions by weight')).not.toContainText('run_client');
});

test('ranks a profile opened without code, accepts its source, and replays the steps on a new build', async ({
  app,
}) => {
  const source = writeTestFile(app, 'moods.c', SOURCE);
  await app.open(recordRawProfile(app, 'moods.c'));
  await expect(app.getDialog().getByRole('row', { name: 'twice' })).toHaveText(/^twice[\d.]+%$/);
  await app.stubFileDialogs(source);
  await app.getButton('Choose the code…').click();
  await app.page.getByLabel('Compiler flags').fill('-include absent.h');
  await app.getButton('Compile').click();
  await expect(app.getDialog().getByRole('alert')).toContainText("'absent.h' file not found");
  await app.page.getByLabel('Compiler flags').clear();
  await app.getButton('Compile').click();
  await expect(app.page.getByRole('option', { name: 'halve' })).toContainText('cold');
  await app.runPass('chain', 'module');

  writeTestFile(app, 'moods.c', SOURCE.replace('x / 2', 'x / 4'));
  await app.open(source);
  await app.getButton('Compile').click();
  await expect(app.getDialog().getByRole('row', { name: 'train' })).toContainText('100');
  await app.getButton('Replay 1 step').click();
  await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
  await app.waitUntilIdle();
  const exportedText = readFileSync(await app.export('new.ll'), 'utf8');
  expect(exportedText).toMatch(/lshr i32 %\w+, 2/);
  expect(exportedText).toMatch(/call .*@twice\(/);
});

test('opens bitcode, and applies a mismatched profile only after confirmation', async ({ app }) => {
  writeTestFile(app, 'moods.c', SOURCE);
  const rawProfilePath = recordRawProfile(app, 'moods.c');
  writeTestFile(app, 'other.c', 'int main(int count) { while (count % 7) count = count * 3 + 1; return count; }\n');
  const flags = ['-w', '-O2', '-Xclang', '-disable-llvm-passes', '-emit-llvm', '-c', 'other.c'];
  execFileSync(getLlvmToolName('clang'), flags, { cwd: app.directory });
  await app.open(join(app.directory, 'other.bc'));
  const noProfile = app.page.getByText('No profile: counts are unknown');
  await expect(noProfile).toBeVisible();

  await app.open(rawProfilePath);
  await expect(app.getDialog()).toContainText('The profile “train” does not match the code');
  await expect(app.getDialog().getByRole('row', { name: 'main' })).toContainText('mismatched');
  await app.getButton('Cancel').click();
  await expect(noProfile).toBeVisible();

  await app.open(rawProfilePath);
  await app.getButton('Apply anyway').click();
  await expect(noProfile).toBeHidden();
});
