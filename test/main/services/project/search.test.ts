import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { BUILD_OPTION_NAMES, BUILD_OPTIONS } from '../../../../src/shared/build-options.ts';
import { createProject } from '../../../support/projects.ts';

const MAIN = String.raw`
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static long sum(const int *values, int count) {
  long total = 0;
  for (int i = 0; i < count; i++) total += values[i] % 3 ? values[i] : -1;
  return total;
}
int main(int argc, char **argv) {
  int count = 100000 * argc, *values = realloc(calloc(1, 8), count * sizeof *values);
  for (int i = 0; i < count; i++) values[i] = i * 7;
  printf("%ld\n", sum(values, count));
  if (argc < 2) return 0;
  char line[512];
  for (FILE *maps = fopen("/proc/self/smaps", "r"); fgets(line, sizeof line, maps);)
    if (strstr(line, " hg")) return puts("huge pages") < 0;
}
`;
const COMMANDS = { build: 'cc -O2 main.c -o app', train: './app' };
const HAS_HUGE_PAGES = fs.existsSync('/sys/kernel/mm/transparent_hugepage');

// The programs really run, but their times are given here, so that the load on the machine decides nothing.
vi.mock('../../../../src/main/services/benchmark/run-command.ts', async (importOriginal) => {
  const original = await importOriginal<typeof import('../../../../src/main/services/benchmark/run-command.ts')>();
  const runCommand: typeof original.runCommand = async (command, options) => {
    const binary = fs.readFileSync(`${command.directory}/app`);
    const seconds = 0.01 * (binary.includes('libmimalloc') ? 0.5 : 1) * (binary.includes('.bolt.org') ? 0.1 : 1);
    return { ...(await original.runCommand(command, options)), seconds };
  };
  return { ...original, runCommand };
});

test('builds with every compiler option, and BOLT leaves a binary that GNU strip does not break', async () => {
  const project = createProject({ 'main.c': MAIN });
  const options = BUILD_OPTION_NAMES.filter((name) => ['passes', 'options'].includes(BUILD_OPTIONS[name].category));
  const { log, warnings } = await project.build(COMMANDS, { options });

  expect(warnings).toEqual([]);
  expect(project.runShell('readelf -SW app')).toContain('.bolt.org.text');
  project.runShell('strip app');
  expect(log).toContain(project.runShell('./app'));
  expect(project.runShell('readelf -lW app')).toMatch(/GNU_STACK.* RW /);
});

test.each(['huge-pages', 'mimalloc'] as const)('builds %s into the executable, only if allowed', async (option) => {
  const project = createProject({ 'main.c': MAIN });
  await expect(project.build(COMMANDS, { options: [option] })).rejects.toThrow('Add --allow heap');
  const { log } = await project.build(COMMANDS, { options: [option], permissions: ['heap'] });

  expect(log).toContain(project.runShell('./app'));
  expect(project.runShell('./app maps').includes('huge pages')).toBe(HAS_HUGE_PAGES);
  expect(project.runShell('readelf -d app').includes('libmimalloc')).toBe(option === 'mimalloc');
});

test('refuses another heap for a program that inspects its own, and AVX2 where it changes a call', async () => {
  const source = `#include <malloc.h>
    typedef float Vector __attribute__((vector_size(32)));
    __attribute__((noinline)) Vector negate(const Vector *v) { return -*v; }
    int main(int argc) { Vector v = {argc}; return negate(&v)[1] + !!mallinfo2().fsmblks; }`;
  const project = createProject({ 'main.c': source });
  const permissions = ['heap', 'cpu'] as const;
  await expect(project.build(COMMANDS, { options: ['mimalloc'], permissions })).rejects.toThrow('through mallinfo2');
  await expect(project.build(COMMANDS, { options: ['avx2'], permissions })).rejects.toThrow('passes vectors');
});

test('offers the heap, applies it once allowed unless it fails the check, and rebuilds the same bytes from its result', async () => {
  const project = createProject({ 'main.c': MAIN });
  // BOLT's build is the fastest, but it changes the output.
  const commands = { ...COMMANDS, bench: './app; grep -c bolt.org app || true' };
  const offered = await project.build(commands, { budgetSeconds: 600 });
  expect(offered.comparison?.offers).toMatchObject([{ option: 'mimalloc', result: 'faster' }]);
  expect(offered.installedVariant).toBe('pgo-lto');
  expect(offered.trials.at(-1)).toMatchObject({ title: 'BOLT', status: 'rejected', reason: 'stdout differs' });
  expect(offered.trials.map(({ status }) => status)).toContain('identical');
  expect(project.runShell('readelf -d app')).not.toContain('libmimalloc');

  const applied = await project.build(commands, { budgetSeconds: 600, permissions: ['heap'] });
  expect(applied.installedVariant).toBe('hotbench');
  expect(applied.options).not.toContain('bolt');
  expect(applied.comparison?.contributions.at(-1)).toMatchObject({ category: 'heap', result: 'faster' });
  const expected = fs.readFileSync(project.getPath('app'));

  const check = '! grep -q libmimalloc app';
  const failed = await project.build({ ...commands, check }, { budgetSeconds: 600, permissions: ['heap'] });
  expect(failed).toMatchObject({
    installedVariant: 'pgo-lto',
    warnings: [expect.stringContaining('check command failed')],
  });

  project.runShell('rm -r app .hotbench');
  const { options, artifacts } = applied;
  const replayed = await project.build(COMMANDS, {
    options,
    permissions: ['heap'],
    getSteps: () => artifacts[0].steps,
  });
  expect(replayed.trials).toEqual([]);
  expect(fs.readFileSync(project.getPath('app')).equals(expected)).toBe(true);
});

test('refuses BOLT for a program that jumps by differences of label addresses', async () => {
  const source = `int main(int argc) {
      static const int offsets[] = {0, &&second - &&first};
      goto *(&&first + offsets[argc - 1]);
      first: return 0;
      second: return 1;
    }`;
  const project = createProject({ 'main.c': source });
  await expect(project.build(COMMANDS, { options: ['bolt'] })).rejects.toThrow('computes with label addresses');
});
