import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Core } from 'cytoscape';
import { ROOT } from '../../scripts/lib/paths.js';
import { getLlvmToolName, runProgram } from '../../scripts/lib/llvm.ts';
import { getShiftColor } from '../../src/shared/graph-style.ts';
import { expect, test, type App } from './app.ts';

const SOURCE = readFileSync(join(ROOT, 'test/fixtures/two-moods.c'), 'utf8');

const getProfileItem = (app: App, name: string) => app.page.getByRole('listitem', { name, exact: true });
const getDifferences = (app: App, metric: RegExp) =>
  app.page.getByRole('listbox', { name: metric }).getByRole('option');

function writeIr(app: App, source: string) {
  const file = join(app.directory, 'moods.ll');
  const flags = ['-O2', '-S', '-emit-llvm', '-Xclang', '-disable-llvm-passes', '-x', 'c', '-', '-o', file];
  expect(runProgram(getLlvmToolName('clang'), flags, source).status).toBe(0);
  return file;
}

/** Opens the program with one profile per workload. The second profile is selected. */
async function openWithTwoProfiles(app: App) {
  const program = join(app.directory, 'moods');
  runProgram(getLlvmToolName('clang'), ['-O2', '-fprofile-generate', '-x', 'c', '-', '-o', program], SOURCE);
  const profiles = ['calm', 'wild'].map((name, workloadIndex) => {
    const rawProfilePath = join(app.directory, `${name}.profraw`);
    runProgram('env', [`LLVM_PROFILE_FILE=${rawProfilePath}`, program, String(workloadIndex)]);
    return rawProfilePath;
  });
  await app.open(writeIr(app, SOURCE), ...profiles);
  await app.showTab('Profiles');
}

async function showDifferences(app: App, kind: string) {
  await app.page.getByRole('group', { name: 'Kind of difference' }).getByRole('button', { name: kind }).click();
  await app.waitUntilIdle();
}

const getFillColors = (app: App) =>
  app.getGraph().evaluate((container) => {
    const { cy } = (container as unknown as { _cyreg: { cy: Core } })._cyreg;
    return cy.nodes('.box').map((box) => box.data('fill'));
  });

test('switches, compares, merges, renames and deletes profiles', async ({ app }) => {
  await app.page.emulateMedia({ colorScheme: 'light' });
  await openWithTwoProfiles(app);
  await app.selectFunction('twice');
  await expect(app.page.getByText('50,000 calls')).toBeVisible();
  await app.getButton('calm').click();
  await expect(app.page.getByText('200,000 calls')).toBeVisible();
  await expect(app.page.locator('footer')).toContainText('Profile: calm');

  await getProfileItem(app, 'wild').getByRole('button', { name: 'Compare' }).click();
  await expect(getDifferences(app, /^Fraction/).filter({ hasText: 'halve' })).toContainText(/0\.0%\s*→\s*[1-9]/);
  await showDifferences(app, 'Calls');
  await expect(getDifferences(app, /indirect call/)).toHaveText([/100\.0%\s*→\s*25\.0%.*twice/, /75\.0%.*halve/]);
  await showDifferences(app, 'Branches');
  await getDifferences(app, /most likely arm/)
    .filter({ hasText: 'step' })
    .click();
  expect((await app.getRenderedNodes()).filter(({ selected }) => selected)).toHaveLength(1);
  expect(await getFillColors(app)).toContain(getShiftColor(1));
  await app.getButton('Swap profiles').click();
  await app.waitUntilIdle();
  expect(await getFillColors(app)).toContain(getShiftColor(-1));
  await app.restart();
  await expect(app.getGraph()).toBeVisible();
  await expect.poll(() => getFillColors(app)).toContain(getShiftColor(-1));

  await app.runPass('chain', 'module');
  await app.showTab('Profiles');
  await getProfileItem(app, 'wild').getByRole('button', { name: 'Failure rates' }).click();
  await expect(app.page.getByText('Higher failure rate in wild: 1 of 1 speculation')).toBeVisible();
  await expect(getDifferences(app, /^Failure rate/)).toContainText('Guard fails 0 → 150K times');

  await app.getButton('Merge').click();
  await app.page.getByLabel('Weight of wild').fill('3');
  await app.getDialog().getByRole('button', { name: 'Merge' }).click();
  await expect(getProfileItem(app, 'Merged')).toContainText('1 × calm + 3 × wild');
  await app.selectFunction('halve');
  await expect(app.page.getByText('450,000 calls')).toBeVisible();

  for (const name of ['calm', 'both']) {
    await app.getButton('Rename Merged').click();
    await app.page.getByLabel('Profile name').fill(name);
    await app.page.keyboard.press('Enter');
    await app.waitUntilIdle();
  }
  await expect(app.page.getByText('already has a profile named calm')).toBeVisible();
  await app.getButton('Delete both').click();
  await app.getButton('Delete permanently').click();
  await expect(app.page.getByText('150,000 calls')).toBeVisible();
  await expect(app.page.getByRole('list', { name: 'Profiles' }).locator('strong')).toHaveText(['wild', 'calm']);
});

test('shows how stored profiles match a new build, and removes the old module', async ({ app }) => {
  await openWithTwoProfiles(app);
  await app.open(writeIr(app, SOURCE.replace('return x / 2;', 'if (x == 77) puts("77"); return x / 2;')));
  await getProfileItem(app, 'wild').getByRole('button', { name: 'partial match' }).click();
  await expect(app.getDialog()).toContainText('1 mismatched');
  await expect(app.getDialog().getByRole('option')).toHaveText(/halve\s*mismatched/);
  await app.getButton('Close').click();

  await app.getButton('Start page').click();
  await expect(app.page.getByText('moods.ll (2)')).toBeVisible();
  await app.getButton('Remove moods.ll').click();
  await app.getButton('Remove with its steps and profiles').click();
  await app.waitUntilIdle();
  const [remainingModule, ...otherModules] = await app.call('listModules', {});
  expect(otherModules).toEqual([]);
  expect(await app.call('listProfiles', { module: remainingModule.id })).toHaveLength(2);
});
