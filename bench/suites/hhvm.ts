import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateRegion, createSeededRandom } from '../hhvm/generate.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMebibytes, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

/** The first size measures the startup overhead. */
const BLOCK_COUNTS = [1, 10_000, 100_000];

export const runSuite: Suite = ({ roundCount, tempDirectory }) => {
  const files = BLOCK_COUNTS.map((blocks) => {
    const file = join(tempDirectory, `region-${blocks}.txt`);
    writeFileSync(file, generateRegion(createSeededRandom(1), blocks));
    return file;
  });
  const output = join(tempDirectory, 'chained.txt');
  const costs = timeProcesses(
    files.map((file) => getHotbenchCommand('optimize', file, '--passes', 'chain', '-o', output)),
    roundCount,
  );
  const rows = costs.map(({ seconds, peakMiB }, i) => [
    BLOCK_COUNTS[i].toLocaleString('en'),
    formatMebibytes(statSync(files[i]).size / 2 ** 20),
    formatMilliseconds(seconds),
    formatMebibytes(peakMiB),
  ]);
  console.log('\nImporting, chaining and exporting one generated region, whole processes:\n');
  console.log(formatMarkdownTable(['Blocks', 'Size', 'Time', 'Peak'], rows));
  const [startUpSeconds, smallSeconds, largeSeconds] = costs.map(({ seconds }) => seconds);
  const netRatio = formatRatio((largeSeconds - startUpSeconds) / (smallSeconds - startUpSeconds));
  console.log(
    `\nTen times the blocks take ${formatRatio(largeSeconds / smallSeconds)} the time, or ${netRatio} without start-up.`,
  );
};
