import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { exportModule } from '../../../../src/main/workbench/history/export-module.ts';
import { moveHead } from '../../../../src/main/workbench/history/steps.ts';
import { describeChain, findTranslations, listChains } from '../../../../src/main/workbench/queries/translations.ts';
import type { Workspace } from '../../../../src/main/workbench/workspace.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace, getSamplePath, createWorkspaceWith } from '../../../support/workspace.ts';

async function createFixture(file: string, name: string) {
  const { workspace, module, importStep } = await createWorkspaceWith(file);
  const applyPass = (pass: string, settings = {}) =>
    applyStep(workspace, { module, request: { passes: [pass], function: name, settings } }).id;
  const getHottestChain = (step: number, sourceWorkspace: Workspace = workspace) =>
    listChains(sourceWorkspace, { step, name, offset: 0, limit: 1 }).rows[0];
  const getMemberIds = (step: number, sourceWorkspace?: Workspace) =>
    getHottestChain(step, sourceWorkspace).members.map(({ id }) => id);
  return { workspace, first: importStep, run: applyPass, hottest: getHottestChain, ids: getMemberIds };
}

describe('HHVM', () => {
  it('keeps IDs through chaining, deleting, undoing and a restart', async () => {
    const {
      workspace,
      first: importStep,
      run: applyPass,
      ids: getMemberIds,
    } = await createFixture(getSamplePath('shop.hhvm.txt'), 'Cart::total');
    const imported = ['105', '104', '103', '106'].map(
      (id) => findTranslations(workspace, { step: importStep, id })[0].id,
    );
    const [chainStep, deletionStep] = [applyPass('chain'), applyPass('chain', { 'chain.delete': '104' })];
    moveHead(workspace, { step: importStep });

    const reopenedWorkspace = openWorkspace(workspace.store.file);
    expect(getMemberIds(chainStep, reopenedWorkspace)).toEqual(imported);
    const { members } = describeChain(reopenedWorkspace, {
      step: deletionStep,
      name: 'Cart::total',
      member: imported[0],
    })!;
    expect(members.map(({ id }) => id)).toEqual(imported.toSpliced(1, 1));
    expect(members.map(({ localId }) => localId)).toEqual(['105', '103', '106']);
    expect(findTranslations(reopenedWorkspace, { step: deletionStep, id: `T${imported[1]}` })).toMatchObject([
      { localId: '104', createdBy: importStep, retiredBy: deletionStep, live: false },
    ]);
  });

  it('reports the cost of a chain before and after the step that last changed it', async () => {
    const { run: applyPass, hottest: getHottestChain } = await createFixture(
      getSamplePath('shop.hhvm.txt'),
      'Cart::total',
    );
    const chainStep = applyPass('chain');
    const optimalChain = getHottestChain(chainStep);
    expect(optimalChain.guardTestsPerEntry).toBeLessThan(optimalChain.before!.guardTestsPerEntry!);
    const reorderingStep = applyPass('chain', { 'chain.order': '106,103,104,105' });
    expect(getHottestChain(reorderingStep).before).toEqual({
      step: reorderingStep,
      members: 4,
      guardTestsPerEntry: optimalChain.guardTestsPerEntry,
    });
  });
});

describe('LLVM IR', () => {
  it('never reuses the IDs of another branch', async () => {
    const {
      workspace,
      first: importStep,
      run: applyPass,
      ids: getMemberIds,
    } = await createFixture(getSamplePath('packets.ll'), 'route');
    const otherIds = getMemberIds(applyPass('chr'));
    moveHead(workspace, { step: importStep });
    expect(findTranslations(workspace, { step: importStep, id: `T${otherIds[0]}` })).toMatchObject([{ live: false }]);
    const step = applyPass('chr');
    expect(Math.min(...getMemberIds(step, openWorkspace(workspace.store.file)))).toBeGreaterThan(Math.max(...otherIds));
  });

  it('keeps IDs through a later pass, retires a deleted member, and preserves chains on export', async () => {
    const {
      workspace,
      run: applyPass,
      hottest: getHottestChain,
      ids: getMemberIds,
    } = await createFixture(getSamplePath('packets.ll'), 'route');
    const [chrStep, simplifyStep] = [applyPass('chr'), applyPass('simplify')];
    expect(getMemberIds(simplifyStep)).toEqual(getMemberIds(chrStep));
    const path = join(createTestDirectory(), 'out.ll');
    exportModule(workspace, { step: simplifyStep, path });
    const [fastPath] = getHottestChain(chrStep).members;
    const reimported = await createFixture(path, 'route');
    expect(reimported.hottest(reimported.first).members[0]).toMatchObject({
      localId: fastPath.localId,
      guards: fastPath.guards,
    });

    const deletionStep = applyPass('chain', { 'chain.delete': fastPath.localId });
    expect(findTranslations(workspace, { step: deletionStep, id: `T${fastPath.id}` })).toMatchObject([
      { retiredBy: deletionStep },
    ]);
  });
});
