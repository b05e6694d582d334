import type { ProfileSupport } from '../../../core/profile/profile-support.ts';
import type { LlvmModule } from '../module.ts';
import { compareSites } from './compare.ts';
import { readFunctionProfile } from './extract.ts';
import { computeCfgHash } from './sites.ts';
import { computeProfileSummary, isSampleSummary, readSummary } from './summary.ts';

export function createProfileSupport(module: LlvmModule): ProfileSupport {
  return {
    withProfile: (profile, isCurrent) => module.withProfile(profile, isCurrent),
    readFunctionProfile: (name, func) => readFunctionProfile(module, name, func),
    readSummary() {
      const summary = readSummary(module.metadata);
      return { summary, isSampled: isSampleSummary(summary) };
    },
    computeSummary: computeProfileSummary,
    computeCfgHash,
    compareSites: (profiles) => compareSites(module, profiles),
  };
}
