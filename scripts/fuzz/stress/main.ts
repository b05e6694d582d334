import { Argument } from 'commander';
import { createCampaignCommand, runCampaign, type CampaignOptions } from '../campaign.ts';
import { STRESS_TESTS, type StressTestName } from './batch.ts';

const worker = new URL('batch.ts', import.meta.url);
const limits = { seconds: 120, megabytes: 2048 };

await createCampaignCommand('fuzz:stress', 200)
  .description('Applies extraction or pruning throughout random csmith programs, and verifies their checksums.')
  .addArgument(new Argument('<transformation>', 'the transformation to stress-test').choices(Object.keys(STRESS_TESTS)))
  .action(async (transformation: StressTestName, options: CampaignOptions) => {
    const script = `fuzz:stress ${transformation}`;
    await runCampaign({ script, worker, shared: { transformation }, batchSize: 1, limits }, options);
  })
  .parseAsync();
