import fs from 'node:fs';
import type { BuildComparison, BuildVariant, VariantMeasurement } from '../../../shared/project.ts';
import type { Offer } from '../../../shared/search.ts';
import { InputError } from '../../core/errors.ts';
import { summarizeElf } from '../../platform/elf.ts';
import { LAYOUT_COUNT } from '../../toolchain/layouts.ts';
import { compareCandidates, runBenchmark, type BenchmarkResult, type TimedCandidate } from '../benchmark/benchmark.ts';
import { NondeterminismError } from '../benchmark/checked-runner.ts';
import { describeMachine } from '../benchmark/machine.ts';
import { countConfirmedChoices } from './search/confirmation.ts';
import { createLayout, type VariantBinaries } from './linked-binary.ts';
import { addChoice, type Choice, type Plan } from './plan.ts';
import type { PlanBuilder } from './plan-builder.ts';
import type { Project } from './project.ts';

/** For a budget that is too short to link and run all layouts. */
const SHORT_LAYOUT_COUNT = 8;
const MIN_SECONDS_FOR_ALL_LAYOUTS = 20;
const MIN_ROUND_COUNT = 3;

export interface ComparisonRequest {
  plan: Plan;
  /** The first choices of `plan` that are the user's. The others need a measurable gain. */
  fixedCount: number;
  offers: readonly Choice[];
  command: string;
  deadlineMs: number;
}

export interface ComparisonResult {
  comparison: BuildComparison;
  /** The choices of the `hotbench` variant. */
  plan: Plan;
  /** The variant to install. */
  variant: BuildVariant;
}

interface Entrant {
  title: string;
  binaries: VariantBinaries;
}

/**
 * Times the original build, PGO with LTO, each prefix of `plan` and each offer, until `deadlineMs`. A choice that
 * changes the output is omitted from the result with those after it, and with a warning.
 */
export async function compareVariants(builder: PlanBuilder, request: ComparisonRequest): Promise<ComparisonResult> {
  const { project } = builder;
  const { plan, fixedCount, offers, command } = request;
  const entrants: Entrant[] = [
    { title: 'The original build', binaries: builder.getOriginalBinaries() },
    ...(await buildEntrants(builder, request)),
  ];
  const { result, isOutputCompared } = await timeEntrants(builder, entrants, request);
  const [plain, ...others] = entrants.map((_, index) => result.timed.find(({ name }) => name === String(index)));
  const prefixes = others.slice(0, plan.length + 1);
  if (!plain || !prefixes[0]) {
    throw new InputError({
      cause: `the benchmark behaves differently after optimization: ${result.rejected[0].mismatch}`,
      hint: 'That happens with PGO and LTO alone too, so check the program for undefined behaviour with -fsanitize=address,undefined.',
    });
  }
  for (const { name, mismatch } of result.rejected)
    project.warnings.push(
      `The build with ${entrants[Number(name)].title} behaves differently, and was rejected: ${mismatch}.`,
    );
  const timedPrefixes = prefixes.slice(0, [...prefixes, undefined].indexOf(undefined)) as TimedCandidate[];
  const confirmedCount = countConfirmedChoices(timedPrefixes, fixedCount);
  const reportedCount = confirmedCount || timedPrefixes.length - 1;
  const candidates: [BuildVariant, TimedCandidate][] = [
    ['plain', plain],
    ['pgo-lto', timedPrefixes[0]],
  ];
  if (reportedCount > 0 || plan.length === 0) candidates.push(['hotbench', timedPrefixes[reportedCount]]);
  const variants = candidates.map(([variant, candidate], index): VariantMeasurement => ({
    variant,
    medianSeconds: candidate.time.median,
    intervalSeconds: candidate.time.interval,
    codeBytes: sumCodeBytes(project, entrants[Number(candidate.name)].binaries),
    peakMemoryBytes: candidate.peakMemoryBytes,
    comparisons: candidates
      .slice(0, index)
      .map(([baseline, before]) => ({ baseline, ...compareCandidates(before, candidate) })),
  }));
  const comparison: BuildComparison = {
    command,
    machine: describeMachine(),
    roundCount: result.roundCount,
    isOutputCompared,
    variants,
    contributions: plan.slice(0, reportedCount).map(({ title, category }, index) => ({
      title,
      category,
      ...compareCandidates(timedPrefixes[index], timedPrefixes[index + 1]),
    })),
    offers: offers.flatMap((offer, index) => describeOffer(offer, prefixes.at(-1), others[prefixes.length + index])),
  };
  const installable = variants.filter(({ variant }) => variant !== 'hotbench' || confirmedCount > 0);
  const { variant } =
    installable.findLast(({ comparisons }) => comparisons.every(({ result }) => result !== 'slower')) ?? variants[0];
  return { comparison, plan: plan.slice(0, reportedCount), variant };
}

async function buildEntrants(builder: PlanBuilder, { plan, offers }: ComparisonRequest): Promise<Entrant[]> {
  const plans = [
    { title: 'PGO with LTO', plan: [] },
    ...plan.map(({ title }, index) => ({ title, plan: plan.slice(0, index + 1) })),
    ...offers.map((offer) => ({ title: offer.title, plan: addChoice(plan, offer) })),
  ];
  return builder.project.trackProgress(
    'Linking the builds to compare',
    plans.map(async ({ title, plan: entrantPlan }) => ({ title, binaries: await builder.build(entrantPlan) })),
  );
}

/** Candidates are named by their index in `entrants`. */
async function timeEntrants(
  builder: PlanBuilder,
  entrants: readonly Entrant[],
  { command, deadlineMs }: ComparisonRequest,
): Promise<{ result: BenchmarkResult; isOutputCompared: boolean }> {
  const { project } = builder;
  const getRemainingSeconds = (): number => Math.max((deadlineMs - performance.now()) / 1000, 0.001);
  const layoutCount = getRemainingSeconds() < MIN_SECONDS_FOR_ALL_LAYOUTS ? SHORT_LAYOUT_COUNT : LAYOUT_COUNT;
  const candidates = await project.trackProgress(
    'Linking the code layouts',
    entrants.map(async ({ binaries }, entrantIndex) => ({
      name: String(entrantIndex),
      layouts: await Promise.all(
        Array.from({ length: layoutCount }, (_, index) => createLayout(builder, binaries, index, command)),
      ),
    })),
  );
  const runCandidates = (ignoreOutput: boolean): Promise<BenchmarkResult> =>
    runBenchmark(
      candidates,
      { budgetSeconds: getRemainingSeconds(), minRoundCount: MIN_ROUND_COUNT, ignoreOutput },
      { signal: project.signal, progress: ({ label, fraction }) => project.reportProgress(label, fraction) },
    );
  let isOutputCompared = true;
  const result = await runCandidates(false).catch((error: unknown) => {
    if (!(error instanceof NondeterminismError)) throw error;
    isOutputCompared = false;
    return runCandidates(true);
  });
  if (result.exitStatus === 0) return { result, isOutputCompared };
  throw new InputError({
    cause: `the benchmark command failed with exit status ${result.exitStatus}`,
    hint: `The command was: ${command}`,
  });
}

/** An option whose gain is not confirmed is not offered. */
function describeOffer({ options: [option] = [] }: Choice, before?: TimedCandidate, after?: TimedCandidate): Offer[] {
  if (!before || !after) return [];
  const timing = compareCandidates(before, after);
  const addedMemoryBytes =
    before.peakMemoryBytes && after.peakMemoryBytes && after.peakMemoryBytes - before.peakMemoryBytes;
  return timing.result === 'faster' ? [{ option, addedMemoryBytes, ...timing }] : [];
}

function sumCodeBytes({ cache }: Project, binaries: VariantBinaries): number {
  const sizes = Array.from(
    binaries.values(),
    ({ binary }) => summarizeElf(fs.readFileSync(cache.getPath(binary)))?.codeBytes ?? 0,
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}
