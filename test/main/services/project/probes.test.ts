import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createProject } from '../../../support/projects.ts';

const FILES = {
  'divide.c': 'unsigned divide(unsigned dividend, unsigned divisor) { return dividend / divisor; }',
  'main.c': `#include <stdio.h>
    unsigned divide(unsigned, unsigned);
    int main(int argc, char **argv) {
      unsigned sum = 0;
      for (unsigned index = 0; index < 5000 * argc; index++) sum += divide(index, argc + 6);
      printf("%u\\n", sum);
    }`,
};
const BUILD = 'cc -O2 -fPIC -shared divide.c -o libdivide.so && cc -O2 main.c -L. -ldivide -Wl,-rpath,\\$ORIGIN -o app';
const REQUEST = { options: ['probes' as const], getSteps: () => [{ passes: ['value-specialization'] }] };

test('probes a shared library across processes, and reuses the results', { timeout: 300_000 }, async () => {
  const project = createProject(FILES);
  const commands = { build: BUILD, train: './app && ./app' };
  const { artifacts, warnings } = await project.build(commands, REQUEST);
  const library = artifacts.find(({ name }) => name === 'libdivide.so')!;
  expect(warnings).toEqual([]);
  expect(fs.readFileSync(library.modulePath!, 'latin1')).toMatch(/!"divisor", i64 10000, .*i64 7, i64 10000/);
  expect(library.appliedCount).toBe(1);
  expect(fs.readFileSync(project.getPath('libdivide.so')).includes('__hotbench_probe')).toBe(false);
  expect([project.runShell('./app'), project.runShell('./app 1')]).toEqual(['1783215\n', '6245000\n']);

  const { log } = await project.build(commands, REQUEST);
  expect(log.match(/^1783215$/gm)).toHaveLength(2);
});

test('continues without probes if the training cannot be repeated', { timeout: 300_000 }, async () => {
  const project = createProject(FILES);
  const { warnings, statuses } = await project.build({ build: BUILD, train: './app && mkdir output' }, REQUEST);
  expect(warnings).toEqual([expect.stringContaining('No values, trip counts or miss rates were recorded')]);
  expect(statuses).toEqual({ app: 'optimized', 'libdivide.so': 'optimized' });
  expect(project.runShell('./app')).toBe('1783215\n');
});
