import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { CorpusProgram } from '../support/corpus.ts';
import { runIr } from '../support/llvm.ts';
import { expect, test } from './app.ts';
import { expectDiff, optimizeSqlite } from './chr-workflow.ts';

const readText = (file: string) => readFileSync(file, 'utf8');

test('runs CHR on the sample, and restores the view after a restart', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.selectFunction('route');
  await app.runPass('chr', 'function');
  await expectDiff(app);
  await expect(app.page.getByRole('img', { name: 'applied' }).first()).toBeVisible();

  await app.restart();
  await expect(app.page.getByRole('heading', { name: 'route' })).toBeVisible();
  await expectDiff(app);
  const { stdout } = runIr(readText(join(ROOT, 'resources/samples/packets.ll')));
  expect(runIr(readText(await app.export('packets.ll')))).toMatchObject({ status: 0, stdout });

  await app.page.keyboard.press('ControlOrMeta+z');
  await expect(app.page.getByText('As imported')).toBeVisible();
});

test('runs CHR on SQLite, undoes, redoes, and exports a program with the expected output', async ({ app }) => {
  const sqlite = new CorpusProgram('sqlite');
  test.skip(!sqlite.isBuilt, 'The corpus is not built.');
  await app.open(sqlite.profiledPath);
  await optimizeSqlite(app, sqlite);
});
