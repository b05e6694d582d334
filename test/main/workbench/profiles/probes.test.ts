import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { addSiteProbes, type SiteProbes } from '../../../../src/main/core/profile/probes.ts';
import { getSiteProbes } from '../../../../src/main/formats/llvm/profile/probes.ts';
import { parseIr } from '../../../../src/main/services/llvm/ir-files.ts';
import { exportModule } from '../../../../src/main/workbench/history/export-module.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { openFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { selectProfile } from '../../../../src/main/workbench/profiles/manage.ts';
import { mergeProfiles } from '../../../../src/main/workbench/profiles/merge.ts';
import { recordProfile } from '../../../../src/main/workbench/profiles/record.ts';
import { describeBlock } from '../../../../src/main/workbench/queries/functions.ts';
import { verifyIr } from '../../../support/llvm.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace } from '../../../support/workspace.ts';

const RUN_CONFIGURATION = { args: '', linkFlags: '', buildFlags: '', environment: '', directory: '', input: '' };

test(
  'probe results are exact under threads and SIGKILL, and are stored, merged and exported',
  { timeout: 300_000 },
  async () => {
    const workspace = openWorkspace();
    await openFiles(workspace, {
      paths: [path.join(import.meta.dirname, '../../../fixtures/probed.c')],
      compilerFlags: '',
    });
    const [{ id: module, head: step }] = listModules(workspace);
    const recordRun = async (probes: boolean) => {
      const { profileIds, warnings } = await recordProfile(workspace, {
        module,
        runConfiguration: RUN_CONFIGURATION,
        note: '',
        probes,
      });
      expect(warnings).toEqual([]);
      return profileIds[0];
    };
    /** Exports the module, and returns a function that sums the results in one of its functions. */
    const exportProbes = () => {
      const file = path.join(createTestDirectory(), 'probed.ll');
      exportModule(workspace, { step, path: file });
      verifyIr(fs.readFileSync(file, 'latin1'));
      const exported = parseIr({ name: file, bytes: fs.readFileSync(file) });
      return (name: string) =>
        exported
          .load(name)
          .blocks.flatMap((block) =>
            block.getInstructions().flatMap((member) => getSiteProbes(exported.metadata, member) ?? []),
          )
          .reduce<SiteProbes>((sum, probes) => addSiteProbes(sum, probes, 1), { histograms: {}, misses: {} });
    };

    const probedRun = await recordRun(true);
    const getProbes = exportProbes();
    const getMissRate = (name: string, kind: keyof SiteProbes['misses']) =>
      getProbes(name).misses[kind]!.misses / getProbes(name).misses[kind]!.total;
    expect(getProbes('divide').histograms.divisor).toMatchObject({
      total: 80_000,
      values: { 10: 60_000, 1000: 20_000 },
    });
    expect(getProbes('measure').histograms.result?.values).toEqual({ 7: 80_000 });
    expect(getProbes('repeat').histograms.trips?.values).toEqual({ 5: 80_000 });
    expect(Object.keys(getProbes('read_row').histograms.backwardStride!.values)).toEqual(['4160']);
    expect(getMissRate('random_branch', 'mispredictions')).toBeGreaterThan(0.4);
    expect(getMissRate('periodic_branch', 'mispredictions')).toBeLessThan(0.05);
    // The 4,000 lines fit in the simulated cache, so about only the first of a thread's 10 passes misses.
    expect(getMissRate('read_row', 'cacheMisses')).toBeGreaterThan(0.05);
    expect(getMissRate('read_row', 'cacheMisses')).toBeLessThan(0.3);
    const block = workspace.getRevision(step).load('divide').entry.label;
    expect(describeBlock(workspace, { step, name: 'divide', block })?.probes).toContainEqual({
      line: 1,
      title: 'Divisor',
      text: '10 (75%), 1000 (25%)',
    });

    const plainRun = await recordRun(false);
    expect(exportProbes()('divide').histograms).toEqual({});
    const parts = [
      { profileId: probedRun, weight: 2 },
      { profileId: plainRun, weight: 1 },
    ];
    selectProfile(workspace, { profile: mergeProfiles(workspace, { parts }) });
    expect(exportProbes()('divide').histograms.divisor?.values).toEqual({ 10: 120_000, 1000: 40_000 });
  },
);
