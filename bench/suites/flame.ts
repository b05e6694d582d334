import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type App } from '../../scripts/lib/app.ts';
import { runOrExit } from '../../scripts/lib/commands.js';
import { ensureElectron } from '../../scripts/setup/electron.ts';
import { withDisplay } from '../app/display.ts';
import { measureLongestTask } from '../app/probes.ts';
import { measureLongestTaskCpu } from '../app/trace.ts';
import { withApp } from '../app/with-app.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds } from '../lib/table.ts';

const SAMPLE_COUNT = 1_000_000;
const FUNCTION_COUNT = 20_000;
const CALLEE_COUNT = 6;

/** Each sample is a random walk of 8 to 31 calls in a fixed call graph. Returns the number of distinct stacks. */
function writeSamples(file: string): number {
  let state = 1;
  const nextFraction = (): number => (state = (state * 48_271) % 0x7fff_ffff) / 0x7fff_ffff;
  const counts = new Map<string, number>();
  for (let sample = 0; sample < SAMPLE_COUNT; sample++) {
    const names = ['main'];
    for (let func = 0, depth = 8 + Math.floor(24 * nextFraction()); depth > 0; depth--) {
      const callee = Math.floor(CALLEE_COUNT * nextFraction() ** 16);
      func = (func * 31 + callee * 977 + 1) % FUNCTION_COUNT;
      names.push(`app::run_${func}`);
    }
    const stack = names.join(';');
    counts.set(stack, (counts.get(stack) ?? 0) + 1);
  }
  writeFileSync(file, Array.from(counts, ([stack, count]) => `${stack} ${count}\n`).join(''));
  return counts.size;
}

async function measureActions(app: App, file: string): Promise<string[][]> {
  const graph = app.page.getByRole('application', { name: 'Flame graph' });
  await app.resizeWindow(1920, 1080);
  await app.stubFileDialogs(file);
  const actions: Record<string, () => Promise<unknown>> = {
    Open: () =>
      app
        .getButton('Open')
        .click()
        .then(() => expect(graph).toBeVisible()),
    Zoom: async () => {
      for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowUp', 'Enter']) await graph.press(key);
    },
    Search: () => app.page.getByLabel('Search frames').pressSequentially('run_12'),
    'Zoom out': () => graph.press('Escape'),
    Invert: () => app.getButton('Invert').click(),
    'Top-down tree': () => app.getButton('Top-down').click(),
  };
  const rows: string[][] = [];
  for (const [title, action] of Object.entries(actions)) {
    let wallSeconds = 0;
    const cpuSeconds = await measureLongestTaskCpu(app, async () => {
      wallSeconds = await measureLongestTask(app, () => action().then(() => app.waitUntilIdle()));
    });
    rows.push([title, formatMilliseconds(cpuSeconds), wallSeconds > 0 ? formatMilliseconds(wallSeconds) : '< 50 ms']);
  }
  return rows;
}

export const runSuite: Suite = ({ tempDirectory }) => {
  ensureElectron();
  runOrExit(['npm', 'run', '--silent', 'build']);
  const file = join(tempDirectory, 'samples.txt');
  const stackCount = writeSamples(file);
  return withDisplay(async () => {
    const rows = await withApp(tempDirectory, (app) => measureActions(app, file));
    const [samples, stacks] = [SAMPLE_COUNT, stackCount].map((count) => count.toLocaleString('en'));
    console.log(`\nA flame graph of ${samples} samples in ${stacks} distinct stacks, at 1920x1080.\n`);
    console.log(formatMarkdownTable(['Action', 'Longest renderer task, CPU', 'Wall'], rows));
  });
};
