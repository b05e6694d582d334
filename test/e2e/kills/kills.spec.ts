// HOTBENCH_KILLS sets the number of kills. `npm run test:kills` sets it to 200.
import { rmSync, watch } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { test } from '@playwright/test';
import { Random } from '../../../scripts/fuzz/random.ts';
import { ExpectedState } from './expected-state.ts';
import { startCli, spawnApp, startAppWorkload, type TargetProcess } from './target-processes.ts';

const KILL_COUNT = Number(process.env.HOTBENCH_KILLS ?? 4);
const KILLS_PER_WORKSPACE = 4;

const WORKSPACE_PATTERN = /^work\.hotbench/;
const TEMP_FILE_PATTERN = /^\.hotbench-/;

interface Scenario {
  name: string;
  start(expectedState: ExpectedState, random: Random): Promise<TargetProcess>;
  /** Patterns of the file names that the process writes repeatedly. */
  writtenFiles: RegExp[];
}

const STARTING_APP: Scenario = { name: 'starting app', start: spawnApp, writtenFiles: [] };
const COMMAND_LINE: Scenario = {
  name: 'command line',
  start: startCli,
  writtenFiles: [WORKSPACE_PATTERN, TEMP_FILE_PATTERN],
};
const WORKING_APP: Scenario = {
  name: 'working app',
  start: (expectedState, random) => startAppWorkload(expectedState, { leaderOnly: random.nextBoolean(0.25) }),
  writtenFiles: [WORKSPACE_PATTERN, TEMP_FILE_PATTERN],
};

function waitForWrite(directory: string, name: RegExp) {
  return new Promise<void>((resolve) => {
    const watcher = watch(directory, { persistent: false }, (_event, file) => {
      if (!name.test(file ?? '')) return;
      watcher.close();
      resolve();
    });
  });
}

/** Writes take a small fraction of the run time, so most delays are measured from a write event. */
async function waitRandomDelay({ directory }: ExpectedState, { writtenFiles }: Scenario, random: Random) {
  if (random.nextBoolean(0.25)) return setTimeout(random.nextInt(0, 3000));
  if (writtenFiles.length === 0)
    return waitForWrite(directory, WORKSPACE_PATTERN).then(() => setTimeout(random.nextInt(0, 300)));
  await setTimeout(random.nextInt(0, 1500));
  const name = random.pickItem(writtenFiles);
  await waitForWrite(directory, name);
  return setTimeout(random.nextInt(0, name === TEMP_FILE_PATTERN ? 5 : 50));
}

const killStatistics: Record<string, { kills: number; 'in a transaction': number; 'in an export': number }> = {};
test.afterAll(() => console.table(killStatistics));

for (let first = 0; first < KILL_COUNT; first += KILLS_PER_WORKSPACE) {
  const last = Math.min(first + KILLS_PER_WORKSPACE, KILL_COUNT);
  test(`loses no committed data in kills ${first + 1} to ${last}`, async () => {
    const expectedState = new ExpectedState(test.info().outputPath('work'));
    const random = new Random(first, 'kills');
    const appKillIndex = random.nextInt(first, last - 1);
    for (let killIndex = first; killIndex < last; killIndex++) {
      const app = random.nextBoolean(0.25) ? STARTING_APP : WORKING_APP;
      const scenario = killIndex === appKillIndex ? app : COMMAND_LINE;
      const targetProcess = await scenario.start(expectedState, random);
      // An error in the workload before the kill fails the test.
      await Promise.race([targetProcess.workload, waitRandomDelay(expectedState, scenario, random)]).finally(
        targetProcess.kill,
      );
      await targetProcess.workload.catch(() => undefined);

      const interrupted = expectedState.verifyFiles();
      const row = (killStatistics[scenario.name] ??= { kills: 0, 'in a transaction': 0, 'in an export': 0 });
      row.kills++;
      row['in a transaction'] += Number(interrupted.transaction);
      row['in an export'] += Number(interrupted.export);
    }
    rmSync(expectedState.directory, { recursive: true });
  });
}
