import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyStep } from '../../../src/main/workbench/history/apply-step.ts';
import { exportModule } from '../../../src/main/workbench/history/export-module.ts';
import { listSteps, moveHead } from '../../../src/main/workbench/history/steps.ts';
import { computeIrDigest } from '../../../src/main/services/llvm/ir-digest.ts';
import { parseRecipe } from '../../../src/main/services/recipe.ts';
import { exportRecipe, exportRemarks, exportReport, readRecipe } from '../../../src/main/workbench/history/reports.ts';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';
import { getSamplePath, createWorkspaceWith } from '../../support/workspace.ts';

const readText = (file: string) => readFileSync(file, 'utf8');

test.each([
  [
    'packets.ll',
    [{ passes: ['chr'], function: 'route' }, { passes: ['chain', 'prune'] }, { passes: ['outline', 'simplify'] }],
  ],
  ['orders.ion.json.gz', [{ passes: ['prune'] }, { passes: ['simplify'] }]],
  ['shop.hhvm.txt', [{ passes: ['select-regions'] }, { passes: ['prune', 'chain'] }, { passes: ['relax-guards'] }]],
])('replays a workspace’s steps on %s to the same bytes and remarks', async (name, requests) => {
  const directory = createTestDirectory();
  const resolvePath = (file: string) => join(directory, file);
  const { workspace, module, importStep, head } = await createWorkspaceWith(getSamplePath(name));
  const savedRequests = requests.filter((request) => applyStep(workspace, { module, request }).hasChanges);
  expect(savedRequests.length).toBeGreaterThan(1);
  const step = head();
  moveHead(workspace, { step: importStep });
  exportModule(workspace, { step, path: resolvePath('app.out') });
  exportRemarks(workspace, { step, path: resolvePath('app.json') });
  exportRecipe(workspace, { step, path: resolvePath('recipe.json') });
  await exportReport(workspace, { step, path: resolvePath('app.html') });

  const outputs = [
    '-o',
    resolvePath('cli.out'),
    '--remarks',
    resolvePath('cli.json'),
    '--report',
    resolvePath('cli.html'),
  ];
  expect(runCli('optimize', getSamplePath(name), '--recipe', resolvePath('recipe.json'), ...outputs).status).toBe(0);
  expect(readText(resolvePath('cli.out')) === readText(resolvePath('app.out'))).toBe(true);
  expect(readText(resolvePath('cli.json'))).toBe(readText(resolvePath('app.json')));
  const [app, cli] = ['app.html', 'cli.html'].map(
    (file) => readText(resolvePath(file)).split('<section id="reproduce"')[0],
  );
  expect(app).toContain('<svg');
  expect(cli === app).toBe(true);

  expect(await readRecipe(workspace, { module, path: resolvePath('recipe.json') })).toEqual(savedRequests);
  expect(listSteps(workspace, { module })).toHaveLength(savedRequests.length + 1);
  exportRecipe(workspace, { step: listSteps(workspace, { module })[1].id, path: resolvePath('first.json') });
  expect(await readRecipe(workspace, { module, path: resolvePath('first.json') })).toEqual([savedRequests[0]]);
});

test('saves a recipe that reproduces the output, and rejects it for another format', () => {
  const [recipe, output] = ['recipe.json', 'out'].map((name) => join(createTestDirectory(), name));
  const first = runCli('optimize', getSamplePath('packets.ll'), '--passes', 'chr,simplify', '--save-recipe', recipe);
  expect(first.stdout).not.toBe(readText(getSamplePath('packets.ll')));
  expect(runCli('optimize', getSamplePath('packets.ll'), '--recipe', recipe)).toMatchObject({
    status: 0,
    stdout: first.stdout,
  });
  const mismatchResult = runCli('optimize', getSamplePath('shop.hhvm.txt'), '--recipe', recipe, '-o', output);
  expect(mismatchResult).toMatchObject({ status: 1, stderr: expect.stringContaining('this recipe is for llvm input') });
  expect(existsSync(output)).toBe(false);
});

const createRecipeText = (fields: object) =>
  JSON.stringify({ hotbenchRecipe: 1, format: 'llvm', steps: [], ...fields });

test('rejects a workspace recipe that starts from another snapshot', async () => {
  const path = join(createTestDirectory(), 'recipe.json');
  writeFileSync(path, createRecipeText({ format: 'ion', snapshot: 'GVN' }));
  const { workspace, module } = await createWorkspaceWith(getSamplePath('orders.ion.json.gz'));
  await expect(readRecipe(workspace, { module, path })).rejects.toThrow('starts from the snapshot "GVN"');
});

test.each([
  ['{"steps": [', /not JSON/],
  ['{}', /hotbenchRecipe: missing/],
  [createRecipeText({ hotbenchRecipe: 2 }), /newer Hotbench/],
  [createRecipeText({ steps: [{ passes: ['chr'], functoin: 'f' }] }), /steps\[0\].*functoin/],
  [createRecipeText({ steps: [{ passes: ['chr'] }, { passes: ['unroll'] }] }), /step 2 .*Unknown pass "unroll"/],
  [createRecipeText({ steps: [{ passes: ['relax-guards'] }] }), /supports only hhvm input, not llvm/],
  [createRecipeText({ steps: [{ passes: ['chr'], settings: { 'chr.speed': 1 } }] }), /no option "speed"/],
])('rejects the recipe %s', (text, message) => {
  expect(() => parseRecipe({ name: 'r.json', bytes: Buffer.from(text) })).toThrow(message);
});

test('reads a recipe with a byte order mark and CRLF', () => {
  const bytes = Buffer.from(`\ufeff${createRecipeText({ steps: [{ passes: ['chr'] }] })}\r\n`);
  expect(parseRecipe({ name: 'r.json', bytes }).steps).toEqual([{ passes: ['chr'] }]);
});

test('reports the candidates of each pass, without changing the output', () => {
  const report = join(createTestDirectory(), 'report.html');
  const command = ['optimize', getSamplePath('orders.ion.json.gz'), '--passes', 'prune,simplify'];
  expect(runCli(...command, '--report', report).stdout === runCli(...command).stdout).toBe(true);
  expect(readText(report)).toMatch(/Step 1: prune, simplify on[^]*<td class="text">prune<\/td>/);
});

test('takes only measurements of its own code, and headlines the result against the input', () => {
  const directory = createTestDirectory();
  const [output, report, recipe] = ['out.ll', 'report.html', 'recipe.json'].map((name) => join(directory, name));
  const input = getSamplePath('packets.ll');
  writeFileSync(recipe, createRecipeText({ steps: [{ passes: ['chain'] }, { passes: ['chr'] }] }));
  const runOptimize = (...flags: string[]) => runCli('optimize', input, '-o', output, ...flags);
  const getDigest = (file: string) => computeIrDigest([readFileSync(file)]);
  const writeMeasurement = (ratio: number, ...digests: string[]) => {
    const [before, after] = digests.map((sha256) => ({
      name: 'a.ll',
      sha256,
      medianSeconds: 1,
      seconds: [],
      codeBytes: 1,
    }));
    const timing = { verdict: 'faster', ratio, interval: [0.4, 0.95], confidence: 0.99, rounds: 10, status: 0 };
    const file = join(directory, `${ratio}.json`);
    writeFileSync(file, JSON.stringify({ ...timing, before, after }));
    return `--report-measurement=${file}`;
  };
  runOptimize('--passes', 'chain');
  const middle = writeMeasurement(0.5, getDigest(input), getDigest(output));
  runOptimize('--recipe', recipe);
  const endToEndMeasurement = writeMeasurement(0.9, getDigest(input), getDigest(output));

  expect(runOptimize('--recipe', recipe, '--report', report, endToEndMeasurement, middle).status).toBe(0);
  const [header, measurements] = readText(report).split('<section');
  expect(header).toContain('<strong>−10.0%</strong>');
  expect(measurements).toMatch(/The result \(step 2\) against the input[^]*Step 1 against the input/);
  const { status, stderr } = runOptimize('--passes', 'chain', '--report', report, endToEndMeasurement);
  expect([status, stderr]).toEqual([1, expect.stringContaining('the measurement is of other code')]);
});
