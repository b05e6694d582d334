import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app.ts';

const SOURCE = 'void sink(int); int f(int n) { int s = 0; for (int i = 0; i < n; i++) sink(s += i); return s; }';

test('shows a -print-after-all log as snapshots, and offers no edit', async ({ app }) => {
  const file = join(app.directory, 'passes.txt');
  const args = '-x c - -O1 -S -o - -mllvm -print-after-all'.split(' ');
  mkdirSync(app.directory, { recursive: true });
  writeFileSync(file, spawnSync('clang-22', args, { input: SOURCE }).stderr);
  await app.open(file);
  await app.selectFunction('f');
  await app.showTab('Snapshots');
  const snapshots = app.page.getByRole('combobox', { name: 'Snapshot', exact: true });
  const names = await snapshots.getByRole('option').allTextContents();
  await snapshots.selectOption({ index: names.findIndex((name) => name.includes('SROAPass')) - 1 });
  await expect(app.page.getByText('The next pass, SROAPass, made these changes')).toBeVisible();
  await app.waitUntilIdle();
  await expect(app.page.getByRole('tab', { name: 'Passes' })).toHaveCount(0);
  await expect(app.getButton('Export')).toHaveCount(0);
});
