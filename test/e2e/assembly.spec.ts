import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NEWEST_LLVM } from '../../scripts/lib/llvm.ts';
import { AXE, expectAccessible } from './accessibility.ts';
import { expect, test, type App } from './app.ts';

const SOURCE = `#include <stdio.h>
static unsigned table[1 << 24];
static unsigned mix(unsigned x) {
  x ^= x >> 13;
  return x * 2654435761u;
}
__attribute__((noinline)) unsigned walk(unsigned n) {
  unsigned sum = 1;
  for (unsigned i = 0; i < n; i++) {
    sum = mix(sum + i);
    if (sum % 16 == 0)
      sum += table[sum >> 8]++;
    else if (sum == 77)
      puts("rare");
  }
  return sum;
}
int main(void) { printf("%u\\n", walk(20000000)); }
`;

const canRecord = spawnSync('perf', ['stat', '-e', 'cpu-clock:u', 'true']).status === 0;
const getSelectedNodes = async (app: App) => (await app.getRenderedNodes()).filter(({ selected }) => selected);

test('shares one selection between samples, source, assembly and the graph', async ({ app }) => {
  test.skip(!canRecord);
  await app.page.evaluate(AXE);
  writeFileSync(join(app.directory, 'walk.c'), SOURCE);
  await app.open(join(app.directory, 'walk.c'));
  await app.getDialog().getByLabel('Compiler flags').fill('-g');
  await app.getButton('Compile').click();
  await app.getButton('Record').click();
  await app.getDialog().getByRole('button', { name: 'Record' }).click();
  await expect(app.getDialog().getByText('The profile is stored')).toBeVisible();
  await app.getButton('Close').click();
  const run = (file: string, ...args: string[]) => execFileSync(file, args, { cwd: app.directory, stdio: 'pipe' });
  run(`clang-${NEWEST_LLVM}`, '-O2', '-g', '-Wl,--build-id', 'walk.c', '-o', 'walk');
  run('perf', 'record', '-N', '-e', 'cpu-clock:u', './walk');
  await app.stubFileDialogs(join(app.directory, 'perf.data'));
  await app.getButton('Open').click();
  await expect(app.page.getByRole('tab', { name: 'Time', selected: true })).toBeVisible();
  await app.selectFunction('walk');
  await app.showTab('Source');

  const [source, assembly] = ['Source text', 'Assembly'].map((name) => app.page.getByRole('textbox', { name }));
  await expect(app.page.locator('.cm-samples').getByText('%').first()).toBeVisible();
  await source.getByText('table[sum >>').click();
  await expect(assembly.locator('.cm-marked').first()).toContainText('walk.c:12');
  await assembly.locator('.cm-line', { hasText: 'imull' }).first().click();
  await expect(source.locator('.cm-focus')).toContainText('2654435761');
  await expectAccessible(app, 'sampled assembly');

  await app.showTab('Graph');
  expect(await getSelectedNodes(app)).toMatchObject([{ summary: expect.arrayContaining(['if (sum & 15) == 0']) }]);
  await app.page.getByLabel('Colour by').selectOption('time-per-execution');
  await expect(app.page.getByText(/of time is in no block/)).toBeVisible();
  await expect
    .poll(() => app.getRenderedNodes())
    .toContainEqual(expect.objectContaining({ label: expect.stringContaining('walk.c:12'), hotness: 1 }));
  await expectAccessible(app, 'graph coloured by time');
});

test('annotates a function of a profile that is open without its module', async ({ app }) => {
  await app.page.evaluate(AXE);
  const [source, profile] = ['walk.c', 'callgrind.out'].map((name) => join(app.directory, name));
  writeFileSync(source, SOURCE);
  writeFileSync(profile, `events: Ir\nfl=${source}\nfn=walk\n10 25\n12 75\n`);
  await app.stubFileDialogs(profile);
  await app.getButton('Open').click();
  await app.getButton('Bottom-up').click();
  await app.page.getByText('walk', { exact: true }).click();
  await app.getButton('Annotate').click();
  await expect(app.getDialog().locator('.cm-focus')).toContainText('walk.c:12  sum += table');
  await expect(app.getDialog().getByText('75.0%')).toBeVisible();
  await expectAccessible(app, 'annotation');
});

test('compiles a function without samples, and diffs the assembly of a step', async ({ app }) => {
  await app.page.evaluate(AXE);
  await app.openSample('LLVM IR');
  await app.selectFunction('route');
  await app.showTab('Source');
  await app.page.getByRole('checkbox', { name: 'Assembly' }).check();
  const assembly = app.page.getByRole('textbox', { name: 'Assembly' });
  await assembly
    .locator('.cm-line', { hasText: /testb.*packets\.c/ })
    .first()
    .click();
  await expect(app.page.getByRole('textbox', { name: 'Source text' }).locator('.cm-focus')).toContainText('if');

  await app.runPass('chr', 'function');
  await app.showTab('Diff');
  await app.getButton('Assembly').click();
  await expect(app.page.getByText(/\d+ → \d+ machine instructions/)).toBeVisible();
  await expect(app.page.locator('.cm-changedLine', { hasText: /testb +\$31/ })).toBeVisible();
  await expectAccessible(app, 'assembly diff');
});

test('opens a function from the hot calls, and selects an edge and a folded group by keyboard', async ({ app }) => {
  await app.page.evaluate(AXE);
  await app.openSample('LLVM IR');
  await app.getButton('Hot calls').click();
  await app.clickNode('route');
  await expectAccessible(app, 'hot calls');
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('img', { name: /^Graph of route,/ })).toBeVisible();

  const nodes = (await app.getRenderedNodes()).sort((a, b) => a.y - b.y);
  await app.clickNode(nodes[0].id);
  await app.page.keyboard.press('e');
  await expect(app.page.getByText(/^Edge to \S+ true/)).toBeAttached();
  await app.page.keyboard.press('e');
  await expect(app.page.getByText(/^Edge to \S+ false/)).toBeAttached();

  await app.page.keyboard.press('ControlOrMeta+[');
  await expect.poll(async () => (await app.getRenderedNodes()).map(({ kind }) => kind)).toContain('region');
  await app.page.keyboard.press('Escape');
  await app.page.keyboard.press('Space');
  await expect.poll(() => getSelectedNodes(app)).toMatchObject([{ kind: 'region' }]);
  await app.showTab('Region');
  expect(await getSelectedNodes(app)).toMatchObject([{ kind: 'region' }]);
});
