import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../../../../scripts/lib/paths.js';
import { readProjectConfiguration } from '../../../../src/main/services/project/configuration.ts';
import { createProject } from '../../../support/projects.ts';

const FILES = { 'main.c': 'int main(void) { return 0; }\n' };
const BUILD = 'cc -O2 main.c -o app && cp app expected.bin && echo >> expected.bin';

function isRestored(project: ReturnType<typeof createProject>) {
  return fs
    .readFileSync(project.getPath('app'))
    .equals(fs.readFileSync(project.getPath('expected.bin')).subarray(0, -1));
}

function isRunning(pid: string) {
  return fs.existsSync(`/proc/${pid}`) && !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

test("shows the compiler's own error, with the command", async () => {
  const project = createProject({ 'main.c': 'int main(void) { return missing; }\n' });
  await expect(project.build({ build: BUILD, train: './app' })).rejects.toThrow(
    /the build command failed with exit status 1[^]*main\.c:1:25: error: use of undeclared[^]*command failed in .*-O2 main\.c -o app/,
  );
});

test.each([
  ['training', { train: './app; exit 3' }, 'the training command failed with exit status 3'],
  ['an unprofiled run', { train: 'true' }, 'the training command wrote no profile'],
  ['the check', { train: './app', check: 'false' }, 'the check command failed'],
  ['a check that relinks', { train: './app', check: 'cp /bin/true app' }, 'replaced or removed the optimized binary'],
])('restores the binary after a failure in %s', async (_, commands, message) => {
  const project = createProject(FILES);
  await expect(project.build({ build: BUILD, ...commands })).rejects.toThrow(message);
  expect(isRestored(project)).toBe(true);
});

test('names -O0 as the reason that nothing can be optimized', async () => {
  await expect(createProject(FILES).build({ build: 'cc -O0 main.c -o app', train: './app' })).rejects.toThrow(
    /no executable or shared library to optimize.*-O0/,
  );
});

test.each([
  ['SIGINT', 'build'],
  ['SIGINT', 'train'],
  ['SIGINT', 'check'],
  ['SIGKILL', 'train'],
] as const)('%s during the %s command leaves the plain binary and no process', async (signal, stage) => {
  const project = createProject(FILES);
  const commands = { build: BUILD, train: './app', check: './app' };
  commands[stage] += '; sleep 600 & echo $! > pid.tmp; mv pid.tmp sleep.pid; wait';
  const args = Object.entries(commands).flatMap(([name, command]) => [`--${name}`, command]);
  const cli = spawn(process.execPath, [path.join(ROOT, 'src/main/cli/main.ts'), 'build', '--budget=0', ...args], {
    cwd: project.directory,
    env: { ...process.env, TMPDIR: path.dirname(project.directory) },
    stdio: 'ignore',
  });
  const pid = await vi.waitFor(() => fs.readFileSync(project.getPath('sleep.pid'), 'utf8').trim(), 100_000);
  expect(project.isInstrumented('app')).toBe(stage === 'train');
  cli.kill(signal);
  expect((await once(cli, 'exit'))[1]).toBe(signal);
  const assertCleanedUp = () => expect([isRestored(project), isRunning(pid)]).toEqual([true, false]);
  // After SIGKILL, the cleanup scripts run asynchronously.
  if (signal === 'SIGKILL') await vi.waitFor(assertCleanedUp, 30_000);
  else assertCleanedUp();
});

test('profiles and times a workload that leaves a server running, and whose output varies', async () => {
  const project = createProject({
    'main.c':
      '#include <stdio.h>\n#include <unistd.h>\nint main(void) { fclose(fopen("ready", "w")); for (;;) pause(); }\n',
  });
  const train = 'rm -f ready; ./app & until [ -e ready ]; do sleep 0.02; done; date +%N';
  const { statuses, comparison } = await project.build(
    { build: 'cc -O2 main.c -o app', train },
    { budgetSeconds: 0.01 },
  );
  expect(statuses).toEqual({ app: 'optimized' });
  expect(comparison).toMatchObject({ isOutputCompared: false, variants: { length: 3 } });
});

test('reads hotbench.toml with a byte order mark and CRLF, and locates its errors', async () => {
  const readText = (text: string) => readProjectConfiguration(createProject({ 'hotbench.toml': text }).directory);
  expect(await readText('\ufefftrain = "./app"\r\n\r\nbudget = 0\r\n')).toEqual({ train: './app', budget: 0 });
  await expect(readText('train = "a"\ncheck = make test\n')).rejects.toThrow(/hotbench\.toml:2: /);
  await expect(readText('trian = "a"\n')).rejects.toThrow(/trian.*Its keys are build, train/);
});
