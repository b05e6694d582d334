import { appendFileSync, createReadStream, createWriteStream, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip, gunzipSync } from 'node:zlib';
import { ROOT } from '../../scripts/lib/paths.js';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMebibytes, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

const RECORDED_DUMPS = ['resources/samples/orders.ion.json.gz', 'test/fixtures/ion/osr.ion.json.gz'];
const MEGABYTE = 1e6;

/** Repeats the compilations of the recorded dumps until `file` reaches `megabytes`. */
function writeDump(file: string, megabytes: number): string {
  const compilations = RECORDED_DUMPS.flatMap((path) => {
    const dump = JSON.parse(gunzipSync(readFileSync(join(ROOT, path))).toString()) as { functions: unknown[] };
    return dump.functions.map((compilation) => JSON.stringify(compilation));
  }).join(',');
  writeFileSync(file, `{"version":1,"functions":[${compilations}`);
  while (statSync(file).size < megabytes * MEGABYTE) appendFileSync(file, `,${compilations}`);
  appendFileSync(file, ']}');
  return file;
}

export const runSuite: Suite = async ({ roundCount, tempDirectory }) => {
  const smallDump = writeDump(join(tempDirectory, 'small.json'), 50);
  const largeDump = writeDump(join(tempDirectory, 'large.json'), 500);
  await pipeline(createReadStream(largeDump), createGzip(), createWriteStream(`${largeDump}.gz`));
  const parseCommand = [process.execPath, '-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', smallDump];
  const benchmarkCases = [
    { name: '`JSON.parse`, 50 MB', command: parseCommand, file: smallDump },
    { name: '`hotbench functions`, 500 MB', command: getHotbenchCommand('functions', largeDump), file: largeDump },
    {
      name: '`hotbench functions`, 500 MB gzipped',
      command: getHotbenchCommand('functions', `${largeDump}.gz`),
      file: largeDump,
    },
  ];
  const costs = timeProcesses(
    benchmarkCases.map(({ command }) => command),
    roundCount,
  );
  const speeds = benchmarkCases.map(({ file }, index) => statSync(file).size / MEGABYTE / costs[index].seconds);
  const rows = benchmarkCases.map(({ name }, index) => [
    name,
    formatMilliseconds(costs[index].seconds),
    String(Math.round(speeds[index])),
    formatRatio(speeds[index] / speeds[0]),
    formatMebibytes(costs[index].peakMiB),
  ]);
  console.log('\nOpening an `ion.json` made by repeating real compilations, whole processes:\n');
  console.log(formatMarkdownTable(['Reader', 'Time', 'MB/s', 'Speed per byte', 'Peak'], rows));
};
