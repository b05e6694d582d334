import { createCampaignCommand, runCampaign, createProcessTempDirectory, type CampaignOptions } from '../campaign.ts';
import { buildRunner } from './build.ts';
import { LLVM_PASSES } from './steps.ts';

/** The minimum fraction of programs that each pass must transform. Not checked below `MIN_SAMPLE_SIZE` programs. */
const MIN_APPLIED_FRACTION = 0.1;
const MIN_SAMPLE_SIZE = 100;
const LIMITS = { seconds: 60, megabytes: 1024 };

async function fuzzPrograms(options: CampaignOptions): Promise<void> {
  const worker = new URL('batch.ts', import.meta.url);
  const shared = { runner: buildRunner(createProcessTempDirectory()) };
  const eventCounts = await runCampaign({ script: 'fuzz', worker, shared, batchSize: 100, limits: LIMITS }, options);
  for (const { name } of options.count < MIN_SAMPLE_SIZE ? [] : LLVM_PASSES) {
    if ((eventCounts.get(name) ?? 0) >= MIN_APPLIED_FRACTION * options.count) continue;
    console.log(`Insufficient coverage: ${name} applied to fewer than ${MIN_APPLIED_FRACTION * 100}% of the programs.`);
    process.exitCode = 1;
  }
}

await createCampaignCommand('fuzz', 5000)
  .description('Runs random passes on random programs, and checks that each program prints the same output.')
  .action(fuzzPrograms)
  .parseAsync();
