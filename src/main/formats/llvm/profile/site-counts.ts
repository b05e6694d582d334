import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Site } from '../../../core/ir/origin.ts';
import { computeRemainingCount, estimateEdgeWeights } from '../../../core/profile/estimate.ts';
import {
  getOutcomeKey,
  getSiteData,
  sumCounts,
  type Profile,
  type ValueCounts,
} from '../../../core/profile/profile.ts';
import { withAttachment } from '../ir/attachments.ts';
import { isCall } from '../ir/details.ts';
import type { MetadataTable } from '../ir/metadata.ts';
import { isMultiwayTerminator, collectSites } from './sites.ts';
import { CALL_TARGETS, setValueProfile } from './value-profile.ts';
import { computeFunctionCounts, getWeights, setWeights } from './weights.ts';

/** Operand index of the size argument of `memcpy`, `memset` and `memcmp`. Operand 0 is the callee. */
const SIZE_OPERAND = 3;

/** Replaces the counts of each site of the imported `func` with those of `profile`. */
export function copySiteCounts(metadata: MetadataTable, func: Func, profile: Profile): void {
  const tables = profile.functions.get(func.name)?.sites;
  collectSites(func).forEach((site, index) => {
    const [armCounts, valueCounts] = [tables?.arms[index], tables?.values[index]];
    if (!armCounts && !valueCounts && getWeights(metadata, site)?.expected) return;
    clearCounts(site);
    if (valueCounts) setValueCounts(metadata, site, valueCounts);
    else if (armCounts) setWeights(metadata, site, armCounts);
    if (!isMultiwayTerminator(site)) return;
    const { successors } = site.parent;
    const weights = getWeights(metadata, site)?.values;
    successors.forEach((edge, arm) => (edge.weight = weights?.length === successors.length ? weights[arm] : NaN));
  });
}

/** Estimates the counts of each site of the transformed `func` from its origin. Requires `func.entryCount`. */
export function estimateSiteCounts(metadata: MetadataTable, func: Func, profile: Profile): void {
  const guardedFractions = estimateEdgeWeights(func, profile);
  computeFunctionCounts(metadata, func);
  for (const instruction of collectSites(func)) {
    const { origin: site, parent } = instruction;
    if (!site || (isMultiwayTerminator(instruction) && !isCall(instruction))) continue;
    const valueCounts = getSiteData(profile, 'values', site);
    const hadCallCount = getWeights(metadata, instruction)?.values.length === 1;
    clearCounts(instruction);
    if (!(parent.count > 0)) continue;
    if (instruction.op === 'select') {
      const remainingCounts = [0, 1].map((arm) => computeRemainingCount(profile, { site, arm }, guardedFractions));
      if (sumCounts(remainingCounts) > 0) setWeights(metadata, instruction, remainingCounts);
    } else if (valueCounts && hasNonConstantProfiledOperand(instruction, valueCounts)) {
      const unguardedCounts = removeGuardedValues(site, valueCounts, guardedFractions);
      if (unguardedCounts.total > 0)
        setValueCounts(metadata, instruction, unguardedCounts, parent.count / unguardedCounts.total);
    } else if (hadCallCount) {
      setWeights(metadata, instruction, [Math.round(parent.count)]);
    }
  }
}

function removeGuardedValues(
  site: Site,
  counts: ValueCounts,
  guardedFractions: ReadonlyMap<string, number>,
): ValueCounts {
  const isGuarded = ([arm]: [string, number]): boolean => guardedFractions.has(getOutcomeKey({ site, arm }));
  const entries = Object.entries(counts.values);
  return {
    kind: counts.kind,
    total: counts.total - sumCounts(entries.filter(isGuarded).map(([, count]) => count)),
    values: Object.fromEntries(entries.filter((entry) => !isGuarded(entry))),
  };
}

/** False for a specialized copy of `call`, in which a constant replaces the profiled callee or size. */
function hasNonConstantProfiledOperand(call: Instruction, { kind }: ValueCounts): boolean {
  return call.operands.at(kind === CALL_TARGETS ? 0 : SIZE_OPERAND)?.kind !== 'constant';
}

function clearCounts(site: Instruction): void {
  site.attachments = withAttachment(withAttachment(site.attachments, 'prof', null), 'irr_loop', null);
}

function setValueCounts(metadata: MetadataTable, site: Instruction, counts: ValueCounts, scale = 1): void {
  const values = Object.entries(counts.values).map(([text, count]) => ({ value: BigInt(text), count: count * scale }));
  setValueProfile(metadata, site, { kind: counts.kind, total: counts.total * scale, values });
}
