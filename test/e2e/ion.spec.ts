import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ROOT } from '../../scripts/lib/paths.js';
import { runCli } from '../support/cli.ts';
import { expect, test } from './app.ts';

const DUMP = join(ROOT, 'resources/samples/orders.ion.json.gz');

test('prunes a recorded dump, and shows the diff and the values kept alive', async ({ app }) => {
  await app.openSample('SpiderMonkey');
  await app.selectFunction('orders.js:21');
  await app.runPass('prune', 'function');
  expect((await app.getRenderedNodes()).map(({ status }) => status)).toContain('removed');
  await expect(app.page.getByLabel('Text diff')).toContainText('ImplicitlyUsed');
  await expect(app.page.getByLabel('Implicitly used values').getByRole('option').first()).toContainText('removed');
});

test('produces the same output as the CLI for the default pipeline', async ({ app }) => {
  await app.openSample('SpiderMonkey');
  await app.runPass('Pipeline', 'module');
  expect(readFileSync(await app.export('out.json'), 'utf8') === runCli('optimize', DUMP).stdout).toBe(true);
});

test('steps through the snapshots of a compilation', async ({ app }) => {
  await app.openSample('SpiderMonkey');
  await app.selectFunction('orders.js:21');
  await app.showTab('Snapshots');
  await expect(app.page.getByText('Prune Unused Branches, made these changes')).toBeVisible();
  expect((await app.getRenderedNodes()).map(({ status }) => status)).toContain('removed');

  const snapshotSelect = app.page.getByLabel('Snapshot', { exact: true });
  const snapshotCount = await snapshotSelect.getByRole('option').count();
  for (let index = 1; index < snapshotCount; index++) {
    await app.getButton('Next snapshot').click();
    await expect(snapshotSelect).toHaveValue(String(index));
    await app.waitUntilIdle();
    await expect(app.getGraph()).toBeVisible();
  }
  await expect(app.getButton('Next snapshot')).toBeDisabled();
  await snapshotSelect.selectOption('0');
  await app.getButton('View').click();
  await expect(app.page.getByLabel('Snapshot text')).toContainText('resume ');
  await app.clickNode('8');
  await expect(app.page.getByLabel('Snapshot text').locator('.cm-focus')).toContainText('block 8:');
});

test('labels sample counts as samples', async ({ app }) => {
  const [{ name, passes }] = JSON.parse(gunzipSync(readFileSync(DUMP)).toString()).functions;
  const { id } = passes.at(-1).lir.blocks[0].instructions.find(({ id }: { id: number }) => id > 0);
  const counts = join(app.directory, 'counts.json');
  writeFileSync(counts, JSON.stringify({ function: name, selfLineHits: [[id, 7]] }));
  await app.open(DUMP, counts);
  await app.showTab('Snapshots');
  expect(await app.getRenderedNodes()).toContainEqual(expect.objectContaining({ caption: '7 samples' }));
});
