import type { ProfileMatch } from '../../shared/profile-match.ts';
import { InputError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import type { InputFile, OpenOptions } from '../formats/format.ts';
import { detectCodeKind, detectProfileKind } from '../formats/input-kind.ts';
import { detectFormat, openModule } from '../formats/registry.ts';
import { readInput } from '../platform/files.ts';
import type { CompileSettings, LoadPrompt } from './load-program.ts';
import { readSidecarFiles } from './module-files.ts';
import { toToolOptions, type TaskContext } from './task-context.ts';

export interface LoadRequest extends CompileSettings, Pick<OpenOptions, 'snapshot' | 'function'> {
  file: InputFile;
  /** Profile files or directories, which are merged. */
  profilePaths?: readonly string[];
  allowMismatch?: boolean;
}

export interface LoadedModule {
  kind: 'loaded';
  module: Module;
  /** Set if an LLVM profile was applied. */
  match?: ProfileMatch;
}

/** Opens any supported input as one module, with the profiles of `request` applied. */
export async function loadModule(request: LoadRequest, context: TaskContext = {}): Promise<LoadedModule | LoadPrompt> {
  const { file, profilePaths = [] } = request;
  if (detectProfileKind(file.bytes) !== null) {
    const hint = 'Pass the profiled code as the input, and specify the profile with --profile.';
    throw new InputError({ file: file.name, cause: 'this is a profile, which contains no code', hint });
  }
  const options: OpenOptions = { snapshot: request.snapshot, function: request.function, warn: context.warn };
  const isText = detectCodeKind(file) === null;
  if (isText && (profilePaths.length === 0 || detectFormat(file)?.capabilities.hasSidecarProfiles)) {
    const sidecarFiles = [...(await readSidecarFiles(file)), ...(await Promise.all(profilePaths.map(readInput)))];
    return { kind: 'loaded', module: openModule(file, { ...options, sidecarFiles }) };
  }
  // Imported on demand, so that commands that need no toolchain start faster.
  const { loadProgram } = await import('./load-program.ts');
  const { linkModuleFiles } = await import('./llvm/prepare.ts');
  const { readProfileFiles } = await import('./llvm/profiles.ts');
  const program = await loadProgram(
    { ...request, code: [file], profiles: await readProfileFiles(profilePaths) },
    context,
  );
  if (program.kind !== 'loaded') return program;
  const linkedFile = await linkModuleFiles(file.name, program.modules, toToolOptions(context));
  return { kind: 'loaded', module: openModule(linkedFile, options), match: program.annotation?.match };
}
