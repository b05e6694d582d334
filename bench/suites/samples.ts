import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMebibytes, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

const SIZES_IN_MEGABYTES = [30, 300];
const STACK_COUNT = 20_000;
const FUNCTION_COUNT = 3000;

/** Returns sample `index` of a synthetic recording, in which the sampled instruction varies within a stack. */
function formatSample(index: number): string {
  const stack = (index * 7919) % STACK_COUNT;
  const depth = 8 + (stack % 17);
  const frames = Array.from({ length: depth }, (_, level) => {
    const func = (level * 131 + (stack >> Math.max(14 - level, 0))) % FUNCTION_COUNT;
    const offset = level === depth - 1 ? index % 7 : 32;
    const address = (0x1000 + func * 256 + offset).toString(16).padStart(16);
    return `\t${address} engine::Stage${func}::process+0x${offset.toString(16)} (/opt/engine/lib/libengine.so)\n`;
  });
  return `engine 4100 ${(100 + index / 4000).toFixed(6)}:     250000 cpu-clock: \n${frames.reverse().join('')}\n`;
}

function writeRecording(file: string, megabytes: number): void {
  for (let size = 0, index = 0; size < megabytes * 1e6;) {
    const text = Array.from({ length: 1000 }, () => formatSample(index++)).join('');
    appendFileSync(file, text);
    size += text.length;
  }
}

/** Measures how the time and memory of `stacks` grow with the size of `perf script` text. */
export const runSuite: Suite = ({ roundCount, tempDirectory }) => {
  const commands = SIZES_IN_MEGABYTES.map((megabytes) => {
    const file = join(tempDirectory, `${megabytes}.txt`);
    writeRecording(file, megabytes);
    return getHotbenchCommand('stacks', file);
  });
  const costs = timeProcesses(commands, roundCount);
  const rows = costs.map(({ seconds, peakMiB }, index) => [
    `${SIZES_IN_MEGABYTES[index]} MB`,
    formatMilliseconds(seconds),
    formatRatio(seconds / costs[0].seconds),
    formatMebibytes(peakMiB),
  ]);
  console.log(formatMarkdownTable(['perf script text', 'Time', 'Growth', 'Peak memory'], rows));
};
