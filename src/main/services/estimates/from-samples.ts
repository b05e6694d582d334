import { InputError } from '../../core/errors.ts';
import { listSampledCalls } from '../../core/estimates/call-targets.ts';
import { mergeSourceFunctions, type LineProfile, type SourceFunction } from '../../core/estimates/line-profile.ts';
import { groupBy } from '../../core/group-by.ts';
import { sumCounts } from '../../core/profile/profile.ts';
import { getFrame, NONE, type Frame, type SampleProfile } from '../../core/samples/profile.ts';
import { readSpecifiedBinary } from '../samples/binaries.ts';
import type { LoadOptions } from '../samples/load.ts';
import type { TaskContext } from '../task-context.ts';
import { locateSamples } from './sampled-code.ts';
import { createFunctionIdentifier } from './source-functions.ts';

/** The events that grow with execution, unlike cache misses or allocations. */
const EXECUTION_EVENT = /clock|cycles|instructions|^(Ir|cpu|samples|time|wall)$/;
/** Counts are scaled to one instruction for each nanosecond or event, and one millisecond for each untimed sample. */
const INSTRUCTIONS_PER_UNIT: Record<string, number | undefined> = {
  microseconds: 1e3,
  milliseconds: 1e6,
  samples: 1e6,
};
const MAX_LISTED_BINARIES = 3;

interface LeafSample extends Required<Frame> {
  sampleCount: number;
}

/** Estimates execution counts by source location from the innermost frames of `profile`, which is from `file`. */
export async function estimateFromSamples(
  file: string,
  profile: SampleProfile,
  { binary }: LoadOptions,
  context: TaskContext,
): Promise<LineProfile> {
  const specifiedBinary = binary === undefined ? null : readSpecifiedBinary(binary, profile.libraries);
  const { stackSamples, instructionsPerSample } = countSamples(file, profile);
  const samples = listLeafSamples(profile, stackSamples);
  const calls = groupBy(listSampledCalls(profile, stackSamples), ({ library }) => library);
  const identifyFunction = createFunctionIdentifier();
  const parts: SourceFunction[][] = [];
  const mappedBinaries: string[] = [];
  const problems: { text: string; sampleCount: number }[] = [];
  for (const [index, librarySamples] of groupBy(samples, ({ library }) => library)) {
    const library = profile.libraries[index];
    const samplesByAddress = groupBy(librarySamples, ({ address }) => address);
    const hasAddresses = library.addressKind !== 'unknown' && !samplesByAddress.has(NONE);
    const sampleCounts = new Map(Array.from(samplesByAddress, ([address, group]) => [address, sumSamples(group)]));
    const copies = hasAddresses
      ? await locateSamples(library, sampleCounts, calls.get(index) ?? [], specifiedBinary, context)
      : 'has no addresses in the profile';
    if (typeof copies !== 'string' || librarySamples.some(({ line }) => line > 0)) mappedBinaries.push(library.path);
    if (typeof copies !== 'string') {
      parts.push(
        copies.map(({ frame, sampleCount, locations }) => ({
          ...identifyFunction(frame.name, frame.file),
          startLine: frame.startLine,
          measure: 'blocks',
          totalCount: sampleCount,
          locations,
        })),
      );
      continue;
    }
    // Without inlined frames, an inlined line has the name of the function that holds it.
    const hasInlineFrames = librarySamples.some(({ isInlined }) => isInlined);
    parts.push(
      librarySamples
        .filter((sample) => sample.line > 0 && sample.file !== '')
        .map(({ name, file: sourceFile, line, sampleCount }) => ({
          ...identifyFunction(hasInlineFrames ? name : '', sourceFile),
          startLine: 0,
          measure: 'instructions',
          totalCount: sampleCount,
          locations: [{ line, column: 0, count: sampleCount, exposure: 1 }],
        })),
    );
    if (!/^(\[|$)/.test(library.path))
      problems.push({ text: `${library.path} ${copies}`, sampleCount: sumSamples(librarySamples) });
  }
  const functions = mergeSourceFunctions(parts.flat());
  for (const location of functions.flatMap(({ locations }) => locations)) {
    location.count *= instructionsPerSample;
    location.exposure /= instructionsPerSample;
    location.callTargets &&= location.callTargets.map(({ symbol, weight }) => ({
      symbol,
      weight: weight * instructionsPerSample,
    }));
  }
  const notes = problems
    .sort((a, b) => b.sampleCount - a.sampleCount)
    .slice(0, MAX_LISTED_BINARIES)
    .map(({ text }) => text);
  if (functions.some(({ totalCount }) => totalCount > 0))
    return { source: 'samples', functions, mappedBinaries, unmappedBinaries: notes };
  throw new InputError({
    file,
    cause: ['no sample has a source line', ...notes].join('; '),
    hint: 'Profile a build with -g or -gline-tables-only. If it has moved or is stripped, pass its unstripped copy as --binary. In place of text, pass the perf.data.',
  });
}

function countSamples(
  file: string,
  { events, samples, stacks }: SampleProfile,
): { stackSamples: Float64Array; instructionsPerSample: number } {
  const event = events.findIndex(({ name }) => EXECUTION_EVENT.test(name));
  const rows = [...samples.event.keys()].filter((row) => samples.event[row] === event);
  if (rows.length === 0) {
    const cause = `execution counts cannot be estimated from ${events.map(({ name }) => name).join(', ')}`;
    throw new InputError({ file, cause, hint: 'Record time, cycles or instructions.' });
  }
  // Rows sum their samples, and the rare stacks have one each. The minimum is too low if the period adapts.
  const period = Float64Array.from(rows, (row) => samples.weight[row]).sort()[Math.floor(rows.length / 10)];
  const stackSamples = new Float64Array(stacks.frame.length);
  for (const row of rows) stackSamples[samples.stack[row]] += samples.weight[row] / period;
  return { stackSamples, instructionsPerSample: period * (INSTRUCTIONS_PER_UNIT[events[event].unit] ?? 1) };
}

function listLeafSamples(profile: SampleProfile, stackSamples: Float64Array): LeafSample[] {
  const sampledStacks = [...stackSamples.keys()].filter((stack) => stackSamples[stack] > 0);
  return Array.from(
    groupBy(sampledStacks, (stack) => profile.stacks.frame[stack]),
    ([frame, stacks]) => ({
      ...getFrame(profile, frame),
      sampleCount: sumCounts(stacks.map((stack) => stackSamples[stack])),
    }),
  );
}

function sumSamples(samples: readonly LeafSample[]): number {
  return sumCounts(samples.map(({ sampleCount }) => sampleCount));
}
