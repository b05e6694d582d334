import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { LlvmModule } from '../../../../src/main/formats/llvm/module.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { openFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { listProfiles, selectProfile } from '../../../../src/main/workbench/profiles/manage.ts';
import { mergeProfiles } from '../../../../src/main/workbench/profiles/merge.ts';
import { recordProfile } from '../../../../src/main/workbench/profiles/record.ts';
import { getRankedFunctions } from '../../../../src/main/workbench/queries/function-rows.ts';
import { getFunctionSource } from '../../../../src/main/workbench/queries/listings.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace } from '../../../support/workspace.ts';

const SOURCE = `volatile unsigned sink;
static inline __attribute__((always_inline)) void scan(unsigned count) {
  for (unsigned index = 0; index < count; index++)
    if (index % 3 == 0) sink = index;
}
__attribute__((noinline)) void hot(unsigned count) {
  scan(count * 300000);
  scan(count * 200000);
}
__attribute__((noinline)) void warm(void) { sink++; }
__attribute__((noinline)) void finish(void) { sink = 0; }
int main(int argc, char **argv) {
  hot(argc);
  for (int index = 0; index < argc * 10000; index++) warm();
  finish();
  return 0;
}
`;
const RUN_CONFIGURATION = { args: '', linkFlags: '', buildFlags: '', environment: '', directory: '', input: '' };

async function createRecordedProgram(compilerFlags = '') {
  const file = path.join(createTestDirectory(), 'app.c');
  const workspace = openWorkspace();
  const getModule = () => listModules(workspace).at(-1)!;
  const openSource = async (source: string) => {
    fs.writeFileSync(file, source);
    await openFiles(workspace, { paths: [file], compilerFlags });
    return listProfiles(workspace, { module: getModule().id }).at(0)!;
  };
  const recordRun = async (args = '') =>
    (
      await recordProfile(workspace, {
        module: getModule().id,
        runConfiguration: { ...RUN_CONFIGURATION, args },
        note: '',
      })
    ).profileIds[0];
  await openSource(SOURCE);
  await recordRun();
  return {
    workspace,
    file,
    getModule,
    openSource,
    recordRun,
    getRanking: () => getRankedFunctions(workspace, getModule().head),
  };
}

test('each build is matched against the profile as it was recorded', async () => {
  const { openSource, getModule, getRanking } = await createRecordedProgram();
  const [{ weight }] = getRanking();
  const renamedSource = SOURCE.replaceAll('hot(', 'renamed(');
  for (const source of [renamedSource, renamedSource.replace('sink = 0', 'sink = 1')]) {
    const { match } = await openSource(source);
    expect(match!.status).toBe('unfit');
    expect(match!.matchedFraction).toBeLessThan(0.05);
    expect(getModule().profileId).toBeNull();
  }
  expect((await openSource(SOURCE)).match).toMatchObject({ status: 'fits', matchedFraction: 1 });
  expect(getRanking()[0]).toMatchObject({ name: 'hot', weight });
});

test('weights are those of the new build', async () => {
  const { openSource, getRanking } = await createRecordedProgram();
  const getWarmWeight = () => getRanking().find(({ name }) => name === 'warm')!.weight;
  // A load, an addition, a store and a return, 10,000 times.
  expect(getWarmWeight()).toBe(40_000);
  await openSource(SOURCE.replace('sink++;', 'sink++;'.repeat(200)));
  expect(getWarmWeight()).toBe(6_010_000);
  expect(getRanking()[0].name).toBe('warm');
});

test('a merge of mismatched profiles is reported as mismatched', async () => {
  const { workspace, openSource, recordRun, getModule } = await createRecordedProgram();
  await recordRun('second');
  await openSource(SOURCE.replaceAll('hot(', 'renamed('));
  const module = getModule().id;
  const parts = listProfiles(workspace, { module }).map(({ id }) => ({ profileId: id, weight: 1 }));
  const mergedId = mergeProfiles(workspace, { parts });
  expect(listProfiles(workspace, { module }).find(({ id }) => id === mergedId)!.match).toMatchObject({
    status: 'unfit',
  });
});

test('switching profiles parses and prints no function', async () => {
  const { workspace, recordRun, getModule, getRanking } = await createRecordedProgram();
  const second = await recordRun('second');
  selectProfile(workspace, { profile: second });
  const spies = (['load', 'save'] as const).map((method) => vi.spyOn(LlvmModule.prototype, method));
  expect(getRanking().find(({ name }) => name === 'warm')!.entryCount).toBe(20_000);
  expect(
    workspace
      .getRevision(getModule().head)
      .listFunctions()
      .find(({ name }) => name === 'warm')!.entryCount,
  ).toBe(20_000);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test.each(['-g', '-gdwarf-4'])(
  'with %s, Source sums inlined copies, and shows no count on an edited file',
  async (flag) => {
    const { workspace, file, getModule } = await createRecordedProgram(flag);
    const getSource = () => getFunctionSource(workspace, { step: getModule().head, name: 'hot', locatedPaths: [] })!;
    expect(getSource().lines.find(({ line }) => line === 4)!.count).toBe(500_000);
    fs.writeFileSync(file, `\n${SOURCE}`);
    expect(getSource()).toMatchObject({ isEdited: true, lines: [] });
  },
);
