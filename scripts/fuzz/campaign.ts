import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { groupBy } from '../../src/main/core/group-by.ts';
import type { Failure, Report } from './report.ts';
import { WatchedThread, type Limits } from './watched-thread.ts';

export interface CampaignOptions {
  seed: number;
  count: number;
  jobs: number;
  output: string;
}

export interface Campaign {
  /** The npm script name, used in the command that reproduces a failure. */
  script: string;
  /** A module whose default export takes `seeds` and the properties of `shared`, and returns a `Report`. */
  worker: URL;
  shared?: object;
  batchSize: number;
  limits: Limits;
}

const MAX_MESSAGE_LINES = 8;

export function createCampaignCommand(script: string, defaultSeedCount: number): Command {
  return new Command(`npm run ${script} --`)
    .option('--seed <seed>', 'the first seed', Number, 1)
    .option('--count <count>', 'the number of seeds', Number, defaultSeedCount)
    .option('--jobs <count>', 'the number of worker threads', Number, 1)
    .option('--output <directory>', 'the directory for failing cases', join('out', script.replace(':', '-')));
}

/** Creates a temporary directory that is removed when the process exits. */
export function createProcessTempDirectory(): string {
  const directory = mkdtempDisposableSync(join(tmpdir(), 'hotbench-'));
  process.on('exit', () => directory.remove());
  return directory.path;
}

/** Tests every seed, then prints and returns the event counts. Each failure is saved and sets the exit code to 1. */
export async function runCampaign(campaign: Campaign, options: CampaignOptions): Promise<Map<string, number>> {
  const seeds = Array.from({ length: options.count }, (_, i) => options.seed + i);
  const batches = groupBy(seeds, (seed) => Math.floor((seed - options.seed) / campaign.batchSize)).values();
  const eventCounts = new Map([['failures', 0]]);
  let completedCount = 0;
  const runWorker = async (): Promise<void> => {
    const thread = new WatchedThread(campaign.worker, campaign.limits, options.jobs);
    for (const batch of batches) {
      const report: Report = await thread.testSeeds(batch, campaign.shared);
      for (const eventName of report.events.concat(report.failures.map(() => 'failures'))) {
        eventCounts.set(eventName, (eventCounts.get(eventName) ?? 0) + 1);
      }
      for (const failure of report.failures) saveFailure(failure, campaign.script, options.output);
      process.stderr.write(`${(completedCount += batch.length)} done\r`);
    }
    await thread.close();
  };
  await Promise.all(Array.from({ length: options.jobs }, runWorker));
  console.log(`${options.count} seeds from ${options.seed}`);
  for (const eventName of [...eventCounts.keys()].sort())
    console.log(`${String(eventCounts.get(eventName)).padStart(8)}  ${eventName}`);
  return eventCounts;
}

function saveFailure({ seed, message, files }: Failure, script: string, outputDirectory: string): void {
  const directory = join(outputDirectory, String(seed));
  const reproductionHint = `Reproduce with: npm run ${script} -- --seed ${seed} --count 1`;
  mkdirSync(directory, { recursive: true });
  for (const [name, content] of Object.entries({ ...files, 'failure.txt': `${message}\n${reproductionHint}\n` })) {
    writeFileSync(join(directory, name), content);
  }
  const excerpt = message.trimEnd().split('\n').slice(0, MAX_MESSAGE_LINES).join('\n  ');
  console.log(`seed ${seed}: ${excerpt}\n  Saved in ${directory}. ${reproductionHint}`);
  process.exitCode = 1;
}
