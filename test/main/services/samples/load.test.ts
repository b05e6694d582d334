import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { TIME_PROFILES } from '../../../../scripts/fuzz/inputs/time-profiles.ts';
import { buildCallTree, formatCollapsedStacks } from '../../../../src/main/core/samples/call-tree.ts';
import { rankFunctionCosts } from '../../../../src/main/core/samples/function-costs.ts';
import { getFrame } from '../../../../src/main/core/samples/profile.ts';
import { selectSamples, type SampleFilter } from '../../../../src/main/core/samples/select.ts';
import { isTimeProfile, loadTimeProfiles } from '../../../../src/main/services/samples/load.ts';
import { getSharedPath, hasShared } from '../../../support/shared.ts';
import { createTestDirectory } from '../../../support/temporary.ts';

const toFile = (content: string | Buffer) => ({
  name: 'profile',
  bytes: typeof content === 'string' ? Buffer.from(content, 'latin1') : content,
});
const loadProfile = (...contents: (string | Buffer)[]) => loadTimeProfiles(contents.map(toFile), {}, {});
const rankProfile = async (content: string | Buffer) => rankFunctionCosts(selectSamples(await loadProfile(content)));

async function listStacks(contents: string[], filter: SampleFilter = {}, isInverted = false) {
  const tree = buildCallTree(selectSamples(await loadProfile(...contents), filter), { isInverted });
  return [...formatCollapsedStacks(tree)].map((line) => line.trimEnd());
}

const EXPECTED_COSTS = [
  { name: 'emit', self: 6, total: 6 },
  { name: 'parse', self: 3, total: 3 },
  { name: 'main', self: 1, total: 10 },
];
const PERF_SCRIPT = TIME_PROFILES['perf script'];

describe.each(Object.entries(TIME_PROFILES))('%s', (format, content) => {
  it('gives self and total costs, also when gzipped', async () => {
    expect(await isTimeProfile(toFile(content))).toBe(true);
    expect(await rankProfile(content)).toEqual(EXPECTED_COSTS);
    expect(await rankProfile(gzipSync(toFile(content).bytes))).toEqual(EXPECTED_COSTS);
  });

  it.skipIf(format === 'pprof')('ignores the encoding, line endings and log text', async () => {
    for (const variant of [
      content.replaceAll('\n', '\r\n'),
      content.trimEnd(),
      Buffer.from(`\ufeff${content}`),
      Buffer.from(`\ufeff${content}`, 'utf16le'),
      `$ ./profile.sh\n[ perf record: Woken up 1 times to write data ]\n\n${content}\nDone {ok}.\n`,
    ]) {
      expect(await rankProfile(variant)).toEqual(EXPECTED_COSTS);
    }
  });
});

it('filters by event, thread, process and library', async () => {
  expect(await listStacks([PERF_SCRIPT], { event: 'cycles' })).toEqual(['main 1', 'main;emit 6', 'main;parse;next 3']);
  expect(await listStacks([PERF_SCRIPT], { event: 'page-faults' })).toEqual(['emit 50']);
  expect(await listStacks([PERF_SCRIPT], { thread: 'my app' })).toEqual(['main 1', 'main;parse;next 3']);
  expect(await listStacks([PERF_SCRIPT], { process: 'my app' })).toHaveLength(3);
  expect(await listStacks([PERF_SCRIPT], { process: '9' })).toEqual([]);
  expect(await listStacks([PERF_SCRIPT], { library: 'libemit.so' })).toEqual(['main;emit 6']);
  await expect(listStacks([PERF_SCRIPT], { event: 'Ir' })).rejects.toThrow('one of: cycles:u, page-faults');
});

it('inverts and merges stacks, and refuses to merge different events', async () => {
  expect(await listStacks(['a;b 1\n', 'a;b 2\nc;b 4\n'], {}, true)).toEqual(['b;a 3', 'b;c 4']);
  await expect(loadProfile('a;b 1\n', PERF_SCRIPT)).rejects.toThrow('Merge only profiles of the same event');
});

it('counts a recursive function once in a stack', async () => {
  expect(await rankProfile('a;b;a;b 2\na 1\n')).toEqual([
    { name: 'b', self: 2, total: 2 },
    { name: 'a', self: 1, total: 3 },
  ]);
});

it("keeps a Callgrind frame's binary, address, file and line", async () => {
  const profile = await loadProfile(TIME_PROFILES.Callgrind);
  const frame = getFrame(profile, profile.frames.address.indexOf(0x1104));
  expect(frame).toMatchObject({ name: 'parse', file: 'next.h', line: 2 });
  expect(profile.libraries[frame.library].path).toBe('/missing/app');
  expect(await listStacks([TIME_PROFILES.Callgrind], { event: 'Bcm' })).toEqual(['main;parse 2']);
});

it('reports malformed content with its location', async () => {
  await expect(loadProfile('events: Ir\nfn=(4)\n1 2\n')).rejects.toThrow(/profile:2: .*\(4\) is not defined/);
  await expect(loadProfile(TIME_PROFILES.samply.slice(0, -9))).rejects.toThrow('truncated or invalid');
  await expect(loadProfile('')).rejects.toThrow('the file is empty');
  const file = join(createTestDirectory(), 'cut.gz');
  writeFileSync(file, gzipSync(PERF_SCRIPT).subarray(0, -20));
  await expect(loadTimeProfiles([file], {}, {})).rejects.toThrow('the gzip data is truncated');
});

it.each(['define void @f() {\n  ret void ;a;b 1\n}\n', 'main:100:1\n 1: 100\n', 'Some prose.\nChapter 2\n'])(
  'does not take %j for a time profile',
  async (text) => expect(await isTimeProfile(toFile(text))).toBe(false),
);

it.skipIf(!hasShared).each([
  ['flamegraph/perf-cycles-instructions-01.txt', 333],
  ['flamegraph/perf-dd-stacks-01.txt', 11 * 10101010],
  ['flamegraph/perf-funcab-pid-01.txt', 228],
  ['flamegraph/perf-iperf-stacks-pidtid-01.txt', 201],
  ['flamegraph/perf-java-faults-01.txt', 200],
  ['flamegraph/perf-java-stacks-02.txt', 2],
  ['flamegraph/perf-js-stacks-01.txt', 2],
  ['flamegraph/perf-mirageos-stacks-01.txt', 53],
  ['flamegraph/perf-rust-Yamakaky-dcpu.txt', 6850637],
  ['speedscope/linux-perf/forks.linux-perf.txt', 561 * 1001001],
  ['speedscope/linux-perf/simple-with-pid.linux-perf.txt', 137],
  ['speedscope/stackcollapse/simple-utf16-be.txt', 14],
  ['speedscope/stackcollapse/simple-with-invalids.txt', 14],
  ['speedscope/callgrind/callgrind.cfn-reset.log', 40],
  ['speedscope/callgrind/callgrind.multiple-event-types.log', 820],
  ['speedscope/callgrind/callgrind.subposition-compression.log', 820],
  ['speedscope/pprof/simple.prof', 1.5e9],
  ['speedscope/Chrome/65/simple.cpuprofile', 29],
  ['speedscope/node/10.11.0/example.cpuprofile', 29],
  ['speedscope/Firefox/61/recursion.json', 15],
  ['speedscope/Firefox/63/simple-firefox.json', 39],
])('%s has a total of %d', async (file, expectedTotal) => {
  const costs = rankFunctionCosts(selectSamples(await loadTimeProfiles([getSharedPath('data/samples', file)], {}, {})));
  expect(costs.reduce((sum, { self }) => sum + self, 0)).toBe(expectedTotal);
});
