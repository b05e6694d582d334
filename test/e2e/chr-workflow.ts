import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { checkCorpusOutput, type CorpusProgram } from '../support/corpus.ts';
import { expect, type App } from './app.ts';

const readText = (file: string) => readFileSync(file, 'utf8');

export async function expectDiff(app: App) {
  await expect(app.page.getByRole('tab', { name: 'Diff' })).toHaveAttribute('aria-selected', 'true');
  await expect(app.page.locator('.cm-changedLine').first()).toBeVisible();
  await expect(app.getGraph()).toBeVisible();
  expect((await app.getRenderedNodes()).map(({ status }) => status)).toContain('added');
}

/** Captures at a device scale factor of 2, for high-DPI displays. */
async function saveHighDpiScreenshot(app: App, file: string) {
  const session = await app.page.context().newCDPSession(app.page);
  const metrics = { width: 1440, height: 900, deviceScaleFactor: 2, mobile: false };
  await session.send('Emulation.setDeviceMetricsOverride', metrics);
  await app.showTab('Graph');
  await app.showTab('Diff');
  await app.page.mouse.move(0, 0);
  writeFileSync(file, (await session.send('Page.captureScreenshot')).data, 'base64');
  await session.detach();
}

/** Requires SQLite to be open. Runs CHR, checks the diff, undoes, redoes, exports, and builds and runs the export. */
export async function optimizeSqlite(app: App, sqlite: CorpusProgram) {
  await app.selectFunction('sqlite3VdbeExec');
  await app.runPass('chr', 'function');
  await expectDiff(app);
  if (process.env.HOTBENCH_SCREENSHOTS) await saveHighDpiScreenshot(app, join(ROOT, 'docs/images/chr-diff.png'));

  await app.getButton('Undo').click();
  await expect(app.page.getByText('No step has changed this function')).toBeVisible();
  expect(readText(await app.export('undone.ll')) === readText(sqlite.profiledPath)).toBe(true);

  await app.getButton('Redo').click();
  await expectDiff(app);
  const optimized = readText(await app.export('optimized.ll'));
  expect(optimized === readText(sqlite.profiledPath)).toBe(false);
  checkCorpusOutput(sqlite, optimized);
}
