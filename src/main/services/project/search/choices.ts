import { setImmediate } from 'node:timers/promises';
import type { BuildOption } from '../../../../shared/build-options.ts';
import type { StepRequest } from '../../../../shared/pass-description.ts';
import type { TimeBreakdown } from '../../../../shared/time.ts';
import { computeInlineShares } from '../../../core/samples/inline-shares.ts';
import type { SampleProfile } from '../../../core/samples/profile.ts';
import { getShortName } from '../../function-names.ts';
import { executeStep } from '../../optimize.ts';
import { disassembleModule } from '../compile-units.ts';
import { createOptionChoice, type Choice } from '../plan.ts';
import type { PlanBuilder } from '../plan-builder.ts';
import { openCachedModule } from '../run-passes.ts';
import { SEARCH_STEPS } from './steps.ts';

/** In order of expected gain, which is a guess, since a short budget reaches only the first. */
const CODE_OPTIONS: readonly BuildOption[] = [
  'o3',
  'avx2',
  'more-cmov',
  'ext-tsp',
  'more-inlining',
  'align-code',
  'tail-duplication',
  'fewer-cmov',
  'no-runtime-unroll',
];
/** Shares of the time below which a kind of choice cannot gain enough to be confirmed. */
const MIN_HEAP_FRACTION = 0.01;
const MIN_OWN_CODE_FRACTION = 0.1;
const MIN_FUNCTION_FRACTION = 0.08;

export function listHeapChoices(time: TimeBreakdown | null): Choice[] {
  const heapFraction = time && (time.categories.allocator + time.categories.kernel) / time.total;
  // Without kernel samples, page faults are invisible.
  if (time?.categories.kernel && Number(heapFraction) < MIN_HEAP_FRACTION) return [];
  return (['huge-pages', 'mimalloc'] as const).map(createOptionChoice);
}

export function listOptionChoices(time: TimeBreakdown | null): Choice[] {
  return hasHotOwnCode(time) ? CODE_OPTIONS.map(createOptionChoice) : [];
}

export function hasHotOwnCode(time: TimeBreakdown | null): boolean {
  return !time || time.categories.own >= MIN_OWN_CODE_FRACTION * time.total;
}

/**
 * Returns the steps to try, by their rank and the share of the time in the functions that each changes. A step that
 * changes several hot functions is also tried on each alone, since it may help one and harm another.
 */
export async function listStepChoices(builder: PlanBuilder, samples: SampleProfile | null): Promise<Choice[]> {
  const changedNames = await listChangedFunctions(builder);
  const candidates = SEARCH_STEPS.flatMap(({ title, step }, rank) => {
    if (changedNames?.[rank].size === 0) return [];
    if (!samples || !changedNames) return [{ title, step, fraction: 1, rank }];
    const changed = Array.from(computeInlineShares(samples, changedNames[rank]), ([name, fraction]) => ({
      title: `${title} in ${getShortName(name)}`,
      step: { ...step, function: name },
      fraction,
      rank: rank + SEARCH_STEPS.length / 2,
    }));
    const fraction = changed.reduce((sum, candidate) => sum + candidate.fraction, 0);
    const hotCandidates = changed.filter((candidate) => candidate.fraction >= MIN_FUNCTION_FRACTION);
    return [{ title, step, fraction, rank }, ...(hotCandidates.length > 1 ? hotCandidates : [])];
  });
  return candidates
    .filter(({ fraction }) => fraction >= MIN_FUNCTION_FRACTION)
    .sort((a, b) => b.fraction / (b.rank + 1) - a.fraction / (a.rank + 1))
    .map(({ title, step }) => ({ title, category: 'passes', step }));
}

/** Returns the functions that each of `SEARCH_STEPS` changes, or null if an artifact is too large for one module. */
async function listChangedFunctions({ project, prepared }: PlanBuilder): Promise<Set<string>[] | null> {
  if (prepared.some(({ input }) => input.kind === 'thin')) return null;
  const names = SEARCH_STEPS.map(() => new Set<string>());
  for (const { artifact, input } of prepared) {
    const module = openCachedModule(
      artifact.name,
      project.cache.getPath(await disassembleModule(project, input.modules[0])),
    );
    const runStep = (step: StepRequest): string[] => executeStep(module, step, {}, { collectRemarks: false }).changed;
    for (const [index, { step }] of SEARCH_STEPS.entries()) {
      for (const name of await project.runBlocking(() => runStep(step))) names[index].add(name);
      await setImmediate(undefined, { signal: project.signal });
    }
  }
  return names;
}
