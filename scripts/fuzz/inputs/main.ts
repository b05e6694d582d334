import { createCampaignCommand, runCampaign, createProcessTempDirectory, type CampaignOptions } from '../campaign.ts';

const worker = new URL('batch.ts', import.meta.url);
const limits = { seconds: 10, megabytes: 512 };

await createCampaignCommand('fuzz:inputs', 100_000)
  .description('Feeds mutated files to every reader, and checks that each is accepted or rejected with a diagnostic.')
  .option('--reader <name>', 'test only readers whose name contains this substring', '')
  .action(async (options: CampaignOptions & { reader: string }) => {
    const shared = { tempDirectory: createProcessTempDirectory(), reader: options.reader };
    await runCampaign({ script: 'fuzz:inputs', worker, shared, batchSize: 250, limits }, options);
  })
  .parseAsync();
