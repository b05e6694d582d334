import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { AXE, expectAccessible } from './accessibility.ts';
import { expect, test, type App } from './app.ts';

const PACKETS = join(ROOT, 'resources/samples/packets.ll');

const getBranch = (app: App, name: string) =>
  app.page.getByRole('list', { name: 'Branches' }).getByRole('listitem', { name, exact: true });

const expectFocusKept = (app: App) =>
  expect.poll(() => app.page.evaluate(`document.activeElement.matches('body, :disabled')`)).toBe(false);

/** Lists the controls that a toolbar clips, or that another element covers. */
function listObscuredControls(app: App) {
  return app.page.evaluate<string[]>(`[...document.querySelectorAll('.bar :is(button, select, input, h2), [role=tab]')]
    .filter((control) => {
      const { left, right, top, height, width } = control.getBoundingClientRect();
      if (!control.checkVisibility({ visibilityProperty: true }) || width === 0) return false;
      if (control.closest('.scroll, .callees')) return false;
      return [left + 2, right - 2].some((x) => !control.contains(document.elementFromPoint(x, top + height / 2)));
    })
    .map((control) => control.ariaLabel ?? control.textContent.trim())`);
}

async function saveScreenshots(app: App, name: string) {
  if (!process.env.HOTBENCH_SCREENSHOTS) return;
  for (const colorScheme of ['dark', 'light'] as const) {
    await app.page.emulateMedia({ colorScheme });
    await app.page.screenshot({ path: join(app.directory, `${name}-${colorScheme}.png`) });
  }
}

test('keeps undone steps on a branch, which can be named, compared and deleted', async ({ app }) => {
  await app.resizeWindow(1280, 720);
  await app.openSample('LLVM IR');
  await expectFocusKept(app);
  await app.selectFunction('route');
  await app.runPass('chr', 'function');
  await app.getButton('Undo').click();
  await expect(app.getButton('Undo')).toBeDisabled();
  await expectFocusKept(app);
  await app.runPass('prune', 'function');
  await expect(app.page.getByText('Started the branch "prune"')).toBeVisible();

  await app.showTab('History');
  await app.getButton('New branch').click();
  await app.page.getByLabel('Branch name').fill('smaller');
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByText('Steps of smaller')).toBeVisible();
  await getBranch(app, 'main').getByRole('button', { name: 'Diff' }).click();
  await expect(app.page.getByLabel('Step after').locator(':checked')).toHaveText('main:1 · chr on route');
  await expect(app.page.locator('.cm-changedLine').first()).toBeVisible();
  await app.waitUntilIdle();
  await saveScreenshots(app, 'branches');
  await app.page.evaluate(AXE);
  await expectAccessible(app, 'branches');

  await getBranch(app, 'main').getByRole('button', { name: 'Measure' }).click();
  await expect(app.getDialog()).toHaveAccessibleName('Measure step 1 of main');
  await expect(app.page.getByLabel('Baseline').locator(':checked')).toHaveText('1 · prune on route');
  await app.page.keyboard.press('Escape');

  await app.getButton('Delete prune').click();
  await app.getButton('Delete').click();
  await expect(getBranch(app, 'prune')).toBeHidden();
  await app.getButton('main').click();
  await expect(app.page.getByRole('list', { name: 'Steps' })).toContainText('chr on route');
  await expect(app.page.getByRole('list', { name: 'Steps' })).not.toContainText('prune');
});

test('shares one selection, names the function in the diff, and keeps each view across tabs', async ({ app }) => {
  await app.resizeWindow(1280, 720);
  await app.openSample('LLVM IR');
  await app.showTab('Overview');
  await app.page.getByRole('button', { name: 'Preview chr on route' }).click();
  await expect(app.page.getByText('1 function would change')).toBeVisible();
  await expectFocusKept(app);
  await app.runPass('prune', 'module');
  await app.selectFunction('route');
  await app.page.getByRole('navigation', { name: 'New functions' }).getByRole('button').first().click();
  await expect(app.page.getByRole('heading', { name: /^route.+/ })).toBeVisible();

  await app.showTab('Graph');
  await app.page.getByLabel('Fold cold code').uncheck();
  await app.page.getByRole('listbox', { name: 'Remarks' }).getByRole('option').first().click();
  await expect.poll(async () => (await app.getRenderedNodes()).filter(({ selected }) => selected)).toHaveLength(1);
  await app.showTab('Block');
  await saveScreenshots(app, 'selection');
  await app.page.getByRole('button', { name: /^\d+ remarks?$/ }).click();
  await expect(
    app.page
      .getByRole('tabpanel', { name: 'Remarks' })
      .getByRole('group', { name: 'Scope' })
      .getByRole('button', { pressed: true }),
  ).toHaveText('Block');
  await expect(app.page.getByRole('listbox', { name: 'Remarks' }).getByRole('option').first()).toBeVisible();

  for (const tab of ['Text', 'History', 'Graph', 'Passes']) await app.showTab(tab);
  await expect(app.page.getByLabel('Fold cold code')).not.toBeChecked();
  await expect(app.page.getByRole('group', { name: 'Run on' }).getByRole('button', { pressed: true })).toHaveText(
    'Module',
  );

  const notes = join(app.directory, 'notes.txt');
  writeFileSync(notes, 'Not code\n');
  await app.open(notes);
  await saveScreenshots(app, 'notice');
  expect(await listObscuredControls(app)).toEqual([]);
  const [notice, main] = await Promise.all(
    [app.page.getByRole('alert'), app.page.getByRole('main')].map((element) => element.boundingBox()),
  );
  expect(notice!.y).toBeGreaterThanOrEqual(main!.y + main!.height - 1);

  await app.resizeWindow(960, 600);
  for (const tab of await app.page.getByRole('tab').allInnerTexts()) {
    await app.showTab(tab);
    expect.soft(await listObscuredControls(app), tab).toEqual([]);
    if (['Graph', 'Diff', 'Remarks'].includes(tab)) await saveScreenshots(app, `minimum-${tab}`);
  }
});

test('offers a replay after "Not now", keeps the snapshot, and reports a moved workspace', async ({ app }) => {
  await app.stubFileDialogs(join(app.directory, 'second'));
  await app.page.getByRole('button', { name: 'Workspace:' }).click();
  await app.page.getByRole('menuitem', { name: /^New Workspace/ }).click();
  await expect(app.getButton('Workspace: second')).toBeVisible();

  await app.openSample('SpiderMonkey');
  await app.showTab('Snapshots');
  await app.page.getByLabel('Snapshot', { exact: true }).selectOption({ index: 3 });
  for (const tab of ['Text', 'Snapshots']) await app.showTab(tab);
  await expect(app.page.getByLabel('Snapshot', { exact: true })).toHaveValue('3');

  mkdirSync(join(app.directory, 'build'));
  const file = join(app.directory, 'build/packets.ll');
  await app.open(PACKETS);
  await app.runPass('chr', 'module');
  writeFileSync(file, `; rebuilt\n${readFileSync(PACKETS, 'utf8')}`);
  await app.open(file);
  await app.getButton('Not now').click();
  await app.showTab('History');
  await app.getButton('Replay 1 step').click();
  await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
  await expect(app.page.getByLabel('Module', { exact: true }).locator(':checked')).toHaveText('build/packets.ll');

  await app.waitUntilIdle();
  await app.electron.close();
  renameSync(join(app.directory, 'second.hotbench'), join(app.directory, 'moved.hotbench'));
  await app.start();
  await expect(app.page.getByRole('alert')).toContainText(/second\.hotbench, was not found/);
});
