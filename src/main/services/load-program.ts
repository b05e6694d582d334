import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ProfileMatch } from '../../shared/profile-match.ts';
import type { PlannedCommand } from '../../shared/toolchain.ts';
import { InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { annotateModules, planCompileCommands, prepareCode, prepareWithProfile } from './llvm/prepare.ts';
import type { AnnotatedProgram, PrepareOptions } from './llvm/prepare.ts';
import { readProfileFiles } from './llvm/profiles.ts';
import { TargetRequiredError } from './llvm/select-target.ts';
import { toToolOptions, type TaskContext } from './task-context.ts';

const PROFILE_USE_FLAG = /^-(fprofile-(instr-|sample-)?use|Cprofile-use)=/;
/** `opt` needs about ten times the size of the text in memory. */
const MAX_ANNOTATED_MODULE_BYTES = 512 << 20;

export interface CompileSettings extends Pick<
  PrepareOptions,
  'compilerFlags' | 'directory' | 'binary' | 'target' | 'dependencyTarget' | 'addsLineTables'
> {
  /** The `commands` of an earlier `needs-approval` prompt that the user accepted. */
  approvedCommands?: PlannedCommand[];
}

export interface ProgramRequest extends CompileSettings {
  /** One file of IR, bitcode or source, one compilation database, or the textual IR modules of one program. */
  code: readonly InputFile[];
  /** Merged into one profile. */
  profiles?: readonly InputFile[];
  allowMismatch?: boolean;
  isInputVerified?: PrepareOptions['isInputVerified'];
  /** Without `profiles`, a profile that `compilerFlags` name, as with -fprofile-use, is applied unless this is set. */
  ignoresProfileFlag?: boolean;
}

/** A prompt for user input. The caller repeats the request with the response. */
export type LoadPrompt =
  | { kind: 'needs-approval'; commands: PlannedCommand[] }
  | { kind: 'needs-target'; targets: string[] }
  | { kind: 'misfit'; match: ProfileMatch };

export interface LoadedProgram {
  kind: 'loaded';
  /** Textual IR, annotated if the request has `profiles`. */
  modules: InputFile[];
  /** Set if the request has `profiles`. */
  annotation?: AnnotatedProgram;
}

/** Converts `request.code` to modules of textual IR, and annotates them with `request.profiles`. */
export async function loadProgram(
  request: ProgramRequest,
  context: TaskContext = {},
): Promise<LoadedProgram | LoadPrompt> {
  try {
    return await convertProgram(await resolveProfileFlag(request), context);
  } catch (error) {
    // A `target` that does not exist is an error, which lists the targets.
    if (!(error instanceof TargetRequiredError) || request.target !== undefined) throw error;
    return { kind: 'needs-target', targets: error.targets };
  }
}

async function resolveProfileFlag(request: ProgramRequest): Promise<ProgramRequest> {
  const { compilerFlags = [], directory = '.', profiles = [] } = request;
  const flag = compilerFlags.findLast((word) => PROFILE_USE_FLAG.test(word));
  if (!flag || profiles.length > 0 || request.ignoresProfileFlag) return request;
  return {
    ...request,
    compilerFlags: compilerFlags.filter((word) => word !== flag),
    profiles: await readProfileFiles([path.resolve(directory, flag.replace(PROFILE_USE_FLAG, ''))]),
  };
}

async function convertProgram(request: ProgramRequest, context: TaskContext): Promise<LoadedProgram | LoadPrompt> {
  const { code, profiles = [], approvedCommands, allowMismatch } = request;
  const approve = (commands: PlannedCommand[]): boolean => isDeepStrictEqual(commands, approvedCommands);
  const options: PrepareOptions = { ...request, ...toToolOptions(context), approve };
  const commands = await planCompileCommands(code[0], options);
  if (commands.length > 0 && !approve(commands)) return { kind: 'needs-approval', commands };
  if (profiles.length === 0)
    return { kind: 'loaded', modules: code.length === 1 ? await prepareCode(code[0], options) : [...code] };
  code.forEach(assertAnnotatableSize);
  const annotation = await (code.length === 1
    ? prepareWithProfile(code[0], profiles, options)
    : annotateModules(code, profiles, options));
  if (annotation.match.status === 'unfit' && !allowMismatch) return { kind: 'misfit', match: annotation.match };
  return { kind: 'loaded', modules: annotation.modules.map(({ annotated }) => annotated), annotation };
}

function assertAnnotatableSize({ name, bytes }: InputFile): void {
  if (bytes.length <= MAX_ANNOTATED_MODULE_BYTES) return;
  throw new InputError({
    file: name,
    cause: 'the module is larger than the limit of 512 MiB for applying a profile',
    hint: 'Apply the profile to each translation unit, or with `opt -passes=pgo-instr-use`.',
  });
}
