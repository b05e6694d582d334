import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { createProject } from '../../support/projects.ts';

test('static functions of two files that are compiled under one path never share counts', () => {
  const { directory, getPath, runShell } = createProject('make');
  fs.writeFileSync(
    getPath('main.c'),
    'int run_left(int), run_right(int);\nint main(void) { for (int i = 0; i < 1000; i++) run_left(i); return run_right(0); }\n',
  );
  const entries = [
    ['.', 'main.c'],
    ['left', 'util.c'],
    ['right', 'util.c'],
  ].map(([subdirectory, file]) => {
    return { directory: `${directory}/${subdirectory}`, file, command: `clang-22 -O2 -c ${file}` };
  });
  const database = getPath('compile_commands.json');
  fs.writeFileSync(database, JSON.stringify(entries));
  const getHelperCounts = (...args: string[]) =>
    JSON.parse(runCli('functions', ...args, '--json').stdout).flatMap(({ name, entryCount }) =>
      name.startsWith('helper') ? entryCount : [],
    );

  runCli('record', database, '--run-commands', '-o', getPath('app.ll'), '--save-profile', getPath('recorded.profdata'));
  expect(getHelperCounts(getPath('app.ll'))).toEqual([1000, 1]);
  expect(getHelperCounts(database, '--run-commands', '--profile', getPath('recorded.profdata'))).toEqual([1000, 1]);

  runShell(
    'for d in left right; do (cd $d && clang-22 -O2 -fprofile-generate -c util.c); done && ' +
      'clang-22 -O2 -fprofile-generate main.c */util.o -o app && LLVM_PROFILE_FILE=summed.profraw ./app',
  );
  expect(getHelperCounts(database, '--run-commands', '--allow-misfit', '--profile', getPath('summed.profraw'))).toEqual(
    [null, null],
  );
});
