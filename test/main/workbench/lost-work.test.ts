import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it, vi } from 'vitest';
import { applyStep } from '../../../src/main/workbench/history/apply-step.ts';
import { previewStep } from '../../../src/main/workbench/history/preview.ts';
import { listSteps, moveHead } from '../../../src/main/workbench/history/steps.ts';
import { listFunctions } from '../../../src/main/workbench/queries/functions.ts';
import { saveWorkspaceCopy } from '../../../src/main/workbench/save-copy.ts';
import { createTestDirectory } from '../../support/temporary.ts';
import { createWorkspaceWith, getSamplePath, openWorkspace } from '../../support/workspace.ts';

const CHR = { passes: ['chr'] };

/** Copies only the main file. It uses `cp`, because closing a descriptor here would release SQLite's locks. */
function countStepsInCopy(file: string, module: number) {
  const copy = join(createTestDirectory(), 'copy.hotbench');
  execFileSync('cp', [file, copy]);
  return listSteps(openWorkspace(copy), { module }).length;
}

it('keeps all steps in the main file while other connections are open', async () => {
  const { workspace, module } = await createWorkspaceWith(getSamplePath('packets.ll'));
  applyStep(openWorkspace(workspace.store.file), { module, request: CHR });
  expect(countStepsInCopy(workspace.store.file, module)).toBe(2);

  const reader = new Database(workspace.store.file).exec('BEGIN; SELECT count(*) FROM steps');
  applyStep(workspace, { module, request: { passes: ['chain'] } });
  reader.exec('COMMIT').close();
  await vi.waitFor(() => expect(countStepsInCopy(workspace.store.file, module)).toBe(3), 20_000);
});

it('saves a copy, and overwrites neither an open workspace nor, by default, any file', async () => {
  const { workspace, module } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const path = join(createTestDirectory(), 'copy.hotbench');
  saveWorkspaceCopy(workspace, { path, overwrite: false });
  applyStep(workspace, { module, request: CHR });
  expect(() => saveWorkspaceCopy(workspace, { path, overwrite: false })).toThrow(/already exists/);
  saveWorkspaceCopy(workspace, { path, overwrite: true });
  expect(listSteps(openWorkspace(path), { module })).toEqual(listSteps(workspace, { module }));
  for (const path of [workspace.store.file, `${workspace.store.file}-wal`])
    expect(() => saveWorkspaceCopy(workspace, { path, overwrite: true })).toThrow(/is open/);
});

it.for([
  ['packets.ll', 'chr'],
  ['orders.ion.json.gz', 'prune'],
  ['shop.hhvm.txt', 'chain'],
])('adds no step to %s if %s changes nothing, and keeps the undone step', async ([sample, pass]) => {
  const { workspace, module, importStep } = await createWorkspaceWith(getSamplePath(sample));
  const { rows } = listFunctions(workspace, { step: importStep, offset: 0, limit: 100 });
  const [request, otherRequest] = rows
    .map(({ name }) => ({ passes: [pass], function: name }))
    .filter((request) => previewStep(workspace, { step: importStep, request }).hasChanges);
  const step = applyStep(workspace, { module, request }).id;
  const undoneStep = applyStep(workspace, { module, request: otherRequest }).id;
  moveHead(workspace, { step });
  const result = applyStep(workspace, { module, request });
  expect(result).toMatchObject({ id: step, hasChanges: false });
  expect(result.unsavedRemarks).toHaveLength(result.missedCount);
  expect(listSteps(workspace, { module }).map(({ id }) => id)).toEqual([importStep, step, undoneStep]);
});
