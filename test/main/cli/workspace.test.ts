import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { getEntryCounts, makeIrFile, createProgramDirectory } from '../../support/programs.ts';

function createWorkspaceDirectory() {
  const directory = createProgramDirectory();
  const runInWorkspace = (...args: string[]) => runCli(...args, '--workspace', directory.path('w.hotbench'));
  return { ...directory, runInWorkspace };
}

it('imports, compares, merges, renames, exports and deletes profiles', { timeout: 120_000 }, () => {
  const { path, profile, runInWorkspace } = createWorkspaceDirectory();
  copyFileSync(join(import.meta.dirname, '../../fixtures/two-moods.c'), path('moods.c'));
  profile(`clang-22 -O2 -fprofile-generate ${path('moods.c')}`, 'calm.profraw', '0');
  profile(`clang-22 -O2 -fprofile-generate ${path('moods.c')}`, 'wild.profraw', '1');
  expect(runInWorkspace('import', path('moods.c'), path('calm.profraw'), path('wild.profraw'))).toMatchObject({
    status: 0,
    stdout: 'module 1: moods.c\nrun 1: calm (matches)\nrun 2: wild (matches)\n',
    stderr: '',
  });
  expect(runInWorkspace('compare', 'calm', 'wild').stdout).toMatch(
    /bias flipped: 1\n[^]*0\.0% +75\.0% +step: \S+ -> halve/,
  );
  expect(runInWorkspace('runs', 'merge', 'calm', '2', '--weights', '1,3').stdout).toBe('run 3: Merged\n');
  runInWorkspace('runs', 'rename', '3', 'both');
  expect(getEntryCounts(makeIrFile(runInWorkspace('runs', 'export', 'both').stdout))).toMatchObject({ halve: 450_000 });
  runInWorkspace('runs', 'delete', 'wild');
  expect(JSON.parse(runInWorkspace('runs', '--json').stdout)).toMatchObject([
    { name: 'calm', chosen: false },
    { name: 'both', chosen: true, note: '1 × calm + 3 × wild' },
  ]);
  expect(runInWorkspace('compare', 'calm', 'wild')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no profile wild/),
  });
});

it('stores nothing for a profile that is mismatched or imported without code', { timeout: 120_000 }, () => {
  const { path, profile, runInWorkspace } = createWorkspaceDirectory();
  expect(runInWorkspace('runs')).toMatchObject({ status: 1, stderr: expect.stringMatching(/no such workspace/) });
  expect(existsSync(path('w.hotbench'))).toBe(false);
  profile('clang-22 -O2 -fprofile-generate counts.c');
  writeFileSync(path('other.ll'), 'define i32 @main() {\n  ret i32 0\n}\n');
  expect(runInWorkspace('import', path('run.profraw'))).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/step/),
  });
  expect(runInWorkspace('import', path('other.ll'), '--profile', path('run.profraw'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/does not match/),
  });
  expect(runInWorkspace('runs', '--json').stdout).toBe('[]\n');
});

it('stores a recording with its command and note', { timeout: 120_000 }, () => {
  const { path, runInWorkspace } = createWorkspaceDirectory();
  const workspace = `--workspace=${path('w.hotbench')}`;
  for (const count of ['40', '7']) runCli('record', path('counts.c'), workspace, '--note=small', '--', count);
  expect(JSON.parse(runInWorkspace('runs', '--json').stdout)).toMatchObject([
    { module: 1, name: 'Recorded', command: 'program 40', note: 'small' },
    { module: 1, name: 'Recorded 2', command: 'program 7' },
  ]);
  expect(getEntryCounts(makeIrFile(runInWorkspace('runs', 'export').stdout)).step).toBe(7);
});

it('removes one module by name or ID', { timeout: 120_000 }, () => {
  const { path, runInWorkspace } = createWorkspaceDirectory();
  for (const name of ['first', 'second']) {
    writeFileSync(path(`${name}.ll`), `define void @${name}() {\n  ret void\n}\n`);
    runInWorkspace('import', path(`${name}.ll`));
  }
  expect(runInWorkspace('remove', 'first.ll').stdout).toBe('removed module 1: first.ll\n');
  expect(runInWorkspace('remove', '1')).toMatchObject({ status: 1, stderr: expect.stringMatching(/no module 1/) });
  expect(runInWorkspace('runs').stdout).toBe('module 2: second.ll, with no profiles\n');
});
