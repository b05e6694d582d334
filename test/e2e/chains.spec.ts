import { expect, test, type App } from './app.ts';

const getMemberTable = (app: App) => app.page.getByRole('table', { name: 'Members of the chain' });
const readColumn = async (app: App, columnNumber: number) => {
  await app.waitUntilIdle();
  return getMemberTable(app).locator(`td:nth-child(${columnNumber})`).allInnerTexts();
};

async function goToTranslation(app: App, id: string) {
  await app.page.getByLabel('Go to translation').fill(id);
  await app.page.keyboard.press('Enter');
  await app.waitUntilIdle();
}

test('chains an HHVM dump, deletes a member, and preserves IDs across a restart', async ({ app }) => {
  await app.openSample('HHVM');
  await app.runPass('chain', 'module');
  await app.showTab('Chains');
  await goToTranslation(app, '104');
  await expect(app.page.getByRole('heading', { name: 'Cart::total' })).toBeVisible();
  expect(await readColumn(app, 2)).toEqual(['105', '104', '103', '106']);
  expect((await app.getRenderedNodes()).find(({ selected }) => selected)?.id).toBe('104');
  await expect(app.page.getByText(/\([\d.]+ before step 1\)/)).toBeVisible();
  const ids = await readColumn(app, 1);

  await app.getButton(`Move ${ids[3]} up`).click();
  expect(await readColumn(app, 2)).toEqual(['105', '104', '106', '103']);
  await app.getButton('Undo').click();
  await app.waitUntilIdle();
  await app.getButton(`Delete ${ids[1]}`).click();
  expect(await readColumn(app, 1)).toEqual(ids.toSpliced(1, 1));

  await app.restart();
  await goToTranslation(app, ids[0]);
  expect(await readColumn(app, 1)).toEqual(ids.toSpliced(1, 1));
  await goToTranslation(app, ids[1]);
  await expect(app.page.getByText(`${ids[1]} was retired by step 2`)).toBeVisible();
  await app.getButton('Undo').click();
  expect(await readColumn(app, 1)).toEqual(ids);
});

test('rejects an illegal edit of an LLVM chain with a reason, and records no step', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.selectFunction('route');
  await app.runPass('chr', 'function');
  await app.showTab('Chains');
  await app.getButton(`Delete ${(await readColumn(app, 1)).at(-1)}`).click();
  await expect(app.page.getByText('so it cannot be deleted')).toBeVisible();
  await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
});
