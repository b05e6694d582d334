import { expect, it } from 'vitest';
import type { Module } from '../../../../src/main/core/ir/module.ts';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { listFunctions } from '../../../../src/main/workbench/queries/functions.ts';
import { listSteps, moveHead, listStepsChangingFunction } from '../../../../src/main/workbench/history/steps.ts';
import { listRemarks } from '../../../../src/main/workbench/queries/remarks.ts';
import { openWorkspace, getSamplePath, createWorkspaceWith } from '../../../support/workspace.ts';
import { runStep } from '../../../../src/main/services/run-step.ts';

const ORDERS = getSamplePath('orders.ion.json.gz');
const [FIRST_FUNCTION, SECOND_FUNCTION] = ['orders.js:9', 'orders.js:21'];
const page = { offset: 0, limit: 100 };
const createPruneRequest = (name: string) => ({ passes: ['prune'], function: name });
const printModule = (module: Module) => Buffer.concat([...module.write()]).toString();

it('restores the same revision after a restart as the steps produce in memory', async () => {
  const { workspace, module, importStep, head: getHead } = await createWorkspaceWith(ORDERS);
  const requests = [createPruneRequest(FIRST_FUNCTION), createPruneRequest(SECOND_FUNCTION)];
  for (const request of requests) applyStep(workspace, { module, request });
  const expected = requests.reduce(
    (revision, request) => runStep(revision, request),
    workspace.getRevision(importStep),
  );
  const reopenedWorkspace = openWorkspace(workspace.store.file);
  expect(printModule(reopenedWorkspace.getRevision(getHead()))).toBe(printModule(expected));
  expect(printModule(reopenedWorkspace.getRevision(importStep))).not.toBe(printModule(expected));
});

it('stores the changed functions and remarks of each step', async () => {
  const { workspace, module, importStep } = await createWorkspaceWith(ORDERS);
  const firstResult = applyStep(workspace, { module, request: createPruneRequest(FIRST_FUNCTION) });
  const secondResult = applyStep(workspace, { module, request: createPruneRequest(SECOND_FUNCTION) });
  expect(firstResult).toMatchObject({ changedFunctionCount: 1, hottestChangedFunction: FIRST_FUNCTION });
  expect(listStepsChangingFunction(workspace, { step: secondResult.id, name: FIRST_FUNCTION })).toEqual([
    firstResult.id,
  ]);
  expect(listFunctions(workspace, { step: firstResult.id, changedOnly: true, ...page }).rows).toMatchObject([
    { name: FIRST_FUNCTION },
  ]);
  expect(listRemarks(workspace, { step: importStep, ...page }).totalCount).toBe(0);
  expect(listRemarks(workspace, { step: secondResult.id, ...page }).rows[0]).toMatchObject({
    step: secondResult.id,
    function: SECOND_FUNCTION,
  });
  expect(
    listRemarks(workspace, { step: secondResult.id, function: FIRST_FUNCTION, kind: 'applied', ...page }).totalCount,
  ).toBe(firstResult.appliedCount);
});

it('lists undone steps until a new step starts another branch', async () => {
  const { workspace, module, importStep, head: getHead } = await createWorkspaceWith(ORDERS);
  const getStepIds = () => listSteps(workspace, { module }).map(({ id }) => id);
  const undoneStep = applyStep(workspace, { module, request: createPruneRequest(FIRST_FUNCTION) }).id;
  moveHead(workspace, { step: importStep });
  expect([getHead(), getStepIds()]).toEqual([importStep, [importStep, undoneStep]]);
  const { id } = applyStep(workspace, { module, request: createPruneRequest(SECOND_FUNCTION) });
  expect(getStepIds()).toEqual([importStep, id]);
  expect(id).toBeGreaterThan(undoneStep);
  expect(listStepsChangingFunction(workspace, { step: id, name: FIRST_FUNCTION })).toEqual([]);
});

it('preserves the history, including undone steps, when a step fails', async () => {
  const { workspace, module, importStep } = await createWorkspaceWith(ORDERS);
  applyStep(workspace, { module, request: createPruneRequest(FIRST_FUNCTION) });
  moveHead(workspace, { step: importStep });
  expect(() => applyStep(workspace, { module, request: createPruneRequest('absent') })).toThrow(/no function "absent"/);
  expect(listSteps(workspace, { module })).toHaveLength(2);
});

it('does not overwrite a step saved by another process', async () => {
  const { workspace, module } = await createWorkspaceWith(ORDERS);
  const otherWorkspace = openWorkspace(workspace.store.file);
  const progress = () => applyStep(otherWorkspace, { module, request: createPruneRequest(SECOND_FUNCTION) });
  expect(() => applyStep(workspace, { module, request: createPruneRequest(FIRST_FUNCTION) }, { progress })).toThrow(
    /another task or process changed/,
  );
  expect(listSteps(workspace, { module }).map(({ request }) => request?.function)).toEqual([
    undefined,
    SECOND_FUNCTION,
  ]);
});
