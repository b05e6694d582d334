import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { expect, test } from './app.ts';

const PACKETS = join(ROOT, 'resources/samples/packets.ll');

test('opens a file from the command line, shows a block, and unfolds cold code', async ({ app }) => {
  await app.restart(PACKETS);
  await app.selectFunction('route');
  const nodes = await app.getRenderedNodes();
  await app.clickNode(nodes[0].id);
  await expect(app.page.getByText('Ran 2,000,000 times')).toBeVisible();
  await expect(app.page.getByLabel('Block text')).toContainText('icmp');
  await app.clickNode(nodes.find(({ kind }) => kind === 'cold')!.id);
  await expect.poll(async () => (await app.getRenderedNodes()).length).toBeGreaterThan(nodes.length);
});

test('opens a dropped file', async ({ app }) => {
  await app.drop(PACKETS);
  await expect(app.getGraph()).toBeVisible();
});

test('reports invalid input and remains usable', async ({ app }) => {
  const file = join(app.directory, '<b>notes.txt');
  writeFileSync(file, 'Nothing to see\n');
  await app.open(file);
  await expect(app.page.getByRole('alert')).toContainText(`${file}:1: the file format is not recognized`);
  await app.openSample('LLVM IR');
});

test('cancels a blocked operation, and keeps its steps', async ({ app }) => {
  await app.openSample('SpiderMonkey');
  await app.runPass('prune', 'module');
  // Reading a FIFO that has no writer blocks the workbench indefinitely.
  const pipe = join(app.directory, 'pipe.ll');
  execFileSync('mkfifo', [pipe]);
  await app.stubFileDialogs(pipe);
  await app.getButton('Open').click();
  await expect(app.page.getByRole('status')).toHaveText('Reading…');
  await app.page.getByRole('tab', { name: 'Text' }).click();
  await app.getButton('Cancel').click();
  await expect(app.page.getByText('Cancelled.')).toBeVisible();
  await expect(app.page.getByLabel('Function text')).toContainText('ImplicitlyUsed');
  await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
});

test('scrolls and filters 100,000 functions while rendering only the visible rows', async ({ app }) => {
  const file = join(app.directory, 'many.ll');
  writeFileSync(file, Array.from({ length: 100_000 }, (_, i) => `define void @f${i}() {\n  ret void\n}\n`).join(''));
  await app.open(file);
  const list = app.page.getByLabel('Functions by weight');
  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(list.getByText('f99999')).toBeVisible();
  expect(await list.getByRole('option').count()).toBeLessThan(100);
  await app.page.getByLabel('Filter functions').fill('f54321');
  await expect(list.getByRole('option')).toHaveText(['f54321']);
});
