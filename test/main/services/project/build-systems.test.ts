import fs from 'node:fs';
import { expect, test } from 'vitest';
import { findRustc } from '../../../../src/main/toolchain/discovery.ts';
import { detectBuildSystem } from '../../../../src/main/services/project/configuration.ts';
import { createProject, SAMPLE_PROJECT } from '../../../support/projects.ts';

/** 42 + 2 × 2,500 + 3 × 499,500 + 999 + 500 + 0. */
const MAKE_OUTPUT = 'sum is 1505041\n';

test('optimizes a make project that is already built, and then rebuilds only what changes', async () => {
  const project = createProject('make');
  const commands = { build: 'make -j2', train: './app 1000 > train.out', check: './tool && ./app-stripped 1' };
  project.runShell('make -j2');
  const result = await project.build(commands);

  expect(result.statuses).toEqual({
    app: 'optimized',
    'libplugin.so': 'optimized',
    tool: 'not-trained',
    generator: 'not-trained',
  });
  expect(result.warnings).toEqual([]);
  expect(result.notes.join('\n')).toMatch(/normally uses GCC[^]*-fipa-pta/);
  expect(project.runShell('./app 1000 && ./app-stripped 1000')).toBe(MAKE_OUTPUT + MAKE_OUTPUT);
  expect(project.runShell('./app 1000 unused')).toBe('sum is 1506048\n');
  expect(['app', 'app-stripped', 'libplugin.so', 'tool', 'generator'].filter(project.isInstrumented)).toEqual([]);
  // The library keeps its exports, the executable is inlined across files, and the stripped copy stays stripped.
  expect(project.runShell('nm -D libplugin.so')).toMatch(/exported_but_unused@@V1[^]*get_version@V1/);
  expect(project.runShell('nm app')).not.toContain('scale2');
  expect(project.runShell('nm app-stripped 2>&1')).toContain('no symbols');
  expect(fs.readFileSync(project.getPath('main.d'), 'utf8')).toMatch(/^main\.o: [^]*main\.c/);
  expect(fs.readFileSync(project.getPath('app.map'), 'utf8')).not.toContain('.hotbench');

  const app = result.artifacts.find(({ name }) => name === 'app')!;
  expect([app.trainedUnitCount, app.unitCount]).toEqual([6, 7]);
  // The static functions of the two files named util.c keep their own counts.
  const ir = fs.readFileSync(app.modulePath!, 'utf8');
  const helperCounts = Array.from(ir.matchAll(/^define .*@helper.* !prof (!\d+)/gm), ([, node]) =>
    Number(new RegExp(`^${node} = .*i64 (\\d+)`, 'm').exec(ir)![1]),
  );
  expect(helperCounts.sort()).toEqual([1, 1000]);

  const optimizedBytes = fs.readFileSync(project.getPath('app'));
  expect(project.runShell('make')).toContain('Nothing to be done');
  expect((await project.build(commands)).log).not.toContain('make');
  expect(fs.readFileSync(project.getPath('app')).equals(optimizedBytes)).toBe(true);

  fs.writeFileSync(project.getPath('unused.c'), 'int run_unused(int value) { return value; }\n');
  const { log } = await project.build(commands);
  expect(log.match(/ -c .*\.c$/gm)).toEqual([expect.stringContaining('unused.c')]);
  expect(project.runShell('./app 1000 unused')).toBe('sum is 1506041\n');

  fs.writeFileSync(project.getPath('unused.c'), 'int run_unused(int value) { return 0; }\n');
  expect(project.runShell('make -s && ./app 1000 unused')).toBe(MAKE_OUTPUT);
});

test('joins a CMake directory that was configured with an absolute compiler path and ccache, and times three builds', async () => {
  const project = createProject(SAMPLE_PROJECT);
  project.runShell(
    'cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER_LAUNCHER="env;CCACHE_DIR=ccache;ccache" && ninja -C build',
  );
  const expected = project.runShell('build/render 300');
  const commands = { ...detectBuildSystem(project.directory)!, train: 'build/render 300' };
  const { statuses, comparison } = await project.build(commands, { budgetSeconds: 0.01 });

  expect(statuses).toEqual({ 'build/render': 'optimized', 'build/selftest': 'not-trained' });
  expect(comparison).toMatchObject({ isOutputCompared: true, roundCount: 3 });
  expect(
    comparison!.variants.map(({ variant, comparisons }) => [variant, comparisons.map(({ baseline }) => baseline)]),
  ).toEqual([
    ['plain', []],
    ['pgo-lto', ['plain']],
    ['hotbench', ['plain', 'pgo-lto']],
  ]);
  expect(project.runShell('build/render 300')).toBe(expected);
  expect(project.runShell('ninja -C build')).toContain('no work to do');
});

test("optimizes a Meson project that uses LTO, by ThinLTO's units", async () => {
  const project = createProject(SAMPLE_PROJECT);
  fs.rmSync(project.getPath('CMakeLists.txt'));
  fs.writeFileSync(
    project.getPath('meson.build'),
    "project('shapes', 'c', default_options: ['b_lto=true'])\n" +
      "executable('render', 'render.c', link_with: static_library('raster', 'raster.c'))\n",
  );
  const { build } = detectBuildSystem(project.directory)!;
  const { artifacts, log } = await project.build({ build, train: 'build/render 300' }, { maxFullLtoBytes: 0 });

  expect(artifacts).toMatchObject([{ name: 'build/render', status: 'optimized', lto: 'thin', trainedUnitCount: 2 }]);
  expect(artifacts[0].appliedCount).toBeGreaterThan(0);
  expect(log).toContain(project.runShell('build/render 300'));
});

test.skipIf(!(await findRustc()))('optimizes a Cargo workspace that is already built', async () => {
  const project = createProject('cargo');
  project.runShell('cargo build --release --offline');
  const { artifacts } = await project.build({ build: 'cargo build --release --offline', train: 'target/release/app' });

  expect(artifacts).toMatchObject([{ name: 'target/release/app', status: 'optimized' }]);
  expect(fs.readFileSync(artifacts[0].modulePath!, 'utf8')).toMatch(/^define .*count_steps.* !prof /m);
  const optimizedBytes = fs.readFileSync(project.getPath('target/release/app'));
  expect(project.runShell('cargo run -q --release --offline')).toBe('steps 59431\n');
  expect(fs.readFileSync(project.getPath('target/release/app')).equals(optimizedBytes)).toBe(true);
});

test('keeps sanitizer checks, and skips a step whose function is gone', async () => {
  const project = createProject({
    'main.c':
      '#include <stdlib.h>\nint main(int argc, char **argv) { volatile char *p = malloc(2); p[argc] = 0; free((void *)p); }\n',
  });
  const { artifacts } = await project.build(
    { build: 'cc -O1 -fsanitize=address main.c -o app', train: './app' },
    { getSteps: () => [{ passes: ['chr'], function: 'renamed' }, { passes: ['simplify'] }] },
  );
  expect(artifacts[0].skippedSteps).toEqual([{ index: 0, reason: expect.stringContaining('renamed') }]);
  expect(project.runShell('./app overflow 2>&1 || true')).toContain('heap-buffer-overflow');
});
