import path from 'node:path';
import type { ProfileMatch } from '../../../shared/profile-match.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import { isBetterMatch } from '../../core/profile/match.ts';
import type { InputFile } from '../../formats/format.ts';
import { openModule } from '../../formats/registry.ts';
import { selectBranches } from '../../store/branches.ts';
import { selectBuild } from '../../store/builds.ts';
import { selectModule, selectModules, type StoredModule } from '../../store/modules.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';
import { selectRequestsThroughStep } from '../../store/steps.ts';
import type { Store } from '../../store/store.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { toToolOptions, type TaskContext } from '../../services/task-context.ts';
import { optimizeFrontEndIr } from '../../services/llvm/prepare.ts';
import type { Workspace } from '../workspace.ts';
import { loadOriginalProfile } from '../profiles/ranked-profile.ts';
import { ProfileMatcher } from '../profiles/match.ts';
import { getSourcePath } from './source-path.ts';

/** Symbols that unrelated programs have in common: `main`, generated code, and the C++ and Rust libraries. */
const COMMON_FUNCTION_PATTERN = /^(main$|_GLOBAL__|__|_Z+N?K?(S[tabsiod]|9__gnu_cxx|3std|4core|5alloc))/;
/** The minimum number of functions, other than the common ones, that builds from different paths share. */
const MIN_SHARED_FUNCTIONS = 2;

/** Returns the latest older module that passes `predicate` and is a build of the same program. */
export function findPreviousBuild(
  workspace: Workspace,
  module: number,
  predicate: (previousBuild: StoredModule) => boolean = () => true,
): number | undefined {
  const { store } = workspace;
  if (!selectBuild(store, module)) return undefined;
  const { name, head } = selectModule(store, module);
  const getFunctionNames = (step: number): string[] =>
    workspace
      .getImportedModule(step)
      .listFunctions()
      .map((info) => info.name);
  const sourcePath = getSourcePath(store, module);
  return selectBuildsByName(store, name).findLast((candidate) => {
    if (candidate.id >= module || !predicate(candidate)) return false;
    const [names, previousNames] = [head, candidate.head].map(getFunctionNames);
    if (getSourcePath(store, candidate.id) === sourcePath)
      return countSharedNames(names, previousNames) * 2 > previousNames.length;
    const [ownNames, previousOwnNames] = [names, previousNames].map((list) =>
      list.filter((symbol) => !COMMON_FUNCTION_PATTERN.test(symbol)),
    );
    const sharedCount = countSharedNames(ownNames, previousOwnNames);
    return sharedCount >= MIN_SHARED_FUNCTIONS && sharedCount * 2 > Math.max(ownNames.length, previousOwnNames.length);
  })?.id;
}

function countSharedNames(first: readonly string[], second: readonly string[]): number {
  const firstNames = new Set(first);
  return second.filter((name) => firstNames.has(name)).length;
}

/** Returns the active profile of `module`, or its latest profile if it has none because that did not match. */
export function findPreferredProfile(store: Store, module: number): number | undefined {
  return selectModule(store, module).profileId ?? selectProfileSummaries(store, module).at(-1)?.id;
}

function selectBuildsByName(store: Store, name: string): StoredModule[] {
  return selectModules(store).filter((module) => module.name === name && selectBuild(store, module.id));
}

/**
 * Front-end IR goes through the pre-instrumentation pipeline before annotation, so a new build must too, or its CFG
 * will not match the stored profiles. Returns the optimized IR, or null if that does not improve the match of `file`.
 */
export async function optimizeLikePreviousBuild(
  store: Store,
  file: InputFile,
  context: TaskContext,
): Promise<InputFile | null> {
  const profileId = selectBuildsByName(store, path.basename(file.name))
    .flatMap(({ id }) => findPreferredProfile(store, id) ?? [])
    .at(-1);
  if (profileId === undefined) return null;
  const optimized = await optimizeFrontEndIr(file, toToolOptions(context)).catch(ignoreInputError);
  if (!optimized) return null;
  const original = loadOriginalProfile(store, profileId);
  const computeMatch = (code: InputFile): ProfileMatch => new ProfileMatcher(openModule(code)).match(original).match;
  const match = computeMatch(optimized);
  return match.status !== 'unfit' && isBetterMatch(match, computeMatch(file)) ? optimized : null;
}

/** If `module` has no steps, returns the steps of its latest previous build that has any. */
export function findStepsToReplay(workspace: Workspace, module: number): StepRequest[] {
  const { store } = workspace;
  if (selectBranches(store, module).some(({ tip }) => selectRequestsThroughStep(store, tip).length > 0)) return [];
  const previousBuild = findPreviousBuild(
    workspace,
    module,
    (candidate) => selectRequestsThroughStep(store, candidate.head).length > 0,
  );
  // The previous module keeps its steps, so a replay is useful only if the code differs.
  if (previousBuild === undefined || selectBuild(store, previousBuild)?.digest === selectBuild(store, module)?.digest)
    return [];
  return selectRequestsThroughStep(store, selectModule(store, previousBuild).head);
}
