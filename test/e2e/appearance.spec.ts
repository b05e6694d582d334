import { AXE, expectAccessible } from './accessibility.ts';
import { expect, test, type App } from './app.ts';

async function expectTabsAccessible(app: App, names: string[]) {
  for (const name of names) {
    await app.showTab(name);
    await expectAccessible(app, name);
  }
}

test.describe('has no serious accessibility violation, in either theme,', () => {
  test.beforeEach(({ app }) => app.page.evaluate(AXE));

  test('in any tab or dialog', async ({ app }) => {
    await expectAccessible(app, 'start page');
    await app.openSample('LLVM IR');
    await app.selectFunction('route');
    await app.runPass('chr', 'function', 'Preview');
    await expectAccessible(app, 'preview');
    await app.runPass('chr', 'function');
    await app.showTab('Graph');
    await app.clickNode((await app.getRenderedNodes())[0].id);
    await expectTabsAccessible(app, await app.page.getByRole('tab').allInnerTexts());
    for (const keys of ['k', ',', 'r', 'Shift+m', 'Shift+e']) {
      await app.page.keyboard.press(`ControlOrMeta+${keys}`);
      await expect(app.getDialog()).toBeVisible();
      await expectAccessible(app, `dialog of Ctrl+${keys}`);
      await app.page.keyboard.press('Escape');
      await expect(app.getDialog()).toBeHidden();
    }
  });

  test('in the views of JIT dumps', async ({ app }) => {
    await app.openSample('SpiderMonkey');
    await app.runPass('prune', 'function');
    await expectTabsAccessible(app, ['Diff', 'Snapshots']);
    await app.getButton('Start page').click();
    await app.openSample('HHVM');
    await app.runPass('chain', 'function');
    await expectTabsAccessible(app, ['Chains', 'Text']);
  });
});

test('follows the system theme, and persists pane sizes and recent files', async ({ app }) => {
  await app.page.emulateMedia({ colorScheme: 'dark' });
  await expect(app.page.locator('body')).toHaveCSS('background-color', 'rgb(21, 24, 29)');
  await app.page.emulateMedia({ colorScheme: 'light' });
  await expect(app.page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');

  await app.openSample('HHVM');
  const getPaneWidth = async () => (await app.page.getByRole('region', { name: 'Functions' }).boundingBox())!.width;
  const before = await getPaneWidth();
  await app.page.getByLabel('Resize middle').press('ArrowRight');
  await expect.poll(getPaneWidth).toBeGreaterThan(before);
  const after = await getPaneWidth();
  await expect.poll(() => app.page.evaluate(() => JSON.stringify(localStorage))).toMatch(/columns.*\[30,/);

  await app.restart();
  await expect(app.getGraph()).toBeVisible();
  expect(await getPaneWidth()).toBeCloseTo(after, 0);
  const label = await app.electron.evaluate(({ Menu }) => {
    const [latestItem] = Menu.getApplicationMenu()!.getMenuItemById('recent')!.submenu!.items;
    latestItem.click();
    return latestItem.label;
  });
  expect(label).toMatch(/shop\.hhvm\.txt$/);
  await expect(app.page.getByText('Already in the workspace')).toBeVisible();
});
