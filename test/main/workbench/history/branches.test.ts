import { expect, it } from 'vitest';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import {
  addBranch,
  listBranches,
  removeBranch,
  renameBranch,
} from '../../../../src/main/workbench/history/branches.ts';
import { buildRecipe } from '../../../../src/main/workbench/history/reproduction.ts';
import { listSteps, moveHead } from '../../../../src/main/workbench/history/steps.ts';
import { removeModule } from '../../../../src/main/workbench/import/modules.ts';
import { diffFunctions } from '../../../../src/main/workbench/queries/diffs.ts';
import { listRemarks } from '../../../../src/main/workbench/queries/remarks.ts';
import { createWorkspaceWith, getSamplePath, openWorkspace } from '../../../support/workspace.ts';

const CHR = { passes: ['chr'], function: 'route' };
const CHAIN = { passes: ['chain'] };
const SIMPLIFY = { passes: ['simplify'], function: 'main' };

async function createHistory() {
  const fixture = await createWorkspaceWith(getSamplePath('packets.ll'));
  const { workspace, module, importStep } = fixture;
  const chrStep = applyStep(workspace, { module, request: CHR }).id;
  moveHead(workspace, { step: importStep });
  const { id: chainStep, newBranchName } = applyStep(workspace, { module, request: CHAIN });
  const getTree = () =>
    Object.fromEntries(listBranches(workspace, { module }).map(({ name, steps }) => [name, steps.map(({ id }) => id)]));
  const getText = (step: number) => Buffer.concat([...openWorkspace(workspace.store.file).getRevision(step).write()]);
  return { ...fixture, chrStep, chainStep, newBranchName, getTree, getText };
}

it('starts a branch after an undo, and keeps the code, remarks and recipe of each branch apart', async () => {
  const { workspace, importStep, chrStep, chainStep, newBranchName, getTree, getText } = await createHistory();
  expect(newBranchName).toBe('chain');
  expect(getTree()).toEqual({ main: [importStep, chrStep], chain: [importStep, chainStep] });
  expect(buildRecipe(workspace.store, chainStep).steps).toEqual([CHAIN]);
  const { rows } = listRemarks(workspace, { step: chainStep, offset: 0, limit: 1000 });
  expect(new Set(rows.map(({ step }) => step))).toEqual(new Set([chainStep]));

  const linear = await createWorkspaceWith(getSamplePath('packets.ll'));
  const { id } = applyStep(linear.workspace, { module: linear.module, request: CHAIN });
  expect(getText(chainStep).equals(Buffer.concat([...linear.workspace.getRevision(id).write()]))).toBe(true);

  const listChanged = (before: number, after: number) =>
    diffFunctions(workspace, { before: { step: before }, after: { step: after } }).rows.map(({ name }) => name);
  expect(new Set(listChanged(chrStep, chainStep))).toEqual(new Set(['route', ...listChanged(importStep, chainStep)]));
});

it('redoes along the current branch, and switches branches with the head', async () => {
  const { workspace, module, importStep, chrStep, chainStep } = await createHistory();
  const getStepIds = () => listSteps(workspace, { module }).map(({ id }) => id);
  moveHead(workspace, { step: importStep });
  expect(getStepIds()).toEqual([importStep, chainStep]);
  moveHead(workspace, { step: chrStep });
  expect(getStepIds()).toEqual([importStep, chrStep]);
  const [main] = listBranches(workspace, { module });
  expect(() => moveHead(workspace, { step: chainStep, branch: main.id })).toThrow('is not on branch');
});

it('adds a branch from requests without moving the head, and adds nothing on failure', async () => {
  const { workspace, module, importStep, chainStep, head, getTree } = await createHistory();
  const branch = addBranch(workspace, { module, name: 'main', requests: [SIMPLIFY, CHR, CHAIN] });
  expect(branch).toMatchObject({ name: 'main-2', skippedSteps: [{ index: 0 }] });
  expect(buildRecipe(workspace.store, branch.tip).steps).toEqual([CHR, CHAIN]);
  expect([head(), getTree()['main-2'][0]]).toEqual([chainStep, importStep]);

  const countSteps = () => workspace.store.selectColumn('SELECT count(*) FROM steps');
  const [tree, stepCount] = [getTree(), countSteps()];
  const requests = [CHR, { ...CHR, function: 'absent' }];
  expect(() => addBranch(workspace, { module, name: 'failed', requests })).toThrow('absent');
  expect([getTree(), countSteps()]).toEqual([tree, stepCount]);
});

it('renames and deletes branches, keeping the steps that another branch contains', async () => {
  const { workspace, module, importStep, chrStep, chainStep, getTree, getText } = await createHistory();
  const [main, current] = listBranches(workspace, { module });
  const { tip } = addBranch(workspace, { module, name: 'both', requests: [CHAIN], parent: chrStep });
  const expectedText = getText(tip);
  expect(() => renameBranch(workspace, { branch: current.id, name: 'both' })).toThrow('already has a branch');
  expect(() => renameBranch(workspace, { branch: current.id, name: ' ' })).toThrow('1 to 80');
  expect(() => removeBranch(workspace, { branch: current.id })).toThrow('is the current branch');
  renameBranch(workspace, { branch: current.id, name: ' switches ' });
  removeBranch(workspace, { branch: main.id });
  expect(getTree()).toEqual({ switches: [importStep, chainStep], both: [importStep, chrStep, tip] });
  expect(getText(tip).equals(expectedText)).toBe(true);
  removeModule(workspace, { module });
  expect(workspace.store.all('SELECT id FROM steps UNION SELECT id FROM branches')).toEqual([]);
});
