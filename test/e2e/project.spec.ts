import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectDiff } from './chr-workflow.ts';
import { expect, test } from './app.ts';

test('a CMake project with two executables goes to a manual CHR step, a measurement and a report', async ({ app }) => {
  const { page } = app;
  const dialog = app.getDialog();
  const directory = join(app.directory, 'user-data/samples/shapes');
  await page.getByRole('button', { name: 'CMake project' }).click();
  await expect(dialog.getByLabel('Build', { exact: true })).toHaveValue(/^cmake -S \. -B build/);
  await expect(dialog.getByLabel('Train')).toHaveValue('build/render 20000');
  expect(existsSync(join(directory, 'build'))).toBe(false);
  await dialog.getByLabel('Train').fill('build/render 2000 && build/selftest');
  await dialog.getByLabel('Benchmark').fill('build/render 2000');
  await dialog.getByLabel('Budget').fill('0');
  await app.getButton('Build').click();
  await expect(dialog.getByRole('log')).toContainText('Running the build command');
  const ranking = page.getByRole('region', { name: 'Hottest functions' });
  await expect(ranking).toContainText('build/selftest');

  await ranking.getByRole('button', { name: 'blend_pixel' }).first().click();
  await app.showTab('Source');
  await expect(page.getByText('is out of range').first()).toBeVisible();
  await app.getButton('Undo').click();
  await app.waitUntilIdle();
  await app.runPass('chr', 'function');
  await expectDiff(app);

  await app.getButton('Measure').click();
  await dialog.getByLabel('Budget').fill('1');
  await app.getButton('Build and measure').click();
  await expect(page.getByRole('table', { name: 'Comparison' }).getByRole('row')).toHaveCount(4);
  await expect(page.getByRole('region', { name: 'Result' })).toContainText("passes the project's tests");
  await expect(page.getByText('The steps have changed')).toHaveCount(0);

  const reportPath = join(app.directory, 'report.html');
  await app.stubFileDialogs(reportPath);
  await app.getButton('Report').click();
  await app.getButton('Export…').click();
  await expect(page.getByText(`Exported to ${reportPath}`)).toBeVisible();
  expect(readFileSync(reportPath, 'utf8')).toMatch(
    /<main><section id="result">.*PGO with LTO.*id="steps".*chr.*blend_pixel/s,
  );
});
