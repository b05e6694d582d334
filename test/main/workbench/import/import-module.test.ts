import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { exportModule } from '../../../../src/main/workbench/history/export-module.ts';
import { describeBlock, listFunctions } from '../../../../src/main/workbench/queries/functions.ts';
import { importModule } from '../../../../src/main/workbench/import/import-module.ts';
import { listModules, removeModule } from '../../../../src/main/workbench/import/modules.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace, getSamplePath, createWorkspaceWith } from '../../../support/workspace.ts';

const PACKETS = getSamplePath('packets.ll');
const page = { offset: 0, limit: 100 };

function writeInputFile(text: string) {
  const file = join(createTestDirectory(), 'input.ll');
  writeFileSync(file, text);
  return file;
}

it('stores a copy of the input and exports identical bytes after a restart', async () => {
  const path = join(createTestDirectory(), 'copy.ll');
  copyFileSync(PACKETS, path);
  const { workspace, importStep } = await createWorkspaceWith(path);
  rmSync(path);
  exportModule(openWorkspace(workspace.store.file), { step: importStep, path });
  expect(readFileSync(path, 'utf8')).toBe(readFileSync(PACKETS, 'utf8'));
});

it('ranks, filters and pages functions', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(PACKETS);
  const { rows } = listFunctions(workspace, { step, ...page });
  expect(rows.find(({ name }) => name === 'route')).toMatchObject({ entryCount: 2_000_000, changed: false });
  expect(rows.reduce((sum, { fraction }) => sum + fraction!, 0)).toBeCloseTo(1);
  expect(listFunctions(workspace, { step, filter: 'ON_', offset: 1, limit: 5 })).toMatchObject({
    totalCount: 3,
    rows: [{ name: 'on_ack' }, { name: 'on_ping' }],
  });
});

it('imports an unannotated module with unknown counts and no profile', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(
    writeInputFile('define void @f() {\nentry:\n  ret void\n}\n'),
  );
  expect(listModules(workspace)).toMatchObject([{ profileId: null, exportName: 'input.optimized.ll' }]);
  expect(listFunctions(workspace, { step, ...page }).rows).toMatchObject([{ name: 'f', weight: null, fraction: null }]);
  expect(describeBlock(workspace, { step, name: 'f', block: 'entry' })).toMatchObject({
    count: null,
    text: 'ret void',
  });
});

it.for([
  ['not IR', 'Plain text\n'],
  ['truncated', 'define void @f() {\nentry:\n'],
])('leaves the workspace unchanged for input that is %s', async ([, text]) => {
  const workspace = openWorkspace();
  await expect(importModule(workspace, { paths: [writeInputFile(text)] })).rejects.toThrow(/input\.ll:\d+: /);
  expect(listModules(workspace)).toEqual([]);
});

it('removes a module and all dependent rows', async () => {
  const { workspace, module, importStep } = await createWorkspaceWith(PACKETS);
  removeModule(workspace, { module });
  for (const table of ['modules', 'chunks', 'function_counts', 'steps']) {
    expect(workspace.store.all(`SELECT 1 FROM ${table}`)).toEqual([]);
  }
  expect(() => workspace.getRevision(importStep)).toThrow(/has no step/);
});

it('rejects two modules in one import instead of dropping the second', async () => {
  const paths = [PACKETS, getSamplePath('shop.hhvm.txt')];
  await expect(importModule(openWorkspace(), { paths })).rejects.toThrow(/one at a time/);
});
