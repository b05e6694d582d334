import { createHash } from 'node:crypto';
import type { Random } from '../random.ts';
import type { Site } from './module-builder.ts';

/** Indexed by site, then by recorded value. Both levels are sparse. */
export type Counts = number[][];

const CUTOFFS = [1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99, 99.9, 99.99, 99.999, 99.9999];
const RANDOM_COUNTS = [0, 0, 0, 1, 30, 1000, 100_000, 100_000, 100_000, 4_000_000_000];

const sumCounts = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** Parses the lines of the runner's `output` that start with `prefix`. */
export function readCounts(output: string, prefix: 'true' | 'stale'): Counts {
  const counts: Counts = [];
  for (const [, site, value, count] of output.matchAll(new RegExp(`^${prefix} (\\d+) (\\d+) (\\d+)$`, 'gm'))) {
    (counts[Number(site)] ??= [])[Number(value)] = Number(count);
  }
  return counts;
}

/** As in LLVM, a site that never executed gets no profile, or keeps the weights from `__builtin_expect`. */
export function formatProfileNode(site: Site, counts: number[]): string | null {
  const total = sumCounts(counts);
  const getCount = (value: number): number => counts[value] ?? 0;
  const formatBranchWeights = (values: number[]): string => `!{!"branch_weights", i32 ${values.join(', i32 ')}}`;
  const formatValueProfile = (kind: number, pairs: [bigint | number, number][]): string => {
    const sortedPairs = pairs.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
    return `!{!"VP", i32 ${kind}, i64 ${[total, ...sortedPairs.slice(0, 3).flat()].join(', i64 ')}}`;
  };
  if (site.kind === 'entry') return `!{!"function_entry_count", i64 ${total}}`;
  if (total === 0) return site.kind === 'likely' ? formatBranchWeights([2000, 1]) : null;
  switch (site.kind) {
    case 'branch':
    case 'likely':
      return formatBranchWeights([getCount(1), getCount(0)]);
    case 'invoke':
      return formatBranchWeights([getCount(1), getCount(0) - getCount(1)]);
    case 'switch':
      return formatBranchWeights([total - sumCounts(site.cases.map(getCount)), ...site.cases.map(getCount)]);
    case 'sizes':
      return formatValueProfile(1, [...counts.entries()]);
    case 'targets': {
      const getCallCount = (name: string): number =>
        sumCounts(site.names.map((targetName, i) => (targetName === name ? getCount(i) : 0)));
      return formatValueProfile(
        0,
        [...new Set(site.names)].map((name) => [hashName(name), getCallCount(name)]),
      );
    }
  }
}

function hashName(name: string): bigint {
  return createHash('md5').update(name).digest().readBigInt64LE();
}

export function addProfileSummary(counts: Counts, addMetadata: (node: string) => string): string {
  const sortedCounts = counts.flat().sort((a, b) => b - a);
  const total = sumCounts(sortedCounts);
  const rows = CUTOFFS.map((percent) => {
    let coveredCount = 0;
    const lastIndex = sortedCounts.findIndex((count) => (coveredCount += count) >= (total * percent) / 100);
    return addMetadata(`!{i32 ${Math.round(percent * 10_000)}, i64 ${sortedCounts[lastIndex]}, i32 ${lastIndex + 1}}`);
  });
  const maxima = ['MaxCount', 'MaxInternalCount', 'MaxFunctionCount'].map((key) => `"${key}", i64 ${sortedCounts[0]}`);
  const fields = [
    '"ProfileFormat", !"InstrProf"',
    `"TotalCount", i64 ${total}`,
    ...maxima,
    `"NumCounts", i64 ${sortedCounts.length}`,
    '"NumFunctions", i64 4',
    `"DetailedSummary", ${addMetadata(`!{${rows.join(', ')}}`)}`,
  ];
  return addMetadata(
    `!{i32 1, !"ProfileSummary", ${addMetadata(`!{${fields.map((field) => addMetadata(`!{!${field}}`)).join(', ')}}`)}}`,
  );
}

/** Replaces the profile in `ir` with random, inconsistent counts. Any function may become an indirect call target. */
export function randomizeProfile(ir: string, random: Random): string {
  const names = [...ir.matchAll(/^(?:define|declare) .*?@(\w+)\(/gm)].map(([, name]) => name);
  const pickCount = (): number => random.pickItem(RANDOM_COUNTS);
  const pickTarget = (hash: string): string =>
    random.nextBoolean(0.5) ? hash : String(hashName(random.pickItem(names)));
  return ir
    .replace(/"branch_weights".*/g, (node) => node.replace(/i32 -?\d+/g, () => `i32 ${pickCount() | 0}`))
    .replace(/(?<="function_entry_count", i64 )\d+/g, () => String(random.nextBoolean(0.7) ? 100_000 : pickCount()))
    .replace(/(?<="VP", i32 0, i64 \d+, i64 )-?\d+/g, pickTarget)
    .replace(/(?<="VP", i32 1, i64 \d+, i64 )\d+/g, () => String(random.pickItem([0, 1, 3, 8, 16, 64])));
}
