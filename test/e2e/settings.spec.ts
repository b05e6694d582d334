import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { NEWEST_LLVM } from '../support/llvm.ts';
import { expect, test, type App } from './app.ts';

test('works without LLVM, and shows an install hint for features that require it', async ({ app }) => {
  const getToolchainRegion = () => app.page.getByRole('region', { name: 'Toolchain' });
  await app.getButton('Settings').click();
  await expect(getToolchainRegion()).toContainText(`LLVM ${NEWEST_LLVM}.`);
  const emptyDirectory = join(app.directory, 'no-llvm');
  mkdirSync(emptyDirectory);
  await app.stubFileDialogs(emptyDirectory);
  await app.getButton('Choose: LLVM directory').click();
  await expect(getToolchainRegion()).toContainText('No LLVM 19 to 22 was found');

  await app.restart();
  await app.openSample('LLVM IR');
  await app.runPass('chr', 'module');
  expect(readFileSync(await app.export('out.ll'), 'utf8')).toContain('!hotbench.');
  await app.getButton('Record').click();
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await expect(app.getDialog().getByRole('alert')).toContainText(/^This operation requires opt .* Install LLVM/);
  await app.getButton('Cancel').click();
  await app.open(join(ROOT, 'test/fixtures/two-moods.c'));
  await app.getButton('Compile').click();
  await expect(app.getDialog().getByRole('alert')).toContainText('Install LLVM');
  await app.getButton('Cancel').click();

  await app.getButton('Settings').click();
  await app.getButton('Clear: LLVM directory').click();
  await expect(getToolchainRegion()).toContainText(`LLVM ${NEWEST_LLVM}.`);
});

async function chooseFromWorkspaceMenu(app: App, item: string) {
  await app.page.getByRole('button', { name: 'Workspace:' }).click();
  await app.page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).click();
}

test('creates and switches workspaces, reopens the last, and overwrites nothing', async ({ app }) => {
  const getModuleOptions = () => app.page.getByLabel('Module', { exact: true }).locator('option');
  await app.openSample('HHVM');
  await app.stubFileDialogs(join(app.directory, 'second'));
  await chooseFromWorkspaceMenu(app, 'New Workspace');
  await expect(app.getButton('Workspace: second')).toBeVisible();
  await expect(getModuleOptions()).toHaveCount(0);
  expect(existsSync(join(app.directory, 'second.hotbench'))).toBe(true);
  await app.openSample('LLVM IR');

  const notes = join(app.directory, 'notes.hotbench');
  writeFileSync(notes, 'Not a workspace\n');
  await app.stubFileDialogs(notes);
  await chooseFromWorkspaceMenu(app, 'New Workspace');
  await expect(app.page.getByText('the file already exists')).toBeVisible();
  await chooseFromWorkspaceMenu(app, 'Open Workspace');
  await expect(app.page.getByText('this is not a Hotbench workspace')).toBeVisible();
  expect(readFileSync(notes, 'utf8')).toBe('Not a workspace\n');

  await app.restart();
  await expect(getModuleOptions()).toHaveText(['packets.ll']);
  await chooseFromWorkspaceMenu(app, 'default');
  await expect(getModuleOptions()).toHaveText(['shop.hhvm.txt']);
});
