import { expect, test } from './app.ts';

test('shows the trials as they run and then the waterfall, and adopts a trial as a branch', async ({ app }) => {
  const { page } = app;
  const dialog = app.getDialog();
  await page.getByRole('button', { name: 'CMake project' }).click();
  await dialog.getByLabel('Benchmark').fill('build/render 2000');
  await dialog.getByLabel('Budget').fill('15');
  await dialog.getByLabel('Another allocator').check();
  await app.getButton('Build and measure').click();
  await expect(dialog.getByRole('table', { name: 'Trials' })).toContainText('Default pipeline', { timeout: 200_000 });

  const result = page.getByRole('region', { name: 'Result' });
  await expect(result.getByRole('table', { name: 'Contributions' })).toContainText('PGO with LTO', {
    timeout: 200_000,
  });
  await result.getByText('Trials of the search').click();
  await app.getButton('Adopt Default pipeline as steps').click();
  await app.waitUntilIdle();
  await app.showTab('History');
  await expect(page.getByRole('tabpanel', { name: 'History' })).toContainText('Default pipeline');
});
