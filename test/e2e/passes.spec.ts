import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { runCli } from '../support/cli.ts';
import { runIr } from '../support/llvm.ts';
import { expect, test, type App } from './app.ts';

const SAMPLE = join(ROOT, 'resources/samples/packets.ll');

const readText = (file: string) => readFileSync(file, 'utf8');
const getPreview = (app: App) => app.page.getByRole('region', { name: 'Preview' });
const countNodes = async (app: App, status: string) =>
  (await app.getRenderedNodes()).filter((node) => node.status === status).length;

/** Asserts that the export prints the same output as the sample, and that the CLI reproduces it from the recipe. */
async function expectSameOutput(app: App) {
  const exportedText = readText(await app.export('out.ll'));
  expect(runIr(exportedText)).toMatchObject({ status: 0, stdout: runIr(readText(SAMPLE)).stdout });
  await app.showTab('History');
  const recipe = await saveFile(app, 'recipe.json', () => app.getButton('Save recipe').click());
  expect(runCli('optimize', SAMPLE, '--recipe', recipe).stdout === exportedText).toBe(true);
}

async function saveFile(app: App, name: string, triggerSave: () => Promise<unknown>) {
  const file = join(app.directory, name);
  await app.stubFileDialogs(file);
  await triggerSave();
  await expect(app.page.getByText(`Exported to ${file}`)).toBeVisible();
  return file;
}

test.beforeEach(async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.selectFunction('route');
});

test('previews a pass as its form is edited, explains a missed optimization, and applies it', async ({ app }) => {
  await app.runPass('chr', 'function', 'Preview');
  expect(await countNodes(app, 'added')).toBeGreaterThan(0);
  await expect(app.page.getByText('As imported')).toBeVisible();
  await expect(app.page.getByLabel('Text diff')).toContainText('branch_weights');

  await app.getButton('Options of chr').click();
  await app.page.getByRole('spinbutton', { name: 'bias' }).fill('1');
  await app.waitUntilIdle();
  await app.page.getByRole('option', { name: 'threshold of 100%' }).first().click();
  await expect(app.page.getByLabel('Selected remark')).toContainText(/Value0\.\d+Threshold1/);

  await app.showTab('History');
  await app.getButton('Change chr.bias').click();
  await expect(app.page.getByRole('spinbutton', { name: 'bias' })).toBeFocused();
  await app.page.getByRole('spinbutton', { name: 'bias' }).fill('0.99999');
  await expect(app.page.getByLabel('Selected remark')).toContainText('threshold of 99.999%');
  await app.getButton('Reset').click();
  await app.waitUntilIdle();
  await app.getButton('Apply').click();
  await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
  await expect(getPreview(app)).toBeHidden();
  await app.getButton('Side by side').click();
  await expect(app.getGraph()).toHaveCount(2);
  await expect(app.page.getByLabel('Text before')).toBeVisible();
  await app.waitUntilIdle();
});

test('persists options per module across a restart', async ({ app }) => {
  await app.getButton('Options of prune').click();
  await app.page.getByRole('spinbutton', { name: 'threshold' }).fill('0.25');
  await app.restart();
  await expect(app.page.getByText('prune.threshold=0.25')).toBeVisible();
  await app.open(join(ROOT, 'resources/samples/shop.hhvm.txt'));
  await expect(app.page.getByRole('region', { name: 'relax-guards' })).toBeVisible();
  await expect(app.getButton('Reset')).toBeHidden();
});

test('names the instruction that blocks a candidate', async ({ app }) => {
  const file = join(app.directory, 'pinned.ll');
  writeFileSync(
    file,
    `declare void @once() noduplicate
declare void @rare()
define void @f(i1 %a, i1 %b) !prof !0 {
entry:
  br i1 %a, label %middle, label %first, !prof !1
first:
  call void @rare()
  br label %middle
middle:
  call void @once()
  br i1 %b, label %end, label %second, !prof !1
second:
  call void @rare()
  br label %end
end:
  ret void
}
!0 = !{!"function_entry_count", i64 1000000}
!1 = !{!"branch_weights", i32 999999, i32 1}
`,
  );
  await app.open(file);
  await expect(app.page.getByRole('heading', { name: 'f', exact: true })).toBeVisible();
  await app.runPass('chr', 'function', 'Preview');
  await expect(getPreview(app)).toContainText('Nothing would change');
  await app.page.getByRole('listbox', { name: 'Remarks' }).getByRole('option').first().click();
  await expect(app.page.getByLabel('Selected remark')).toContainText('Blocked bycall void @once()');
});

test('specializes a callee, and shows short demangled names for C++ functions', async ({ app }) => {
  const file = join(app.directory, 'scale.cpp');
  writeFileSync(
    file,
    `namespace geo {
[[gnu::noinline]] int scale(int x, int mode) {
  volatile int bits = x;
  return bits / mode + bits % (mode * mode + 1) + (mode << 3) * (mode - 1) * bits;
}
[[gnu::noinline]] int run(int n) {
  int sum = scale(n, n);
  for (int i = 0; i < n; i++) sum ^= scale(i, 1);
  return sum;
}
}
int main(int count, char **) { return geo::run(count * 100000) == 1; }
`,
  );
  await app.open(file);
  await app.getButton('Compile').click();
  await expect(app.getDialog()).toBeHidden();
  await app.getButton('Record').click();
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await app.getButton('Close').click();
  await app.page.getByRole('option', { name: 'geo::run' }).click();

  await app.runPass('Pipeline', 'function', 'Preview');
  await expect(getPreview(app)).toContainText('guard-widening on geo::run');
  await expect(app.page.getByRole('listbox', { name: 'Remarks' })).toContainText(
    'Function specialization of geo::scale for',
  );
  await app.getButton('Apply').click();
  await app.getButton('geo::scale (.specialized)').click();
  await expect(app.page.getByLabel('Text diff')).toContainText(/define internal .*\.specialized/);
  await app.showTab('History');
  await expect(app.page.getByRole('button', { name: 'guard-widening on geo::run' })).toBeVisible();
});

test('compares any two steps, replays them as a recipe, and exports a report and remarks', async ({ app }) => {
  await app.runPass('chr', 'function');
  await app.runPass('chain', 'module');
  await app.showTab('History');
  await app.getButton('Diff of step 2').click();
  await app.page.getByLabel('Step before').selectOption({ index: 0 });
  await app.page.getByLabel('Changed function', { exact: true }).selectOption('route');
  expect(await countNodes(app, 'added')).toBeGreaterThan(0);

  await app.showTab('Remarks');
  expect(readText(await saveFile(app, 'remarks.csv', () => app.getButton('CSV').click()))).toContain('"chr","route"');
  expect(readText(await saveFile(app, 'remarks.yaml', () => app.getButton('YAML').click()))).toContain('--- !Passed');
  const remarks = JSON.parse(readText(await saveFile(app, 'remarks.json', () => app.getButton('JSON').click())));
  expect(remarks).toContainEqual(expect.objectContaining({ pass: 'chain', verdict: 'applied' }));

  const source = join(app.directory, 'packets.c');
  writeFileSync(source, 'quoted_line();\n'.repeat(500));
  await app.getButton('Report').click();
  await app.stubFileDialogs(source);
  await app.getButton('Add source files…').click();
  await expect(app.page.getByLabel('Source files')).toContainText(source);
  expect(readText(await saveFile(app, 'report.html', () => app.getButton('Export…').click()))).toContain('quoted_line');
  await app.getButton('Report').click();
  expect(readText(await saveFile(app, 'plain.html', () => app.getButton('Export…').click()))).not.toContain(
    'quoted_line',
  );

  const recipe = await saveFile(app, 'recipe.json', () => app.getButton('Save recipe').click());
  const manualExport = readText(await app.export('by-hand.ll'));
  await app.page.getByRole('button', { name: /Imported(?! profile)/ }).click();
  await app.stubFileDialogs(recipe);
  await app.getButton('Apply recipe').click();
  await app.getButton('Apply 2 steps').click();
  await expect(app.page.getByText('Step 2 of 2')).toBeVisible();
  await app.waitUntilIdle();
  expect(readText(await app.export('replayed.ll'))).toBe(manualExport);
});

test('outlines selected blocks, and follows the call to the new function', async ({ app }) => {
  await app.page.getByLabel('Fold cold code').uncheck();
  await app.clickNode('29');
  await app.clickNode('34', ['Shift']);
  await expect(app.page.getByText('second entry: block 34 is reached from 33')).toBeVisible();
  await expect(app.getButton('Outline')).toBeDisabled();

  await app.clickNode('33', ['Shift']);
  await expect(app.page.getByRole('region', { name: 'Inputs' })).toContainText('ptr %0');
  await expect(app.page.getByRole('region', { name: 'Exits' }).getByRole('button')).toHaveCount(2);
  await app.runPass('chr', 'region', 'Preview');
  await expect(getPreview(app)).toContainText('chr on 3 blocks of route');
  await expect(app.page.getByText('(in 29, 34)')).toBeVisible();
  await app.getButton('Discard').click();
  await app.showTab('Graph');
  await app.showTab('Region');
  await app.getButton('Outline').click();
  await app.waitUntilIdle();
  await app.page.getByLabel('Text diff').locator('.link').first().click();
  await expect(app.page.getByLabel('Text diff')).toContainText(/define internal .*@route\.(outlined|cold)/);
  await expectSameOutput(app);
});

test('previews what a prune threshold removes, and marks one edge as a bailout', async ({ app }) => {
  await app.getButton('Options of prune').click();
  const slider = app.page.getByRole('slider', { name: 'Preview threshold' });
  await slider.fill('0.02');
  const lowThresholdCount = await countNodes(app, 'removed');
  await slider.fill('0.8');
  await expect.poll(() => countNodes(app, 'removed')).toBeGreaterThan(lowThresholdCount);
  await app.getButton('Discard').click();

  await app.showTab('Graph');
  await app.getGraph().evaluate((container) => {
    const edges = (container as unknown as { _cyreg: { cy: cytoscape.Core } })._cyreg.cy.edges();
    edges
      .filter((edge) => edge.data('edge').probability > 0 && edge.data('edge').probability < 0.1)
      .first()
      .emit({ type: 'tap', originalEvent: new MouseEvent('click') } as never);
  });
  await app.waitUntilIdle();
  await app.getButton('Mark as bailout').click();
  await expect(app.page.getByLabel('New functions')).toContainText('route.');
  await expectSameOutput(app);
});

test('previews one member of a pipeline, with timings and verification after each pass', async ({ app }) => {
  await app.runPass('chain', 'module', 'Preview');
  await app.getButton('4 passes').click();
  await app.getButton('Preview pgo-icall-prom').click();
  await expect(getPreview(app)).toContainText('pgo-icall-prom on the module');
  await getPreview(app).getByTitle('Time of each pass').click();
  const timings = getPreview(app).getByRole('list', { name: 'Pass timings' });
  await expect(timings).toContainText(/ms\s*pgo-icall-prom/);
  await getPreview(app).getByLabel('Verify each pass').check();
  await expect(timings).toContainText('(verify each)');
});
