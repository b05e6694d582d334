import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { getRankedFunctions } from '../../../../src/main/workbench/queries/function-rows.ts';
import { importModule } from '../../../../src/main/workbench/import/import-module.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { selectProfile, listProfiles } from '../../../../src/main/workbench/profiles/manage.ts';
import type { Input } from '../../../../src/shared/api/index.ts';
import type { OpenResult } from '../../../../src/shared/api/programs.ts';
import { openFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { runIr } from '../../../support/llvm.ts';
import { createProgramDirectory } from '../../../support/programs.ts';
import { openWorkspace, getSamplePath } from '../../../support/workspace.ts';

const FRONT_END_COMMAND = 'clang-22 -O2 -emit-llvm -Xclang -disable-llvm-passes counts.c';

function createFixture() {
  const fixture = createProgramDirectory();
  const workspace = openWorkspace();
  const openPaths = (names: string[], overrides: Partial<Input<'openFiles'>> = {}) =>
    openFiles(workspace, { paths: names.map(fixture.path), ...overrides });
  const getHead = () => listModules(workspace).at(-1)!.head;
  const getEntryCounts = () =>
    Object.fromEntries(getRankedFunctions(workspace, getHead()).map((row) => [row.name, row.entryCount]));
  return { ...fixture, workspace, open: openPaths, head: getHead, calls: getEntryCounts };
}

describe('opening files', { timeout: 120_000 }, () => {
  test('imports bitcode with raw, indexed and text profiles into one module', async () => {
    const { run, profile, workspace, open: openPaths, calls: getEntryCounts } = createFixture();
    run(`${FRONT_END_COMMAND} -c -o counts.bc`);
    for (const count of ['10', '20', '30'])
      profile('clang-22 -O2 -fprofile-generate counts.c', `${count}.profraw`, count);
    run('llvm-profdata-22 merge 20.profraw -o indexed.profdata');
    run('llvm-profdata-22 merge 30.profraw --text -o text.proftext');
    await openPaths(['10.profraw', 'counts.bc', 'indexed.profdata']);
    await openPaths(['text.proftext'], { module: 1 });
    const actual = listProfiles(workspace, { module: 1 }).map(({ id, name, match }) => {
      selectProfile(workspace, { profile: id });
      return [name, match?.status, getEntryCounts().step];
    });
    expect(actual).toEqual([
      ['10', 'fits', 10],
      ['indexed', 'fits', 20],
      ['text', 'fits', 30],
    ]);
  });

  test('ranks the files of a compilation database together, and keeps their static functions distinct', async () => {
    const {
      directory,
      path,
      profile,
      workspace,
      open: openPaths,
      head: getHead,
      calls: getEntryCounts,
    } = createFixture();
    const files = ['tally/main.c', 'tally/classify.c'];
    const { output } = profile(`clang-22 -O2 -DLIMIT=1000 -fprofile-generate ${files.join(' ')}`);
    const entries = files.map((file) => ({ directory, file, command: `cc -O2 -DLIMIT=1000 -c ${file}` }));
    writeFileSync(path('compile_commands.json'), JSON.stringify(entries));
    const { commands } = (await openPaths(['compile_commands.json'])) as Extract<
      OpenResult,
      { kind: 'needs-approval' }
    >;
    await openPaths(['compile_commands.json'], { approvedCommands: commands });
    expect(await openPaths(['run.profraw'], { module: 1 })).toMatchObject({ module: 1, warnings: [] });
    expect(getEntryCounts()).toMatchObject({ main: 1, classify: 1000, adjust: 1000 });
    expect(Object.values(getEntryCounts())).toContain(490);
    const { id } = applyStep(workspace, { module: 1, request: { passes: ['chr', 'outline'] } });
    expect([id, runIr(Buffer.concat([...workspace.getRevision(id).write()])).stdout]).toEqual([getHead(), output]);
  });

  test('copies the profiles of the previous build to new front-end IR', async () => {
    const { run, path, profile, workspace, open: openPaths, calls: getEntryCounts } = createFixture();
    profile('clang-22 -O2 -fprofile-generate counts.c', 'run.profraw', '40');
    run(`${FRONT_END_COMMAND} -S -o counts.ll`);
    await openPaths(['counts.ll', 'run.profraw']);
    writeFileSync(path('counts.c'), `${readFileSync(path('counts.c'), 'utf8')}\nint added(void) { return 1; }\n`);
    run(`${FRONT_END_COMMAND} -S -o counts.ll`);
    await openPaths(['counts.ll']);
    expect(listProfiles(workspace, { module: 2 })).toMatchObject([
      { match: { counts: { mismatched: 0, missing: 1 } } },
    ]);
    expect(getEntryCounts()).toMatchObject({ step: 40, added: null });
  });

  test('rejects an unrecognized file passed with LLVM IR', async () => {
    const { path, workspace } = createFixture();
    writeFileSync(path('notes.txt'), 'no profile at all\n');
    writeFileSync(path('cut.profraw'), 'truncated');
    const createRequest = (name: string) => ({ paths: [getSamplePath('packets.ll'), path(name)] });
    await expect(openFiles(workspace, createRequest('notes.txt'))).rejects.toThrow(/notes\.txt: this is not a profile/);
    await expect(openFiles(workspace, createRequest('cut.profraw'))).rejects.toThrow(/cut\.profraw: /);
    await expect(importModule(workspace, createRequest('cut.profraw'))).rejects.toThrow(/cut\.profraw: /);
    expect(listModules(workspace)).toEqual([]);
  });
});
