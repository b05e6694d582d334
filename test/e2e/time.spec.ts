import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canRecord, HOSTILE_NAME, recordProgram } from '../support/time.ts';
import { AXE, expectAccessible } from './accessibility.ts';
import { expect, test, type App } from './app.ts';

const getFlameGraph = (app: App) => app.page.getByRole('application', { name: 'Flame graph' });
const getDetails = (app: App) => app.page.getByRole('region', { name: 'Selected frame' });

test("a dropped perf.data leads from the flame graph to a function's source, assembly and graph", async ({ app }) => {
  test.skip(!canRecord, 'perf is not permitted');
  const { page } = app;
  const { binary, ir, recording } = recordProgram(app.directory);
  renameSync(binary, `${binary}.moved`);
  await app.open(ir);
  await app.selectFunction('light');
  await app.drop(recording);
  await expect(page.getByText('app is missing, so names')).toBeVisible();
  await app.stubFileDialogs(`${binary}.moved`);
  await app.getButton('Locate app…').click();
  await expect(app.getButton('Locate app…')).toBeHidden();

  await page.getByLabel('Search frames').fill('heavy');
  await expect(getDetails(app)).toContainText(/Matched: \d/);
  await app.waitUntilIdle();
  await page.getByLabel('Search frames').press('Enter');
  await expect(page.getByRole('heading', { name: 'heavy', exact: true })).toBeVisible();
  await app.getButton('Source').click();
  await expect(page.getByRole('textbox', { name: 'Source text' })).toContainText('void heavy');
  await expect(page.getByRole('textbox', { name: 'Assembly' })).toContainText('sink');
  await expect(page.locator('.cm-samples').last()).toContainText('%');
  await app.showTab('Time');
  await app.getButton('Graph').click();
  await expect(app.getGraph()).toHaveAccessibleName(/^Graph of heavy/);
  expect((await app.getRenderedNodes()).filter(({ selected }) => selected)).toHaveLength(1);

  await app.showTab('Overview');
  await page.evaluate(AXE);
  await expectAccessible(app, 'Overview with time');
  await page.getByRole('table', { name: 'Functions by self time' }).getByRole('button', { name: 'light' }).click();
  await expect(page.getByRole('heading', { name: 'light', exact: true })).toBeVisible();

  const reportPath = join(app.directory, 'report.html');
  await app.stubFileDialogs(reportPath);
  await app.getButton('Report').click();
  await app.getButton('Export…').click();
  await expect(page.getByText(`Exported to ${reportPath}`)).toBeVisible();
  expect(readFileSync(reportPath, 'utf8')).toMatch(/class="flame-graph"><svg.*<title>heavy \(/s);
});

test('time profiles without code are navigated, compared and merged, and their names stay text', async ({ app }) => {
  const { page } = app;
  const [graph, details] = [getFlameGraph(app), getDetails(app)];
  const [before, after] = ['before', 'after'].map((name) => join(app.directory, name));
  const hostileFrame = HOSTILE_NAME.replaceAll(' ', '/');
  writeFileSync(before, 'main;emit 5\nmain;parse 5\n');
  writeFileSync(after, `main;emit;${hostileFrame} 6\nmain;parse 4\n`);
  await page.evaluate(AXE);
  await app.drop(before, after);
  await expect(details).toContainText('10 samples in total');

  const { width, height } = (await graph.boundingBox())!;
  await graph.dblclick({ position: { x: 0.8 * width, y: height - 2.5 * 19 } });
  await expect(details).toContainText(/parse.*total 4 samples \(40.0%\)/);
  await expect(app.getButton('Reset the zoom')).toBeEnabled();
  await graph.press('Escape');
  await app.waitUntilIdle();
  await graph.press('ArrowLeft');
  await graph.press('ArrowUp');
  await expect(details).toContainText(hostileFrame);
  await graph.hover({ position: { x: 9, y: height - 3.5 * 19 } });
  await expect(page.locator('.tooltip')).toContainText(hostileFrame);
  await expectAccessible(app, 'flame graph');

  await page.getByLabel('Baseline').selectOption('vs. before');
  await app.getButton('Top-down').click();
  const tree = page.getByRole('listbox');
  await tree.getByRole('option').filter({ hasText: 'emit' }).click();
  await expect(details).toContainText('baseline 5 samples (50.0%), +10.0 points');
  await expect(tree.getByRole('option')).toHaveCount(4);
  await tree.press('ArrowLeft');
  await expect(tree.getByRole('option')).toHaveCount(3);
  await expectAccessible(app, 'top-down tree');
  await app.getButton('Bottom-up').click();
  await expect(tree.getByRole('option').first()).toContainText(hostileFrame);
  await app.getButton('Breakdown').click();
  await expect(page.getByRole('table')).toContainText(hostileFrame);
  await expectAccessible(app, 'breakdown');
  await expect(page.locator('main img, main script')).toHaveCount(0);

  await app.getButton('Rename, merge or delete time profiles').click();
  for (const name of ['before', 'after']) await page.getByLabel(`Merge ${name}`).check();
  await expectAccessible(app, 'time profiles dialog');
  await app.getButton('Merge').click();
  await expect(page.getByText('20 samples in before + after')).toBeVisible();
  await app.restart();
  await expect(app.page.getByText('20 samples in before + after')).toBeVisible();
});
