import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { OpenSuccess } from '../../../shared/api/programs.ts';
import type { ProfileMatch } from '../../../shared/profile-match.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectCodeKind } from '../../formats/input-kind.ts';
import { openModule } from '../../formats/registry.ts';
import { selectModulesByDigest, type BuildSource } from '../../store/builds.ts';
import { selectFiles } from '../../store/files.ts';
import { selectModule, updateSelectedProfile } from '../../store/modules.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';
import type { Store } from '../../store/store.ts';
import { hasProfileMetadata } from '../../services/llvm/ir-files.ts';
import { findUnchangedModule, findUnchangedProfile } from './duplicates.ts';
import { computeDigest, storeModule, type NewModule } from './import-module.ts';
import { runBlocking, toToolOptions, type TaskContext } from '../../services/task-context.ts';
import { linkModuleFiles, type AnnotatedProgram } from '../../services/llvm/prepare.ts';
import type { Workspace } from '../workspace.ts';
import {
  loadOriginalProfile,
  loadProfile,
  extractProfile,
  saveProfile,
  type ProfileLabels,
} from '../profiles/ranked-profile.ts';
import {
  optimizeLikePreviousBuild,
  findPreferredProfile,
  findPreviousBuild,
  findStepsToReplay,
} from './previous-builds.ts';
import { ProfileMatcher } from '../profiles/match.ts';

/** The code that profiles are applied to: a stored module, or a file that is not yet imported. */
export interface ProgramCode {
  name: string;
  module?: number;
  /** Textual IR. Empty until the source is compiled. */
  unannotatedModules: InputFile[];
  source: BuildSource | null;
  /** True if a profile was applied to `unannotatedModules` before. */
  isInputVerified?: boolean;
}

/** Returns the settings to recompile `file`, or null for IR and bitcode. `directory` defaults to that of `file`. */
export function createBuildSource(
  file: InputFile,
  compilerFlags: string[],
  directory?: string,
  target?: string,
): BuildSource | null {
  const kind = detectCodeKind(file);
  if (kind === null || kind === 'bitcode') return null;
  const absolutePath = path.resolve(file.name);
  const compilerPath = directory === undefined ? path.basename(absolutePath) : file.name;
  // A compilation database needs an absolute path, because its entries are relative to it.
  return {
    path: kind === 'compile-database' ? absolutePath : compilerPath,
    directory: directory ?? path.dirname(absolutePath),
    compilerFlags,
    target,
  };
}

/** Stores `code` without a profile. */
export async function addCode(workspace: Workspace, code: ProgramCode, context: TaskContext): Promise<OpenSuccess> {
  const linkedFile = await linkModuleFiles(code.name, code.unannotatedModules, toToolOptions(context));
  const newModule = toNewModule(code, linkedFile);
  return code.source ? addModule(workspace, newModule, context) : addFiles(workspace, newModule, context);
}

/** Stores IR or a dump that has no separate profile file. */
export async function addFiles(workspace: Workspace, newModule: NewModule, context: TaskContext): Promise<OpenSuccess> {
  const unchangedModule = findUnchangedModule(workspace.store, newModule);
  if (unchangedModule !== undefined) return describeUnchangedImport(workspace, unchangedModule);
  const optimized = await optimizeLikePreviousBuild(workspace.store, newModule.files[0], context);
  if (!optimized) return addModule(workspace, newModule, context);
  const result = await addModule(workspace, { ...newModule, files: [optimized] }, context);
  if (result.isUnchanged) return result;
  result.warnings.push(
    'Ran the -O2 pipeline up to pgo-instr-use, as for the previous build, so that the CFG matches the stored profiles.',
  );
  return result;
}

/** Stores a profile of `code`, under the existing module with the same digest if there is one. */
export async function addProgram(
  workspace: Workspace,
  code: ProgramCode,
  { modules, match }: AnnotatedProgram,
  labels: ProfileLabels,
  context: TaskContext,
): Promise<OpenSuccess> {
  // Keep annotated input unstripped: annotating the stripped module again would produce a different CFG.
  const unannotatedModules = code.unannotatedModules.some(hasProfileMetadata)
    ? code.unannotatedModules
    : modules.map(({ unannotated }) => unannotated);
  const annotatedModules = modules.map(({ annotated }) => annotated);
  const linkedFile = await linkModuleFiles(code.name, annotatedModules, toToolOptions(context));
  const identicalModules = selectModulesByDigest(workspace.store, computeDigest(unannotatedModules));
  const module = identicalModules.find((id) => id === code.module) ?? identicalModules.at(0);
  const profileLabels = { ...labels, match };
  if (module !== undefined) return runBlocking(context, () => addProfile(workspace, module, linkedFile, profileLabels));
  const result = await addModule(
    workspace,
    { ...toNewModule({ ...code, unannotatedModules }, linkedFile), profileLabels },
    context,
    code.module,
  );
  if (code.module !== undefined) {
    result.warnings.push(
      `The profile "${profileLabels.name}" is from another build of ${code.name}, which was imported as a separate module.`,
    );
  }
  return result;
}

function toNewModule({ name, unannotatedModules, source }: ProgramCode, linkedFile: InputFile): NewModule {
  return {
    files: [{ name, bytes: linkedFile.bytes }],
    unannotatedModules: unannotatedModules[0] === linkedFile ? undefined : unannotatedModules,
    source,
  };
}

/** Returns the IR that profiles of `module` are applied to, and that is instrumented for recording. */
export function loadUnannotatedModules(store: Store, module: number): InputFile[] {
  const unannotatedModules = selectFiles(store, module, 'base');
  return unannotatedModules.length > 0 ? unannotatedModules : selectFiles(store, module).slice(0, 1);
}

/** Stores the profile embedded in `annotated`, an annotated copy of `module`, and makes it the active profile. */
export function addProfile(
  workspace: Workspace,
  module: number,
  annotated: InputFile,
  labels: ProfileLabels,
): OpenSuccess {
  const { store } = workspace;
  const original = { ...extractProfile(openModule(annotated)), match: labels.match ?? null };
  const unchangedProfile = findUnchangedProfile(store, module, original, labels);
  if (unchangedProfile !== undefined) {
    updateSelectedProfile(store, module, unchangedProfile);
    return { ...describeUnchangedImport(workspace, module), profileIds: [unchangedProfile] };
  }
  const { profile, match } = new ProfileMatcher(workspace.getImportedModule(selectModule(store, module).head)).match(
    original,
  );
  const isLossless = profile.functions.size === original.functions.size;
  const storedLabels = { ...labels, match: isLossless ? labels.match : match };
  const matchedCounts = original.functionCounts.filter(({ name }) => profile.functions.has(name));
  const id = store.transaction(() => {
    const id = saveProfile(store, module, original, storedLabels, matchedCounts);
    updateSelectedProfile(store, module, id);
    return id;
  });
  return {
    kind: 'opened',
    module,
    profileIds: [id],
    replayRequests: [],
    warnings: formatMatchWarnings(labels.name, storedLabels.match),
  };
}

function addModule(
  workspace: Workspace,
  newModule: NewModule,
  context: TaskContext,
  previousBuild?: number,
): Promise<OpenSuccess> {
  return runBlocking(context, () => storeBuild(workspace, newModule, context, previousBuild));
}

/** Stores `newModule` and matches it against the original of each profile of its previous build, if there is one. */
function storeBuild(
  workspace: Workspace,
  newModule: NewModule,
  context: TaskContext,
  previousBuild?: number,
): OpenSuccess {
  const { store } = workspace;
  const unchangedModule = findUnchangedModule(store, newModule);
  if (unchangedModule !== undefined) return describeUnchangedImport(workspace, unchangedModule);
  const { module, warnings } = storeModule(workspace, newModule, context);
  const profileIds = selectProfileSummaries(store, module).map(({ id }) => id);
  const result: OpenSuccess = { kind: 'opened', module, profileIds, replayRequests: [], warnings };
  if (newModule.profileLabels)
    warnings.push(...formatMatchWarnings(newModule.profileLabels.name, newModule.profileLabels.match));
  const previousModule = previousBuild ?? findPreviousBuild(workspace, module);
  if (previousModule === undefined) return result;

  context.progress?.({ label: 'Matching the previous profiles', fraction: null });
  const matcher = new ProfileMatcher(workspace.getImportedModule(selectModule(store, module).head));
  const embeddedProfiles = profileIds.map((profileId) => loadProfile(store, profileId).functions);
  const preferredProfileId = findPreferredProfile(store, previousModule);
  const copies = selectProfileSummaries(store, previousModule).flatMap((labels) => {
    const original = loadOriginalProfile(store, labels.id);
    const { profile, match } = matcher.match(original);
    if (embeddedProfiles.some((functions) => isDeepStrictEqual(functions, profile.functions))) return [];
    return { labels, original, match, matchedCounts: matcher.computeWeights(profile) };
  });
  store.transaction(() => {
    for (const { labels, original, match, matchedCounts } of copies) {
      const id = saveProfile(store, module, original, { ...labels, match }, matchedCounts);
      profileIds.push(id);
      if (labels.id !== preferredProfileId || embeddedProfiles.length > 0) continue;
      warnings.push(...formatMatchWarnings(labels.name, match));
      if (match.status !== 'unfit') updateSelectedProfile(store, module, id);
    }
  });
  return { ...result, replayRequests: findStepsToReplay(workspace, module) };
}

function describeUnchangedImport(workspace: Workspace, module: number): OpenSuccess {
  const replayRequests = findStepsToReplay(workspace, module);
  return { kind: 'opened', module, isUnchanged: true, profileIds: [], replayRequests, warnings: [] };
}

function formatMatchWarnings(name: string, match?: ProfileMatch): string[] {
  if (!match || (match.status === 'fits' && match.causes.length === 0)) return [];
  const matchedCount = match.functions.filter(({ status }) => status === 'matched').length;
  const matchedPercent = Math.floor(match.matchedFraction * 1000) / 10;
  const summary = `The profile "${name}" matches ${matchedCount} of ${match.functions.length} functions, with ${matchedPercent}% of its total count.`;
  return [[summary, ...match.causes.map(({ message }) => message)].join(' ')];
}
