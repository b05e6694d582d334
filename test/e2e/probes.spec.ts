import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { expect, test } from './app.ts';

test('records probes, and shows their results in the block panel', async ({ app }) => {
  await app.open(join(ROOT, 'test/fixtures/probed.c'));
  await app.getButton('Compile').click();
  await app.getButton('Record').click();
  await app.getDialog().getByRole('checkbox', { name: 'Run it again, to record' }).check();
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await expect(app.getDialog().getByText('The profile is stored')).toBeVisible({ timeout: 120_000 });
  await app.getButton('Close').click();
  await app.selectFunction('random_branch');
  await app.clickNode('1');
  await app.showTab('Block');
  await expect(app.page.getByRole('region', { name: 'Probe results' })).toContainText(
    /Mispredicted\s*\d\d%, simulated/,
  );
});
