import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { expect, test, type App } from './app.ts';

const getHeading = (app: App, name: string) => app.page.getByRole('heading', { name, exact: true });
const getSelectedNodeIds = async (app: App) =>
  (await app.getRenderedNodes()).filter(({ selected }) => selected).map(({ id }) => id);

async function submitSearch(app: App, text: string) {
  await app.page.keyboard.press('ControlOrMeta+k');
  await app.page.keyboard.type(text);
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('dialog')).toBeHidden();
  await app.waitUntilIdle();
}

test.describe('search and navigation', () => {
  test('ranks opportunities, and previews one on click', async ({ app }) => {
    await app.openSample('LLVM IR');
    await app.showTab('Overview');
    await expect(app.page.getByText(/with 90% in the top \d/)).toBeVisible();
    await app.getButton('Preview chr on route').click();
    await expect(getHeading(app, 'route')).toBeVisible();
    await expect(app.page.locator('.cm-changedLine').first()).toBeVisible();
    await expect(app.page.getByText('As imported')).toBeVisible();
  });

  test('searches, traverses the graph, and navigates back and forward by keyboard', async ({ app }) => {
    const { keyboard } = app.page;
    await app.openSample('LLVM IR');
    await submitSearch(app, 'on_data');
    await submitSearch(app, 'route');
    await expect(getHeading(app, 'route')).toBeVisible();
    await submitSearch(app, '%0');
    const [entry] = await getSelectedNodeIds(app);
    expect(entry).toBe((await app.getRenderedNodes()).sort((a, b) => a.y - b.y)[0].id);

    await keyboard.press('F6');
    await expect(app.getGraph()).not.toBeFocused();
    await keyboard.press('Shift+F6');
    await expect(app.getGraph()).toBeFocused();
    await keyboard.press('ArrowDown');
    await keyboard.press('Shift+ArrowDown');
    const traversedIds = await getSelectedNodeIds(app);
    expect(traversedIds).toHaveLength(2);
    expect(traversedIds).not.toContain(entry);

    await keyboard.press('Alt+ArrowLeft');
    await keyboard.press('Alt+ArrowLeft');
    await expect(getHeading(app, 'on_data')).toBeVisible();
    await keyboard.press('Alt+ArrowRight');
    await expect(getHeading(app, 'route')).toBeVisible();

    await keyboard.press('ControlOrMeta+b');
    await expect(app.page.getByRole('tab', { name: 'Calls' })).toBeHidden();
    await submitSearch(app, '>calls');
    const callees = app.page.getByRole('region', { name: 'Callees' });
    await expect(callees.getByRole('listitem').first()).toContainText(/on_data\s*indirect/);
    await app.page.getByRole('region', { name: 'Callers' }).getByRole('button', { name: 'main' }).press('Enter');
    await expect(getHeading(app, 'main')).toBeVisible();

    await submitSearch(app, '>preview chr module');
    await expect(app.page.getByRole('tab', { name: 'Diff' })).toHaveAttribute('aria-selected', 'true');
  });

  test('finds demangled names and translation IDs', async ({ app }) => {
    const file = join(app.directory, 'shapes.ll');
    writeFileSync(
      file,
      ['first', '_ZN6shapes6Circle4areaEv'].map((name) => `define void @${name}() {\n  ret void\n}\n`).join(''),
    );
    await app.open(file);
    await submitSearch(app, 'Circle::area');
    await expect(getHeading(app, 'shapes::Circle::area')).toBeVisible();

    await app.getButton('Start page').click();
    await app.openSample('HHVM');
    await submitSearch(app, '104');
    await expect(getHeading(app, 'Cart::total')).toBeVisible();
    expect(await getSelectedNodeIds(app)).toEqual(['104']);
  });
});

test('folds a loop, shows IR when zoomed in, has a minimap, and saves the graph', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.selectFunction('main');
  const nodes = await app.getRenderedNodes();
  await app.clickNode(nodes.filter(({ kind }) => kind === 'block').sort((a, b) => a.y - b.y)[1].id);
  await app.page.keyboard.press('ControlOrMeta+[');
  await expect.poll(async () => (await app.getRenderedNodes()).map(({ kind }) => kind)).toContain('loop');
  await app.getButton('Reset folds').click();
  await expect.poll(async () => (await app.getRenderedNodes()).length).toBe(nodes.length);

  await app.selectFunction('route');
  await app.page.keyboard.press('Alt+h');
  await expect.poll(async () => JSON.stringify(await app.getRenderedNodes())).toContain('"offPath":true');
  while (!(await app.page.getByLabel('IR in blocks').isChecked())) await app.getButton('Zoom in').click();
  await expect.poll(async () => JSON.stringify(await app.getRenderedNodes())).toContain('icmp');

  const minimap = app.page.getByTitle('Minimap:');
  const getTopNodeY = async () => (await app.getRenderedNodes()).sort((a, b) => a.y - b.y)[0].y;
  await minimap.click({ position: { x: 20, y: 3 } });
  const top = await getTopNodeY();
  await minimap.click({ position: { x: 20, y: (await minimap.boundingBox())!.height - 5 } });
  expect(await getTopNodeY()).toBeLessThan(top);

  for (const [format, start] of Object.entries({ SVG: '<svg', PNG: 'PNG', dot: 'digraph' })) {
    const file = join(app.directory, `route.${format}`);
    await app.stubFileDialogs(file);
    await app.getButton('Save graph').click();
    await app.getButton(`Save as ${format}…`).click();
    await expect(app.page.getByText(`Saved to ${file}`)).toBeVisible();
    expect(readFileSync(file, 'latin1').slice(0, 100)).toContain(start);
  }
});

test('keeps the graph centred when its pane is resized', async ({ app }) => {
  const getOffsetFromCenter = async () =>
    (await app.getRenderedNodes())[0].x - (await app.getGraph().boundingBox())!.width / 2;
  await app.openSample('LLVM IR');
  const before = await getOffsetFromCenter();
  await app.getButton('Maximize the view').click();
  await expect.poll(getOffsetFromCenter).toBeCloseTo(before, -1);
});

test('keeps block positions stable across a step', async ({ app }) => {
  const getPositions = async () => new Map((await app.getRenderedNodes()).map(({ id, x, y }) => [id, [x, y]]));
  await app.openSample('LLVM IR');
  await app.selectFunction('route');
  await app.runPass('chr', 'function');
  await app.getButton('Before').click();
  const before = await getPositions();
  await app.getButton('After').click();
  const after = await getPositions();
  const commonIds = [...after.keys()].filter((id) => before.has(id));
  expect(commonIds.length).toBeGreaterThan(5);
  expect(commonIds.length).toBeLessThan(after.size);
  for (const id of commonIds) expect(after.get(id)).toEqual(before.get(id));
});

test.describe('linked views', () => {
  test('follow an Ion operand, and show its script', async ({ app }) => {
    await app.openSample('SpiderMonkey');
    await app.getButton('+ Text').click();
    await app.clickNode('1');
    await app.page.getByLabel('Function text').locator('.cm-marked').getByText('block 9').dblclick();
    await expect.poll(() => getSelectedNodeIds(app)).toEqual(['9']);
    await app.page.keyboard.press('Alt+b');
    await expect(app.page.getByLabel('Source text').locator('.cm-marked')).toContainText('function');
  });

  test("show an HHVM block's guards, and select it from the text", async ({ app }) => {
    await app.openSample('HHVM');
    await expect(app.getButton('+ Source')).toBeHidden();
    await app.getButton('+ Text').click();
    await app.page.getByLabel('Function text').getByText('Block 203').click();
    await expect(app.page.getByLabel('Block text')).toContainText('guard Local{0} :: Int');
    expect(await getSelectedNodeIds(app)).toEqual(['203']);
  });

  test('navigate from a remark to its block', async ({ app }) => {
    await app.openSample('LLVM IR');
    await app.runPass('chr', 'function', 'Preview');
    await app.showTab('Graph');
    await app.page.getByRole('listbox', { name: 'Remarks' }).getByRole('option').first().click();
    await expect.poll(() => getSelectedNodeIds(app)).toHaveLength(1);
  });

  test('share one selection between source, graph and text', async ({ app }) => {
    await app.openSample('LLVM IR');
    await app.selectFunction('route');
    await app.getButton('+ Source').click();
    await app.page
      .getByLabel('Source text')
      .getByText('digest * 33')
      .click({ position: { x: 30, y: 5 } });
    await expect(app.page.getByLabel('Block text')).toContainText('mul');
    const [label] = await getSelectedNodeIds(app);
    await app.getButton('+ Text').click();
    await app.waitUntilIdle();
    const text = app.page.getByLabel('Function text');
    await expect(text.locator('.cm-marked').first()).toContainText(`${label}:`);

    // Highlighting is asynchronous. Until it has created the token's element, a substring matches the whole line.
    await text.locator('.cm-marked').getByText('@digest', { exact: true }).first().dblclick();
    await expect(app.page.getByText('@digest = internal')).toBeVisible();
    await text.getByText('@note', { exact: true }).last().dblclick();
    await expect(getHeading(app, 'note')).toBeVisible();
  });

  test('navigate from inlined code to the call site, and prompt for a missing source file', async ({ app }) => {
    const file = join(app.directory, 'moved.ll');
    copyFileSync(join(ROOT, 'resources/samples/packets.ll'), file);
    await app.open(file);
    await app.selectFunction('receive');
    await submitSearch(app, '6364136223846793005');
    await expect(app.getButton('packets.c:56')).toBeVisible();
    await app.page.keyboard.press('ControlOrMeta+u');
    await expect(app.page.getByText('packets.c was not found')).toBeVisible();
    await app.stubFileDialogs(join(ROOT, 'resources/samples/packets.c'));
    await app.getButton('Locate the file…').click();
    await expect(app.page.getByLabel('Source text').locator('.cm-focus')).toContainText('r = next_random()');
    await app.restart();
    await expect(app.page.getByLabel('Source text')).toBeVisible();
  });
});
