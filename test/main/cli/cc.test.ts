import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { createProject, SAMPLE_PROJECT } from '../../support/projects.ts';

/** The sample project with a profile, and `hotbench` on the path. */
function createProfiledProject() {
  const project = createProject(SAMPLE_PROJECT);
  fs.mkdirSync(project.getPath('bin'));
  const script = `#!/bin/sh\necho "$*" >> launches.log\nexec ${quote(process.execPath)} ${quote(path.join(ROOT, 'src/main/cli/main.ts'))} "$@"\n`;
  fs.writeFileSync(project.getPath('bin/hotbench'), script, { mode: 0o755 });
  const runShell = (command: string) =>
    project.runShell(`export PATH="$PWD/bin:$PATH" CCACHE_DIR="$PWD/ccache"; ${command}`);
  const recordProfile = (shapeCount: number) =>
    runShell(
      `LLVM_PROFILE_FILE=app.profraw ./instrumented ${shapeCount} && llvm-profdata-22 merge app.profraw -o app.profdata`,
    );
  runShell('clang-22 -O2 -fprofile-generate render.c raster.c -o instrumented');
  const readBytes = (name: string) => fs.readFileSync(project.getPath(name)).toString('latin1');
  return { runShell, recordProfile, readBytes, expectedOutput: recordProfile(300) };
}

test('optimizes deterministically, writes dependencies, and passes other commands through', () => {
  const { runShell, readBytes, expectedOutput } = createProfiledProject();
  const compileCommand = 'hotbench cc --profile app.profdata clang-22 -O2 -g -MMD -MP -c raster.c';
  expect(runShell(`${compileCommand} 2>&1 && ${compileCommand} -o again.o 2>&1`)).toBe('');
  expect(readBytes('again.o')).toBe(readBytes('raster.o'));
  expect(readBytes('raster.d')).toMatch(/^raster\.o: raster\.c raster\.h .*my\\ project\/app\.profdata\n+raster\.h:/);
  runShell(`echo '{"hotbenchRecipe":1,"format":"llvm","steps":[]}' > empty.json`);
  runShell(`${compileCommand.replace('cc', 'cc --recipe empty.json')} -o no-passes.o`);
  expect(readBytes('no-passes.o')).not.toBe(readBytes('raster.o'));

  expect(runShell('hotbench cc --profile app.profdata clang-22 -O2 render.c raster.o -o app && ./app 300')).toBe(
    expectedOutput,
  );
  expect(runShell('hotbench cc --profile app.profdata clang-22 --version')).toMatch(/clang version 22/);
  expect(runShell('hotbench cc --profile app.profdata gcc -O2 -c raster.c 2>&1; echo $?')).toMatch(
    /gcc is not clang[^]*\n1\n$/,
  );
});

test('is cached by ccache until the profile changes', () => {
  const { runShell, recordProfile, readBytes } = createProfiledProject();
  const countLaunches = () => {
    runShell('CCACHE_PREFIX=hotbench-cc ccache clang-22 -O2 -fprofile-use=app.profdata -c raster.c');
    return readBytes('launches.log').trim().split('\n').length;
  };
  runShell(`printf '#!/bin/sh\\nexec hotbench cc "$@"\\n' > bin/hotbench-cc && chmod +x bin/hotbench-cc`);
  expect([countLaunches(), countLaunches()]).toEqual([1, 1]);
  recordProfile(500);
  expect(countLaunches()).toBe(2);
});

test("runs in the back-end jobs of lld's distributed ThinLTO", () => {
  const { runShell, readBytes, expectedOutput } = createProfiledProject();
  runShell(
    `clang-22 -O2 -flto=thin -fprofile-use=app.profdata -c render.c raster.c && clang-22 -O2 -flto=thin -fuse-ld=lld render.o raster.o -o app ` +
      `-fthinlto-distributor=${quote(process.execPath)} -Xthinlto-distributor=${quote(path.join(ROOT, 'test/fixtures/local-distributor.js'))} ` +
      '-Wl,--thinlto-remote-compiler=hotbench,--thinlto-remote-compiler-prepend-arg=cc,--thinlto-remote-compiler-prepend-arg=clang-22',
  );
  expect(readBytes('launches.log').match(/-fthinlto-index=/g)).toHaveLength(2);
  expect(runShell('./app 300')).toBe(expectedOutput);
});
