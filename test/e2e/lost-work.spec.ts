import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_CLI } from '../../scripts/lib/paths.js';
import { expect, test } from './app.ts';

test('keeps every step in a file copy, in Save a Copy, and in `hotbench copy`', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.runPass('chr', 'module');
  const workspace = join(app.directory, 'user-data/default.hotbench');
  const copies = ['file', 'app', 'cli'].map((name) => join(app.directory, `${name}.hotbench`));
  copyFileSync(workspace, copies[0]);
  await app.stubFileDialogs(copies[1]);
  await app.getButton('Workspace: default').click();
  await app.page.getByRole('menuitem', { name: 'Save a Copy…' }).click();
  await expect(app.page.getByText(`Saved a copy to ${copies[1]}`)).toBeVisible();
  execFileSync(process.execPath, [BUILT_CLI, 'copy', copies[2], '--workspace', workspace]);
  for (const copy of copies) {
    await app.restart(copy);
    await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
  }
});

test('prompts before an export during a preview, and adds no empty step', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.runPass('chr', 'module', 'Preview');
  const exportWithChoice = async (choice: string) => {
    const file = join(app.directory, `${choice}.ll`);
    await app.stubFileDialogs(file);
    await app.getButton('Export').click();
    await app.getButton(choice).click();
    await expect(app.page.getByText(`Exported to ${file}`)).toBeVisible();
    return readFileSync(file, 'utf8');
  };
  const [original, optimized] = [
    await exportWithChoice('Export without it'),
    await exportWithChoice('Apply and export'),
  ];
  expect(optimized).not.toBe(original);
  expect(readFileSync(await app.export('head.ll'), 'utf8')).toBe(optimized);

  await app.getButton('Undo').click();
  await app.waitUntilIdle();
  await app.getButton('Options of chr').click();
  await app.page.getByRole('spinbutton', { name: 'failure-cost' }).fill('1000000000000');
  await app.page.getByRole('spinbutton', { name: 'bias' }).fill('1');
  await app.selectFunction('route');
  await app.runPass('chr', 'function');
  await expect(app.page.getByRole('region', { name: 'Preview' })).toContainText('Nothing would change');
  await expect(app.page.getByRole('listbox', { name: 'Remarks' }).getByRole('option').first()).toBeVisible();
  await expect(app.page.getByText('As imported')).toBeVisible();
  await expect(app.getButton('Redo')).toBeEnabled();
});

test('deletes one chain member on a double click', async ({ app }) => {
  await app.openSample('HHVM');
  await app.runPass('chain', 'module');
  await app.selectFunction('Cart::total');
  await app.showTab('Chains');
  const deleteButtons = app.page.getByRole('button', { name: /^Delete T/ });
  await expect(deleteButtons).toHaveCount(4);
  await deleteButtons.first().click();
  await expect(deleteButtons).toHaveCount(3);
  await app.waitUntilIdle();
  // The second click of the double click arrives after the next member has moved under the pointer.
  await app.page.mouse.down({ clickCount: 2 });
  await app.page.mouse.up({ clickCount: 2 });
  await app.waitUntilIdle();
  await expect(deleteButtons).toHaveCount(3);
  await expect(app.page.getByText('Step 2 of 2')).toBeVisible();
});
