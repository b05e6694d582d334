import path from 'node:path';
import { ALL_VALUES_CLANG_FLAGS } from '../value-profile-limits.ts';
import {
  getOutputPath,
  getValue,
  selectArguments,
  selectWords,
  type CompilerArgument,
  type CompilerCommand,
} from './compiler-command.ts';

const THIN_LTO_INDEX_FLAG = '-fthinlto-index=';

/** The compilation of one unit, split so that its IR can be edited in between. */
export interface LauncherJob {
  source: string;
  /** Writes `irPath`: the unit after the profile is applied and before code generation. */
  emitArgs: string[];
  /** In place of `emitArgs`, for a profile that clang cannot apply: write `irPath` unoptimized, then optimize it in place. */
  frontEndArgs: string[];
  optimizeArgs: string[];
  irPath: string;
  /** Compiles `irPath` to the object. */
  compileArgs: string[];
  /** The dependency file, if the command requests one. */
  dependencyPath: string;
}

/** Splits `command` into a job for each unit. `remainingArgs` link, or compile what has no IR; null if neither is left. */
export function planLauncherJobs(
  command: CompilerCommand,
  tempDirectory: string,
  profilePath?: string,
): { jobs: LauncherJob[]; remainingArgs: string[] | null } {
  const isBackEndJob = selectWords(command, 'general').some((flag) => flag.startsWith(THIN_LTO_INDEX_FLAG));
  const sources = isBackEndJob ? selectArguments(command, 'input', 'other-source') : selectArguments(command, 'source');
  const objectPaths = new Map(
    sources.map((source, index) => [
      source,
      command.mode === 'link' ? path.join(tempDirectory, `${index}.o`) : getOutputPath(command, source),
    ]),
  );
  const flags = selectWords(command, 'general').filter((flag) => !flag.startsWith(THIN_LTO_INDEX_FLAG));
  const ltoFlags = selectWords(command, 'lto');
  const jobs = sources.map((source, index) => {
    const irPath = path.join(tempDirectory, `${index}.ll`);
    const { dependencyFlags, dependencyPath } = getDependencyFlags(command, source);
    const emitArgs = [
      ...command.arguments.flatMap(({ role, words }) =>
        ['general', 'preprocessor', 'profile', 'lto'].includes(role) ? words : [],
      ),
      ...dependencyFlags,
      ...ALL_VALUES_CLANG_FLAGS,
      ...(profilePath === undefined || isBackEndJob ? [] : [`-fprofile-use=${profilePath}`]),
      // LTO's first stage stops before unrolling and vectorizing, which should run after Hotbench's passes.
      ...(isBackEndJob || ltoFlags.some((flag) => flag.startsWith('-flto')) ? [] : ['-flto']),
      ...['-Wno-error=backend-plugin', '-Qunused-arguments', '-S', '-emit-llvm', '-o', irPath],
      ...(source.language || isBackEndJob ? ['-x', source.language ?? 'ir'] : []),
      ...source.words,
    ];
    const frontEndArgs = ['-gline-tables-only', '-Xclang', '-disable-llvm-passes', ...emitArgs];
    const optimizeArgs = [
      ...flags,
      '-flto',
      ...ltoFlags.filter((flag) => flag !== '-fno-lto'),
      ...['-w', '-Qunused-arguments', '-S', '-emit-llvm', irPath, '-o', irPath],
    ];
    // Sanitizers and coverage have instrumented the IR already. CFI is lowered at the link.
    const backEndFlags = flags.filter((flag) => !flag.startsWith('-fsanitize'));
    const compileArgs = [
      ...backEndFlags,
      ...ltoFlags,
      '-w',
      '-Qunused-arguments',
      '-c',
      irPath,
      '-o',
      objectPaths.get(source) as string,
    ];
    return { source: source.words[0], emitArgs, frontEndArgs, optimizeArgs, irPath, compileArgs, dependencyPath };
  });
  if (
    command.mode === 'compile' &&
    sources.length > 0 &&
    selectArguments(command, 'source', 'other-source').every((source) => objectPaths.has(source))
  ) {
    return { jobs, remainingArgs: null };
  }
  const remainingArgs = command.arguments.flatMap((argument) => {
    const objectPath = objectPaths.get(argument);
    if (objectPath === undefined) return argument.words;
    if (command.mode !== 'link') return [];
    return argument.language ? ['-x', 'none', objectPath, '-x', argument.language] : [objectPath];
  });
  return { jobs, remainingArgs: jobs.length > 0 ? [...remainingArgs, '-Qunused-arguments'] : remainingArgs };
}

/** The compiler derives the dependency file and its target from `-o`, which the job replaces, so both are made explicit. */
function getDependencyFlags(
  command: CompilerCommand,
  source: CompilerArgument,
): { dependencyFlags: string[]; dependencyPath: string } {
  const options = selectArguments(command, 'dependency');
  const output = selectArguments(command, 'output').at(-1);
  const target = output ? getValue(output) : `${path.parse(source.words[0]).name}.o`;
  const explicitPath = options
    .flatMap(
      ({ words }) =>
        words[0]
          .match(/^(?:-MF|-Wp,-MM?D,)(.*)/)
          ?.slice(1, 2)
          .map((joinedValue) => words[1] ?? joinedValue) ?? [],
    )
    .at(-1);
  const dependencyPath = explicitPath ?? `${target.slice(0, target.length - path.extname(target).length)}.d`;
  if (options.length === 0) return { dependencyFlags: [], dependencyPath };
  const hasTarget = options.some(({ words }) => /^-M[TQ]/.test(words[0]));
  const dependencyFlags = [
    ...options.flatMap(({ words }) => words),
    '-MF',
    dependencyPath,
    ...(hasTarget ? [] : ['-MQ', target]),
  ];
  return { dependencyFlags, dependencyPath };
}
