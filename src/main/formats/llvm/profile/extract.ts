import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { sumCounts, type FunctionProfile, type ValueCounts } from '../../../core/profile/profile.ts';
import { toSymbol } from '../ir/names.ts';
import type { LlvmModule } from '../module.ts';
import { readProbeTable } from './probe-keys.ts';
import { collectSites, computeCfgHash } from './sites.ts';
import { getValueProfile } from './value-profile.ts';
import { getWeights } from './weights.ts';

/** Extracts the `!prof` metadata of the function `name`. `func` must have counts; pass null if it was never executed. */
export function readFunctionProfile(module: LlvmModule, name: string, func: Func | null): FunctionProfile {
  const attributes = module.attributes.expandGroups(
    module.symbols.getSignature(toSymbol(name))?.header.attributes ?? '',
  );
  const arms: Record<number, readonly number[]> = {};
  const values: Record<number, ValueCounts> = {};
  const profile = { isCold: attributes.has('cold'), isHot: attributes.has('inlinehint'), sites: { arms, values } };
  if (!func) return { ...profile, entryCount: 0 };
  collectSites(func).forEach((site, index) => {
    const valueProfile = getValueProfile(module.metadata, site);
    if (valueProfile && valueProfile.total > 0) {
      const counts = Object.fromEntries(valueProfile.values.map(({ value, count }) => [String(value), count]));
      values[index] = { kind: valueProfile.kind, total: valueProfile.total, values: counts };
    }
    const armCounts = readArmCounts(module, site);
    if (sumCounts(armCounts) > 0) arms[index] = armCounts;
  });
  const probes = readProbeTable(module.metadata, func);
  return { ...profile, entryCount: func.entryCount, cfgHash: computeCfgHash(func), ...(probes ? { probes } : {}) };
}

function readArmCounts({ metadata, profileThresholds }: LlvmModule, site: Instruction): readonly number[] {
  const weights = getWeights(metadata, site);
  if (!weights || weights.expected) return [];
  if (profileThresholds.areWeightsCounts || weights.values.length === 1) return weights.values;
  // These weights are relative, so scale them to the block count.
  const scale = site.parent.count / sumCounts(weights.values);
  return weights.values.map((weight) => weight * scale);
}
