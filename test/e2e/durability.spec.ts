import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { BUILT_CLI, ROOT } from '../../scripts/lib/paths.js';
import { expect, test, type App } from './app.ts';

const getSamplePath = (name: string) => join(ROOT, 'resources/samples', name);
const runHotbench = (...args: string[]) => execFileSync(process.execPath, [BUILT_CLI, ...args], { encoding: 'utf8' });

async function killTaskWorker(app: App) {
  const processes = await app.electron.evaluate(({ app }) => app.getAppMetrics());
  process.kill(processes.find(({ name }) => name === 'Hotbench task worker')!.pid, 'SIGKILL');
}

test('reports a workbench crash, and resumes from the last step', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.runPass('chr', 'module');
  const before = readFileSync(await app.export('before.ll'), 'utf8');
  // Reading a FIFO that has no writer blocks the workbench until the kill.
  const pipe = join(app.directory, 'pipe.ll');
  execFileSync('mkfifo', [pipe]);
  await app.stubFileDialogs(pipe);
  await app.getButton('Open').click();
  await expect(app.page.getByRole('status')).toHaveText('Reading…');
  await killTaskWorker(app);

  await expect(app.page.getByRole('alert')).toContainText('Saved steps are not affected');
  await app.waitUntilIdle();
  expect(readFileSync(await app.export('after.ll'), 'utf8')).toBe(before);
  await app.runPass('chain', 'module');
  await expect(app.page.getByText('Step 2 of 2')).toBeVisible();
});

test('shares a workspace with the command line', async ({ app }) => {
  const workspace = join(app.directory, 'shared.hotbench');
  await app.restart(workspace, getSamplePath('packets.ll'));
  await app.runPass('chr', 'module');
  runHotbench('import', getSamplePath('shop.hhvm.txt'), '--workspace', workspace);

  const writer = new Database(workspace).exec('BEGIN IMMEDIATE');
  await app.runPass('chain', 'module');
  await expect(app.page.getByRole('alert')).toContainText('another process is writing');
  writer.close();
  await app.runPass('chain', 'module');

  await app.restart(workspace);
  await expect(app.page.getByText('Step 2 of 2')).toBeVisible();
  expect((await app.call('listModules', {})).map(({ name }) => name)).toEqual(['packets.ll', 'shop.hhvm.txt']);
});

test('lists modules imported by the CLI when the window regains focus', async ({ app }) => {
  runHotbench(
    'import',
    getSamplePath('shop.hhvm.txt'),
    '--workspace',
    join(app.directory, 'user-data/default.hotbench'),
  );
  await app.page.evaluate(`dispatchEvent(new Event('focus'))`);
  await expect(app.page.getByText('shop.hhvm.txt')).toBeVisible();
});

test('rejects a newer workspace and a non-workspace file without modifying them', async ({ app }) => {
  const [newerWorkspacePath, notes] = ['newer.hotbench', 'notes.hotbench'].map((name) => join(app.directory, name));
  runHotbench('import', getSamplePath('packets.ll'), '--workspace', newerWorkspacePath);
  new Database(newerWorkspacePath).exec('PRAGMA user_version = 99').close();
  writeFileSync(notes, 'Notes\n');
  for (const [file, message] of [
    [newerWorkspacePath, 'a newer Hotbench wrote this workspace'],
    [notes, 'this is not a Hotbench workspace'],
  ]) {
    const before = readFileSync(file);
    await app.restart(file);
    await expect(app.page.getByRole('alert')).toContainText(`${file}: ${message}`);
    expect(readFileSync(file).equals(before)).toBe(true);
  }
});
