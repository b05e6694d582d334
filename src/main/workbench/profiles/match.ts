import { setImmediate } from 'node:timers/promises';
import type { FunctionMatchSummary, MismatchCause, ProfileMatch } from '../../../shared/profile-match.ts';
import { InputError, assertDefined } from '../../core/errors.ts';
import type { Module } from '../../core/ir/module.ts';
import { getMatchStatus, mergeCauses, summarizeMatches } from '../../core/profile/match.ts';
import type { ProfileSupport } from '../../core/profile/profile-support.ts';
import { sumCounts, type Profile } from '../../core/profile/profile.ts';
import { getShortName } from '../../services/function-names.ts';
import { rankFunctions } from '../../services/ranking.ts';
import type { FunctionCounts } from '../../store/function-counts.ts';
import type { OriginalProfile } from './ranked-profile.ts';
import { selectModule } from '../../store/modules.ts';
import type { Workspace } from '../workspace.ts';

const MAX_LISTED_FUNCTIONS = 3;

const STALE_PROFILE_CAUSE: MismatchCause = {
  kind: 'stale',
  message: 'The code differs from the profiled build. Record a new profile to cover the unmatched functions.',
};

const cfgHashesByModule = new WeakMap<Module, Map<string, string | null>>();

/** Matches stored profiles against one imported module, by function name and CFG hash. */
export class ProfileMatcher {
  readonly #module: Module;
  readonly #support: ProfileSupport;
  readonly #names: ReadonlySet<string>;
  readonly #cfgHashes: Map<string, string | null>;

  constructor(module: Module) {
    this.#module = module;
    this.#cfgHashes = cfgHashesByModule.get(module) ?? new Map();
    cfgHashesByModule.set(module, this.#cfgHashes);
    this.#support = assertDefined(module.profiles, 'profile support');
    this.#names = new Set(module.listFunctions().map(({ name }) => name));
  }

  /** Returns the part of `original` that applies to the module, and its fraction of the counts that were recorded. */
  match(original: OriginalProfile): { profile: Profile; match: ProfileMatch } {
    const weights = new Map(original.functionCounts.map(({ name, weight }) => [name, weight ?? 0]));
    const functionMatches = [...this.#names].flatMap((name): FunctionMatchSummary[] => {
      const functionProfile = original.functions.get(name);
      // A short-running function may have no samples, which is not a mismatch.
      if (!functionProfile) return original.isSampled ? [] : [{ name, status: 'missing', totalCount: 0 }];
      const isMatched = functionProfile.cfgHash === undefined || functionProfile.cfgHash === this.getCfgHash(name);
      return [{ name, status: isMatched ? 'matched' : 'mismatched', totalCount: weights.get(name) ?? 0 }];
    });
    const orphans = [...weights]
      .filter(([name, weight]) => weight > 0 && !this.#names.has(name))
      .sort((a, b) => b[1] - a[1]);
    const previouslyUnmatched = new Map(
      original.match?.functions.flatMap((entry) => (entry.status === 'matched' ? [] : [[entry.name, entry]])),
    );
    const isStale = functionMatches.some(({ name, status }) => status !== 'matched' && !previouslyUnmatched.has(name));
    const causes = [
      ...(orphans.length > 0 ? [describeOrphans(orphans.map(([name]) => name))] : []),
      ...(isStale ? [STALE_PROFILE_CAUSE] : []),
    ];
    const match = summarizeMatches(functionMatches, causes, sumCounts(orphans.map(([, weight]) => weight)));
    const matchedNames = new Set(functionMatches.flatMap(({ name, status }) => (status === 'matched' ? name : [])));
    const functions = new Map([...original.functions].filter(([name]) => matchedNames.has(name)));
    const profile = { functions, summary: original.summary, isSampled: original.isSampled };
    if (!original.match || original.match.status === 'fits') return { profile, match };

    const matchedFraction = match.matchedFraction * original.match.matchedFraction;
    return {
      profile,
      match: {
        status: getMatchStatus(matchedFraction, false),
        matchedFraction,
        functions: match.functions.map(
          (entry) => (entry.status === 'missing' && previouslyUnmatched.get(entry.name)) || entry,
        ),
        causes: mergeCauses([match, original.match]),
      },
    };
  }

  /** A function with the same CFG hash may have other instructions, so its weight is computed for each build. */
  computeWeights(profile: Profile): FunctionCounts[] {
    return rankFunctions(this.#support.withProfile(profile, () => false)).filter(({ name }) =>
      profile.functions.has(name),
    );
  }

  /** Returns null if the module has no parsable function `name`. */
  getCfgHash(name: string): string | null {
    if (!this.#cfgHashes.has(name)) this.#cfgHashes.set(name, this.#names.has(name) ? this.#readCfgHash(name) : null);
    return this.#cfgHashes.get(name) ?? null;
  }

  #readCfgHash(name: string): string | null {
    try {
      return this.#support.computeCfgHash(this.#module.load(name));
    } catch (error) {
      if (error instanceof InputError) return null;
      throw error;
    }
  }
}

/** Returns the result of `task`. While it waits for LLVM, hashes the functions of `module` that a profile may need. */
export async function withPrefetchedHashes<T>(
  workspace: Workspace,
  module: number | undefined,
  task: Promise<T>,
): Promise<T> {
  if (module === undefined) return task;
  let isSettled = false;
  const markSettled = (): boolean => (isSettled = true);
  task.then(markSettled, markSettled);
  await setImmediate();
  const importedModule = workspace.getImportedModule(selectModule(workspace.store, module).head);
  const matcher = new ProfileMatcher(importedModule);
  for (const { name, entryCount } of importedModule.listFunctions()) {
    if (isSettled) break;
    if (entryCount === 0) continue;
    matcher.getCfgHash(name);
    await setImmediate();
  }
  return task;
}

function describeOrphans(names: readonly string[]): MismatchCause {
  const listedNames = names.slice(0, MAX_LISTED_FUNCTIONS).map(getShortName).join(', ');
  const remainder = names.length > MAX_LISTED_FUNCTIONS ? ` and ${names.length - MAX_LISTED_FUNCTIONS} more` : '';
  return {
    kind: 'symbol-names',
    message: `The profile has counts for functions that were renamed, inlined or removed: ${listedNames}${remainder}.`,
  };
}
