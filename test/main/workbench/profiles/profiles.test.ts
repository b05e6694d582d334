import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openModule } from '../../../../src/main/formats/registry.ts';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { describeFunction } from '../../../../src/main/workbench/queries/functions.ts';
import { prepareWithProfile } from '../../../../src/main/services/llvm/prepare.ts';
import { readProfileFiles } from '../../../../src/main/services/llvm/profiles.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { compareProfiles, getProfileDiffGraph } from '../../../../src/main/workbench/profiles/compare.ts';
import { extractProfile } from '../../../../src/main/workbench/profiles/ranked-profile.ts';
import {
  selectProfile,
  listProfiles,
  removeProfile,
  renameProfile,
} from '../../../../src/main/workbench/profiles/manage.ts';
import { openFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { mergeProfiles } from '../../../../src/main/workbench/profiles/merge.ts';
import { recordProfile } from '../../../../src/main/workbench/profiles/record.ts';
import { getLlvmToolName, runIr, runProgram, verifyIr } from '../../../support/llvm.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace } from '../../../support/workspace.ts';
import { runStep } from '../../../../src/main/services/run-step.ts';

const SOURCE = readFileSync(join(import.meta.dirname, '../../../fixtures/two-moods.c'), 'utf8');
const createRunConfiguration = (args: string) => ({
  args,
  linkFlags: '',
  buildFlags: '',
  environment: '',
  directory: '',
  input: '',
});

/** Imports the program and records a profile for each of its two workloads. The first profile is active. */
async function createRecordedWorkspace() {
  const file = join(createTestDirectory(), 'workloads.c');
  writeFileSync(file, SOURCE);
  const workspace = openWorkspace();
  const result = await openFiles(workspace, { paths: [file], compilerFlags: '' });
  if (result.kind !== 'opened') throw new Error(result.kind);
  const { module } = result;
  const recordWorkload = async (name: string, args: string) =>
    (await recordProfile(workspace, { module, runConfiguration: createRunConfiguration(args), name, note: '' }))
      .profileIds[0];
  const [first, second] = [await recordWorkload('biased', '0'), await recordWorkload('mixed', '1')];
  selectProfile(workspace, { profile: first });
  const getHead = () => listModules(workspace)[0].head;
  const printHead = (sourceWorkspace = workspace) =>
    Buffer.concat([...sourceWorkspace.getRevision(getHead()).write()]).toString();
  const getEntryCount = (name: string) => describeFunction(workspace, { step: getHead(), name })?.entryCount;
  return { workspace, module, file, first, second, head: getHead, text: printHead, calls: getEntryCount };
}

/** Writes raw profiles of the two workloads from a build that clang instruments with `flag`. */
function createRawProfiles(flag = '-fprofile-generate') {
  const directory = createTestDirectory();
  const [file, program] = [join(directory, 'workloads.c'), join(directory, 'workloads')];
  writeFileSync(file, SOURCE);
  runProgram(getLlvmToolName('clang'), ['-O2', flag, file, '-o', program]);
  const [biased, mixed] = ['biased', 'mixed'].map((name, workloadIndex) => {
    const rawProfile = join(directory, `${name}.profraw`);
    runProgram('env', [`LLVM_PROFILE_FILE=${rawProfile}`, program, String(workloadIndex)]);
    return rawProfile;
  });
  return { directory, file, biased, mixed };
}

describe('profiles', { timeout: 120_000 }, () => {
  test('are switched, compared, merged, renamed and removed', async () => {
    const {
      workspace,
      module,
      first,
      second,
      head: getHead,
      calls: getEntryCount,
      text: printHead,
    } = await createRecordedWorkspace();
    expect([getEntryCount('twice'), getEntryCount('halve')]).toEqual([200_000, 0]);
    selectProfile(workspace, { profile: second });
    expect([getEntryCount('twice'), getEntryCount('halve')]).toEqual([50_000, 150_000]);

    const comparison = compareProfiles(workspace, { step: getHead(), first, second });
    expect(comparison.functions.map(({ name }) => name)).toContain('halve');
    expect(comparison.branches.find((branch) => branch.name === 'step')?.fractions).toEqual([1, 0.25]);
    expect(comparison.calls[0].targets).toEqual([
      { name: 'twice', fractions: [1, 0.25] },
      { name: 'halve', fractions: [0, 0.75] },
    ]);
    const graph = getProfileDiffGraph(workspace, { step: getHead(), first, second, name: 'step', options: {} })!;
    expect(Object.values(graph.shifts)).toContain(1);

    const parts = [
      { profileId: first, weight: 1 },
      { profileId: second, weight: 3 },
    ];
    const mergedId = mergeProfiles(workspace, { parts });
    selectProfile(workspace, { profile: mergedId });
    expect([getEntryCount('twice'), getEntryCount('halve')]).toEqual([350_000, 450_000]);
    verifyIr(printHead());

    expect(() => renameProfile(workspace, { profile: mergedId, name: 'biased' })).toThrow('already has a profile');
    renameProfile(workspace, { profile: first, name: 'renamed' });
    removeProfile(workspace, { profile: mergedId });
    expect(listProfiles(workspace, { module }).map(({ name }) => name)).toEqual(['renamed', 'mixed']);
    expect(getEntryCount('halve')).toBe(150_000);
  });

  test('apply to later steps and report failed speculations, also after a restart', async () => {
    const {
      workspace,
      module,
      first,
      second,
      head: getHead,
      text: printHead,
      calls: getEntryCount,
    } = await createRecordedWorkspace();
    const getSpeculations = () => compareProfiles(workspace, { step: getHead(), first, second }).speculations;
    applyStep(workspace, { module, request: { passes: ['chain'] } });
    expect(getSpeculations()).toMatchObject([
      { kind: 'guard', executionCounts: [200_000, 200_000], failureCounts: [0, 150_000] },
    ]);
    applyStep(workspace, { module, request: { passes: ['prune', 'outline'] } });
    // The branch and call guards always fail together, but the estimate assumes independence: 1 - (1/4)² bail out.
    expect(getSpeculations()[0]).toMatchObject({
      kind: 'bailout',
      executionCounts: [200_000, 200_000],
      failureCounts: [0, 187_500],
    });

    const biased = printHead();
    selectProfile(workspace, { profile: second });
    expect(getEntryCount('halve')).toBe(150_000);
    applyStep(workspace, { module, request: { passes: ['chain'] } });
    expect(printHead(openWorkspace(workspace.store.file))).toBe(printHead());
    expect(printHead()).not.toContain('origins');
    expect(runIr(printHead(), { args: ['1'] }).stdout).toBe(runIr(biased, { args: ['1'] }).stdout);
    selectProfile(workspace, { profile: first });
    verifyIr(printHead());
  });

  test('are copied to a rebuilt module for the functions that match', async () => {
    const { workspace, module, file } = await createRecordedWorkspace();
    const request = { passes: ['chain'] };
    applyStep(workspace, { module, request });
    writeFileSync(file, SOURCE.replace('return x / 2;', 'if (x == 77) puts("77"); return x / 2;'));
    const rebuilt = await openFiles(workspace, { paths: [file], compilerFlags: '' });
    expect(rebuilt).toMatchObject({ kind: 'opened', replayRequests: [request] });
    expect(listProfiles(workspace, { module: module + 1 })).toMatchObject([
      { name: 'biased', match: { status: 'fits' } },
      { name: 'mixed', command: 'program 1', match: { status: 'partial', counts: { mismatched: 1 } } },
    ]);
    // The replay is suggested until a new build has steps of its own.
    expect(await openFiles(workspace, { paths: [file], compilerFlags: '' })).toMatchObject({
      replayRequests: [request],
    });
  });

  test.each(['-fprofile-generate', '-fprofile-instr-generate'])(
    'export the same counts as LLVM, for %s',
    async (flag) => {
      const { file, biased, mixed } = createRawProfiles(flag);
      const workspace = openWorkspace();
      await openFiles(workspace, { paths: [biased, file], compilerFlags: '' });
      const openRequest = { paths: [mixed], module: 1 };
      const response = await openFiles(workspace, openRequest);
      // Only a front-end profile requires recompiling the source with the flags stored in the workspace.
      const approvedCommands = response.kind === 'needs-approval' ? response.commands : undefined;
      expect(approvedCommands?.map(({ command }) => command)).toEqual(
        flag === '-fprofile-generate' ? undefined : ['clang workloads.c'],
      );
      const added = approvedCommands ? await openFiles(workspace, { ...openRequest, approvedCommands }) : response;
      expect(added).toMatchObject({ module: 1, profileIds: [2] });
      const { modules } = await prepareWithProfile(
        { name: file, bytes: Buffer.from(SOURCE) },
        await readProfileFiles([mixed]),
      );
      const readCounts = (bytes: Buffer) => {
        const { functions, summary } = extractProfile(openModule({ name: 'a.ll', bytes }));
        return { functions, summary };
      };
      expect(readCounts(Buffer.concat([...workspace.getRevision(1).write()]))).toEqual(
        readCounts(modules[0].annotated.bytes),
      );

      selectProfile(workspace, { profile: 1 });
      const request = { passes: ['chain', 'chr'] };
      const expected = runStep(
        openModule({ name: 'a.ll', bytes: Buffer.concat([...workspace.getRevision(1).write()]) }),
        request,
      );
      const { id } = applyStep(workspace, { module: 1, request });
      expect(Buffer.concat([...workspace.getRevision(id).write()]).equals(Buffer.concat([...expected.write()]))).toBe(
        true,
      );
    },
  );

  test('are not stored while user input is required', async () => {
    const { directory, file, biased } = createRawProfiles();
    const workspace = openWorkspace();
    const database = join(directory, 'compile_commands.json');
    writeFileSync(database, JSON.stringify([{ directory, file, arguments: ['cc', '-O2', '-c', file] }]));
    const unrelatedModule = join(directory, 'other.ll');
    writeFileSync(unrelatedModule, 'define i32 @main() {\n  ret i32 0\n}\n');
    expect(await openFiles(workspace, { paths: [file] })).toMatchObject({ kind: 'needs-flags' });
    expect(await openFiles(workspace, { paths: [biased] })).toMatchObject({ kind: 'needs-code' });
    expect(await openFiles(workspace, { paths: [unrelatedModule, biased] })).toMatchObject({ kind: 'misfit' });
    const approvalRequests = await openFiles(workspace, { paths: [database, biased] });
    if (approvalRequests.kind !== 'needs-approval') throw new Error(approvalRequests.kind);
    expect(listModules(workspace)).toEqual([]);
    await openFiles(workspace, { paths: [database, biased], approvedCommands: approvalRequests.commands });
    expect(listProfiles(workspace, { module: 1 })).toMatchObject([{ name: 'biased', match: { status: 'fits' } }]);
  });
});
