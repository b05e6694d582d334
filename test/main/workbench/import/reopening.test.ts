import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { classifyFiles } from '../../../../src/main/services/classify-files.ts';
import { readRunConfiguration } from '../../../../src/main/workbench/experiments/run-configuration.ts';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { listModules, listReplayRequests } from '../../../../src/main/workbench/import/modules.ts';
import { openFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { listProfiles } from '../../../../src/main/workbench/profiles/manage.ts';
import { recordProfile } from '../../../../src/main/workbench/profiles/record.ts';
import { createProgramDirectory } from '../../../support/programs.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { getSamplePath, openWorkspace } from '../../../support/workspace.ts';

const SIMPLIFY = { passes: ['simplify'] };

const createIr = (names: string[], result = 0) =>
  names.map((name) => `define i32 @${name}() {\n  br label %exit\nexit:\n  ret i32 ${result}\n}\n`).join('');

function createFixture() {
  const [directory, workspace] = [createTestDirectory(), openWorkspace()];
  const writeFile = (name: string, text: string) => {
    const file = path.join(directory, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    return file;
  };
  const openText = (name: string, text: string) => openFiles(workspace, { paths: [writeFile(name, text)] });
  return { workspace, writeFile, openText };
}

it.for([
  ['a/main.ll', ['main'], ['main'], true],
  ['b/main.ll', ['main'], ['main'], false],
  ['b/main.ll', ['main', 'usage'], ['main', 'usage'], false],
  ['b/main.ll', ['main', '_ZNSt1aEv', '_ZNKSt1bEv', 'f'], ['main', '_ZNSt1aEv', '_ZNKSt1bEv', 'g'], false],
  ['b/main.ll', ['main', 'parse', 'emit'], ['main', 'parse', 'emit', 'added'], true],
] as const)('after a/main.ll, %s with %j then %j is a new build: %s', async ([name, before, after, isNewBuild]) => {
  const { workspace, openText } = createFixture();
  await openText('a/main.ll', createIr([...before]));
  applyStep(workspace, { module: 1, request: SIMPLIFY });
  const replayRequests = isNewBuild ? [SIMPLIFY] : [];
  expect(await openText(name, createIr([...after], 1))).toMatchObject({ module: 2, replayRequests });
  expect(listReplayRequests(workspace, { module: 2 })).toEqual(replayRequests);
});

it.for(['packets.ll', 'orders.ion.json.gz', 'shop.hhvm.txt'])('does not import an unchanged %s again', async (name) => {
  const workspace = openWorkspace();
  const request = { paths: [getSamplePath(name)] };
  await openFiles(workspace, request);
  expect(await openFiles(workspace, request)).toMatchObject({ module: 1, isUnchanged: true });
  expect(listModules(workspace)).toHaveLength(1);
});

it('gives modules of one name distinct display names', async () => {
  const { workspace, openText } = createFixture();
  const names = ['a/out/profiled.ll', 'b/out/profiled.ll', 'c/profiled.ll', 'c/profiled.ll', 'c/other.ll'];
  for (const [index, name] of names.entries()) await openText(name, createIr(['main'], index));
  expect(listModules(workspace).map(({ displayName }) => displayName)).toEqual([
    ...names.slice(0, 3),
    'c/profiled.ll (2)',
    'other.ll',
  ]);
});

it('merges raw profiles only if their names differ in a module signature', async () => {
  const { writeFile } = createFixture();
  const names = ['load-2024', 'load-2025', 'default_15822678452871391234_0', 'default_9822678452871391234_1'];
  const { profiles } = await classifyFiles(names.map((name) => writeFile(`${name}.profraw`, 'counts')));
  expect(profiles.map(({ name, files }) => [name, files.length])).toEqual([
    ['load-2024', 1],
    ['load-2025', 1],
    ['default', 2],
  ]);
});

it('stores an unchanged source and profile once, and reports a truncated profile without a prompt', async () => {
  const { path: getPath, profile } = createProgramDirectory();
  const workspace = openWorkspace();
  const { bytes } = profile('clang-22 -O2 -fprofile-generate counts.c', 'run.profraw', '40');
  const openPaths = (...names: string[]) =>
    openFiles(workspace, { paths: names.map(getPath), module: listModules(workspace).at(0)?.id, compilerFlags: '-O2' });
  await openPaths('counts.c', 'run.profraw');
  for (const name of ['counts.c', 'run.profraw'])
    expect(await openPaths(name)).toMatchObject({ module: 1, isUnchanged: true });
  expect(listProfiles(workspace, { module: 1 })).toHaveLength(1);

  fs.writeFileSync(getPath('truncated.profraw'), bytes.subarray(0, bytes.length / 2));
  await expect(openPaths('truncated.profraw')).rejects.toThrow(/truncated\.profraw: /);
});

it("reports a recorded program's output while it runs", async () => {
  const { workspace, writeFile } = createFixture();
  // The program ends only after the test has seen its first line.
  const source = `#include <stdio.h>
    #include <unistd.h>
    int main(void) { alarm(120); puts("waiting"); while (access("seen", F_OK)) usleep(1000); }`;
  await openFiles(workspace, { paths: [writeFile('wait.c', source)], compilerFlags: '' });
  const { runConfiguration } = readRunConfiguration(workspace, { module: 1 });
  const progress = ({ output }: { output?: string }) => void (output?.includes('waiting') && writeFile('seen', ''));
  const result = await recordProfile(workspace, { module: 1, runConfiguration, note: '' }, { progress });
  expect(result).toMatchObject({ profileIds: [1], warnings: [] });
});
