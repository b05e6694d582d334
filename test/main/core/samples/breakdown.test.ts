import { expect, it } from 'vitest';
import { guessOwnPaths } from '../../../../src/main/core/samples/categories.ts';
import { selectSamples } from '../../../../src/main/core/samples/select.ts';
import { renderTimeSection } from '../../../../src/main/report/time.ts';
import { markup } from '../../../../src/main/report/markup.ts';
import { toBinarySources } from '../../../../src/main/services/assembly/profiled-binaries.ts';
import { drawFlameGraph } from '../../../../src/main/services/samples/flame-graph.ts';
import { buildReportTime } from '../../../../src/main/services/samples/report.ts';
import { computeProfileBreakdown, readTimeProfile } from '../../../../src/main/services/samples/time-profile.ts';
import { formatEventWeight } from '../../../../src/shared/time.ts';
import { formatPerfScript, HOSTILE_NAME } from '../../../support/time.ts';

const readProfile = (text: string) => readTimeProfile([{ name: 'profile', bytes: Buffer.from(text) }], {}, {});
const [MAIN, LIBC, KERNEL] = ['main@/src/app', '/usr/lib/libc.so.6', '[kernel.kallsyms]'];

it('divides self time by category, and finds the own code that leads there', async () => {
  const profile = await readProfile(
    formatPerfScript([
      [1, [MAIN, 'free_list_push@/src/app']],
      [2, [MAIN, `qsort@${LIBC}`, 'compare@/src/libmine.so']],
      [400, [MAIN, '_Znwm@/usr/lib/libstdc++.so.6', `memset@${LIBC}`]],
      [80, [MAIN, `qsort@${LIBC}`, 'compare@/src/libmine.so', `strcmp@${LIBC}`]],
      [16, [MAIN, `asm_exc_page_fault@${KERNEL}`, `_raw_spin_lock@${KERNEL}`]],
      [32, [MAIN, `write@${LIBC}`, `kfree@${KERNEL}`]],
      [64, ['[unknown]@/usr/bin/dash']],
    ]),
  );
  const { total, categories, pageFaults, callSites, limitations } = computeProfileBreakdown(profile);
  expect({ total, pageFaults, ...categories }).toEqual({
    total: 595,
    pageFaults: 16,
    own: 3,
    allocator: 400,
    libraries: 144,
    kernel: 48,
  });
  expect(
    callSites.map(({ category, caller, callee, weight }) => `${category}: ${caller} > ${callee} ${weight}`),
  ).toEqual([
    'allocator: main > operator new 400',
    'libraries: compare > strcmp 80',
    'kernel: main > write 32',
    'kernel: main > (page fault) 16',
  ]);
  expect(limitations).toEqual(['11% has no call site, because its stacks do not reach own code.']);
});

it('says what a profile cannot tell', async () => {
  const listLimitations = async (text: string) =>
    computeProfileBreakdown(await readProfile(text)).limitations.join(' ');
  expect(await listLimitations('main;f 5\n')).toMatch(/^The profile records no libraries/);
  const flatText = formatPerfScript([
    [1, [MAIN]],
    [300, [`[unknown]@${LIBC}`]],
  ]).replaceAll('clock:', 'clock:u:');
  expect(await listLimitations(flatText)).toMatch(/kernel was not sampled.*no call stacks.*libc6-dbg/);
});

it('takes a system executable for own code only if there is no other', async () => {
  const { profile } = await readProfile(
    formatPerfScript([[1, ['main@/usr/bin/node', 'f@/tmp/perf-7.map', `memcpy@${LIBC}`]]]),
  );
  expect(guessOwnPaths(profile).sort()).toEqual(['/tmp/perf-7.map', '/usr/bin/node']);
});

it('keeps hostile names text in the SVG and in the report', async () => {
  const profile = await readProfile(
    formatPerfScript([[1, [`${HOSTILE_NAME}@/src/<b>app`, `${HOSTILE_NAME}2@/lib/<i>.so`]]]),
  );
  const selection = selectSamples(profile.profile);
  for (const text of [
    drawFlameGraph(selection, { title: HOSTILE_NAME, ownPaths: [], baseline: selection }),
    markup`${renderTimeSection(await buildReportTime(profile.profile, toBinarySources(profile), HOSTILE_NAME, {}))}`
      .text,
  ]) {
    expect(text).toMatch(/script&\S+;alert/);
    expect(text).not.toMatch(/<(script|img|b>|i>)|&amp[^;]/);
    expect(text.match(/<\/svg>/g)).toHaveLength(1);
  }
});

it.each([
  [1.234e9, 'nanoseconds', '1.23 s'],
  [2500, 'microseconds', '2.5 ms'],
  [4.2e6, 'events', '4.2M Ir'],
  [7, 'constructor', '7 constructor'],
])('formats %d %s as %s', (weight, unit, expected) => {
  expect(formatEventWeight(weight, { name: 'Ir', unit })).toBe(expected);
});
