import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { expect, it } from 'vitest';
import { addBranch } from '../../../src/main/workbench/history/branches.ts';
import { diffTexts } from '../../../src/main/workbench/queries/diffs.ts';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';
import { createWorkspaceWith, getSamplePath } from '../../support/workspace.ts';

it('adds, compares, switches, exports, renames and deletes branches', async () => {
  const { workspace, module, importStep } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const runHistory = (...args: string[]) => runCli('history', ...args, '--workspace', workspace.store.file);
  const request = { passes: ['chr'], function: 'route' };
  const { tip } = addBranch(workspace, { module, name: 'chr', requests: [request] });
  const recipe = join(createTestDirectory(), 'recipe.json');
  runHistory('export', 'chr', '--save-recipe', recipe);
  expect(JSON.parse(readFileSync(recipe, 'utf8')).steps).toEqual([request]);
  expect(runHistory('add', 'copy', '--recipe', recipe).stdout).toBe('branch copy: 1 step added\n');
  expect(runHistory('diff', 'chr', 'copy').stdout).toBe('No function differs.\n');
  expect(runHistory('diff', '0', 'copy:1').stdout).toMatch(/\d+ -> \d+ +changed +route\n$/);
  const texts = diffTexts(workspace, { before: { step: importStep }, after: { step: tip }, name: 'route' });
  expect(applyPatch(texts.before, runHistory('diff', 'main', 'chr', '--function', 'route').stdout)).toBe(texts.after);

  expect(runHistory('switch', 'chr:2')).toMatchObject({ status: 1, stderr: expect.stringContaining('ends at step 1') });
  runHistory('switch', 'copy');
  runHistory('rename', 'copy', 'best');
  runHistory('delete', 'chr');
  expect(JSON.parse(runHistory('--json').stdout)).toEqual([
    {
      name: 'main',
      current: false,
      steps: [{ id: 1, current: false, passes: [], changedFunctions: 0, measurements: [] }],
    },
    {
      name: 'best',
      current: true,
      steps: [
        { id: 1, current: false, passes: [], changedFunctions: 0, measurements: [] },
        { id: 3, current: true, ...request, changedFunctions: 1, measurements: [] },
      ],
    },
  ]);
});
