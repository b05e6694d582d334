import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { join } from 'shlex';
import type { Input } from '../../../shared/api/index.ts';
import type { OpenSuccess, OpenResult } from '../../../shared/api/programs.ts';
import type { PlannedCommand } from '../../../shared/toolchain.ts';
import { assertDefined, InputError } from '../../core/errors.ts';
import type { InputFile } from '../../formats/format.ts';
import { detectCodeKind, detectProfileKind } from '../../formats/input-kind.ts';
import { selectBuild, type BuildSource } from '../../store/builds.ts';
import { selectModule } from '../../store/modules.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { readInput } from '../../platform/files.ts';
import { toToolOptions, type TaskContext } from '../../services/task-context.ts';
import type { AnnotatedProgram } from '../../services/llvm/prepare.ts';
import { loadProgram, type CompileSettings, type LoadedProgram, type LoadPrompt } from '../../services/load-program.ts';
import { assertProfilesReadable, rankProfileFunctions } from '../../services/llvm/profiles.ts';
import { importWithTimeProfiles } from '../time/import.ts';
import type { Workspace } from '../workspace.ts';
import { splitShellWords } from '../experiments/run-configuration.ts';
import { classifyFiles, type ProfileGroup } from '../../services/classify-files.ts';
import {
  addCode,
  addFiles,
  addProgram,
  loadUnannotatedModules,
  createBuildSource,
  type ProgramCode,
} from './store-program.ts';
import { withPrefetchedHashes } from '../profiles/match.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';

export interface ImportRequest extends Omit<Input<'openFiles'>, keyof CompileSettings>, CompileSettings {
  /** Profile files to merge into one profile. */
  mergedProfilePaths?: string[];
  note?: string;
}

/** The app's entry point, which receives `compilerFlags` as the user typed them. */
export async function openFiles(
  workspace: Workspace,
  { compilerFlags, ...request }: Input<'openFiles'>,
  context: TaskContext = {},
): Promise<OpenResult> {
  const flags = compilerFlags === undefined ? undefined : splitShellWords(compilerFlags);
  const warnings = new Set<string>();
  // Inherits from `context`, whose `signal` may be a getter.
  const warningContext: TaskContext = Object.assign(Object.create(context), { warn: warnings.add.bind(warnings) });
  const result = await importFiles(workspace, { ...request, compilerFlags: flags }, warningContext);
  return 'warnings' in result ? { ...result, warnings: [...new Set([...warnings, ...result.warnings])] } : result;
}

export function importFiles(
  workspace: Workspace,
  request: ImportRequest,
  context: TaskContext = {},
): Promise<OpenResult> {
  return importWithTimeProfiles(workspace, request, context, (otherRequest) =>
    importCodeAndCounts(workspace, otherRequest, context),
  );
}

async function importCodeAndCounts(
  workspace: Workspace,
  request: ImportRequest,
  context: TaskContext,
): Promise<OpenResult> {
  context.progress?.({ label: 'Reading', fraction: null });
  const { files, profiles } = await classifyFiles(request.paths, request.mergedProfilePaths);
  const hasPerfData = profiles.some((profile) =>
    profile.files.some(({ bytes }) => detectProfileKind(bytes) === 'perf'),
  );
  if (hasPerfData && request.binary === undefined) return { kind: 'needs-binary' };
  if (files.length === 0) {
    const code = loadStoredCode(workspace, request.module);
    if (code) return addProfiles(workspace, code, profiles, request, context);
    const options = { ...toToolOptions(context), binary: request.binary };
    return { kind: 'needs-code', functions: await rankProfileFunctions(profiles[0].files, options) };
  }
  const [file] = files;
  const kind = detectCodeKind(file);
  if (kind === null && profiles.length === 0) {
    const labels = request.profileName === undefined ? undefined : { name: request.profileName, note: request.note };
    return addFiles(workspace, { files, snapshot: request.snapshot, profileLabels: labels }, context);
  }
  const source = createBuildSource(file, request.compilerFlags ?? [], request.directory, request.target);
  if (source && kind !== 'compile-database' && request.compilerFlags === undefined)
    return { kind: 'needs-flags', file: path.basename(file.name) };
  const code: ProgramCode = { name: file.name, unannotatedModules: [], source };
  // Source is compiled with each profile, whose kind determines the flags.
  if (!source || profiles.length === 0) {
    const input = { ...file, name: source?.path ?? file.name };
    const program = await loadProgram({ ...request, ...source, code: [input] }, context);
    if (program.kind !== 'loaded') return toOpenResult(program, file.name);
    code.unannotatedModules = program.modules;
  }
  return profiles.length > 0
    ? addProfiles(workspace, code, profiles, request, context)
    : addCode(workspace, code, context);
}

function toOpenResult(prompt: LoadPrompt, profile: string): OpenResult {
  return prompt.kind === 'misfit' ? { ...prompt, profile } : prompt;
}

function loadStoredCode({ store }: Workspace, module?: number): ProgramCode | null {
  const build = module === undefined ? undefined : selectBuild(store, module);
  if (module === undefined || !build) return null;
  return {
    name: selectModule(store, module).name,
    module,
    unannotatedModules: loadUnannotatedModules(store, module),
    source: build.source,
    isInputVerified: selectProfileSummaries(store, module).some(({ match }) => match),
  };
}

/** Applies all `profiles` before storing any, so that a mismatch leaves `workspace` unchanged. */
async function addProfiles(
  workspace: Workspace,
  code: ProgramCode,
  profiles: readonly ProfileGroup[],
  request: ImportRequest,
  context: TaskContext,
): Promise<OpenResult> {
  const { profileName, note } = request;
  const programs: AnnotatedProgram[] = [];
  for (const { name, files } of profiles) {
    const program = await withPrefetchedHashes(workspace, code.module, annotateCode(code, files, request, context));
    if (program.kind !== 'loaded') return toOpenResult(program, name);
    programs.push(assertDefined(program.annotation, 'annotation'));
  }
  const results: OpenSuccess[] = [];
  for (const [index, program] of programs.entries()) {
    results.push(
      await addProgram(workspace, code, program, { name: profileName ?? profiles[index].name, note }, context),
    );
  }
  const [profileIds, warnings] = [
    results.flatMap((result) => result.profileIds),
    results.flatMap((result) => result.warnings),
  ];
  return {
    ...results[results.length - 1],
    profileIds,
    warnings,
    replayRequests: results[0].replayRequests,
    isUnchanged: results.every((result) => result.isUnchanged),
  };
}

/** A front-end profile, or one from a build with different flags, can only be applied by recompiling the source. */
async function annotateCode(
  { module, unannotatedModules, source, isInputVerified }: ProgramCode,
  profiles: InputFile[],
  { binary, approvedCommands, allowMismatch }: ImportRequest,
  context: TaskContext,
): Promise<LoadedProgram | LoadPrompt> {
  const request = { code: unannotatedModules, profiles, binary, approvedCommands, allowMismatch, isInputVerified };
  if (!source) return loadProgram(request, context);
  const directResult =
    unannotatedModules.length > 0 ? await loadProgram(request, context).catch(ignoreInputError) : null;
  if (directResult?.kind === 'loaded' && directResult.annotation?.match.status !== 'unfit') return directResult;
  // Recompiling cannot repair an unreadable profile, so report that before any prompt.
  if (!directResult && unannotatedModules.length > 0) await assertProfilesReadable(profiles, toToolOptions(context));
  try {
    const { bytes } = await readInput(path.resolve(source.directory, source.path));
    const file = { name: source.path, bytes };
    // Flags from an untrusted workspace can execute arbitrary code. A compilation database is approved separately.
    if (module !== undefined && detectCodeKind(file) !== 'compile-database') {
      const commands = [buildPlannedCommand(file, source)];
      if (!isDeepStrictEqual(commands, approvedCommands)) return { kind: 'needs-approval', commands };
    }
    return await loadProgram({ ...request, ...source, code: [file] }, context);
  } catch (error) {
    if (directResult && error instanceof InputError) return directResult;
    throw error;
  }
}

function buildPlannedCommand(file: InputFile, { directory, compilerFlags }: BuildSource): PlannedCommand {
  return {
    directory,
    command: join([detectCodeKind(file) === 'rust-source' ? 'rustc' : 'clang', ...compilerFlags, file.name]),
  };
}
