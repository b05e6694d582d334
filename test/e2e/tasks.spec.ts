import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { expect, test, type App } from './app.ts';

const getTask = (app: App, name: RegExp) => app.page.locator('footer').getByRole('group', { name });

async function getWorkerPid(app: App, queue: string) {
  const processes = await app.electron.evaluate(({ app }) => app.getAppMetrics());
  return processes.find(({ name }) => name === `Hotbench ${queue} worker`)!.pid;
}

async function startStep(app: App, pass: string) {
  await app.page.getByRole('group', { name: 'Run on' }).getByRole('button', { name: 'module' }).click();
  const card = app.page.getByRole('region', { name: pass, exact: true });
  await card.getByRole('button', { name: 'Run', exact: true }).click();
}

test('serves views during a step and an import, and cancels each separately', async ({ app }) => {
  await app.openSample('LLVM IR');
  await app.runPass('chr', 'module');
  const [queryPid, stepPid] = [await getWorkerPid(app, 'query'), await getWorkerPid(app, 'step')];
  // A stopped worker models a step of unbounded duration, and a FIFO without a writer blocks the import.
  process.kill(stepPid, 'SIGSTOP');
  try {
    await startStep(app, 'chain');
    const pipe = join(app.directory, 'pipe.ll');
    execFileSync('mkfifo', [pipe]);
    await app.stubFileDialogs(pipe);
    await app.getButton('Open').click();
    await expect(getTask(app, /Reading/)).toBeVisible();

    await app.page.getByRole('tab', { name: 'Text' }).click();
    await expect(app.page.getByLabel('Function text')).toContainText('define');
    await app.export('during.ll');
    await getTask(app, /Reading/)
      .getByRole('button', { name: 'Cancel' })
      .click();
    await expect(getTask(app, /Reading/)).toBeHidden();
    await expect(getTask(app, /Running chain/)).toBeVisible();
  } finally {
    process.kill(stepPid, 'SIGCONT');
  }
  await expect(app.page.getByText('Step 2 of 2')).toBeVisible();
  expect(await getWorkerPid(app, 'query')).toBe(queryPid);
});

test('cancels a CPU-bound step without restarting a worker', async ({ app }) => {
  const sample = readFileSync(join(ROOT, 'resources/samples/packets.ll'), 'utf8');
  const definition = /^define [^\n]*@route\(.*?^}\n/ms.exec(sample)![0];
  const copies = Array.from({ length: 3000 }, (_, index) => definition.replace('@route(', `@route${index}(`));
  const file = join(app.directory, 'large.ll');
  writeFileSync(file, sample + copies.join(''));
  await app.open(file);
  await startStep(app, 'chr');
  const task = getTask(app, /Running chr/);
  await expect(task.locator('progress[value]')).toBeVisible();
  const getPids = () => Promise.all(['query', 'step'].map((queue) => getWorkerPid(app, queue)));
  const pids = await getPids();
  await task.getByRole('button', { name: 'Cancel' }).dispatchEvent('click');
  await expect(app.page.getByText('Cancelled.')).toBeVisible();
  await app.waitUntilIdle();
  await expect(app.page.getByText('As imported')).toBeVisible();
  expect(await getPids()).toEqual(pids);
});
