import type { ProfileMatch, ProfileKind } from '../../../shared/profile-match.ts';
import type { PlannedCommand } from '../../../shared/toolchain.ts';
import { isBetterMatch, isCompleteMatch } from '../../core/profile/match.ts';
import type { InputFile } from '../../formats/format.ts';
import { openModule } from '../../formats/registry.ts';
import {
  runPreInstrumentationPipeline,
  annotateIr,
  compileWithProfile,
  type Annotation,
} from './annotation/annotate.ts';
import { isFromFrontEnd } from '../../formats/llvm/annotation/producer.ts';
import { compileForCounters, compileForSamples, withLineTables, type CompileCommand } from '../../toolchain/compile.ts';
import { findProfiledClangMajor } from '../../toolchain/profiled-binary.ts';
import { planSources, toPlannedCommand } from './compile-commands.ts';
import { compileSources, type CompileOptions } from './compile-sources.ts';
import { combineProfileMatches } from './annotation/profile-match.ts';
import { detectCodeKind } from '../../formats/input-kind.ts';
import type { IrFile } from '../../toolchain/opt.ts';
import { disassembleBitcode, linkIrFiles, parseIr, toIrFile, withStoredFlags } from './ir-files.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { indexProfile, mergeProfileFiles, type ProfileFile } from './annotation/profile-file.ts';
import { isAnnotated } from '../../formats/llvm/annotation/strip-profile.ts';
import { withToolchain, type Toolchain, type ToolOptions } from '../../toolchain/toolchain.ts';
import { isEstimateSource, loadLineProfile } from '../estimates/load.ts';
import { applyLineProfile } from './annotation/estimated-counts.ts';
import { serializeForBuild } from '../export.ts';
import { disambiguateSourceNames } from './source-names.ts';

export interface PrepareOptions extends ToolOptions, CompileOptions {
  /** For perf.data: the profiled executable. */
  binary?: string;
  /** Compiles source without a profile with line tables, by which samples are mapped to it later. */
  addsLineTables?: boolean;
}

export interface AnnotatedModule {
  /** Textual IR without a profile. Every matching profile yields the same annotated CFG. */
  unannotated: InputFile;
  annotated: InputFile;
  match: ProfileMatch;
}

export interface AnnotatedProgram {
  modules: AnnotatedModule[];
  /** Combined over all modules. The caller decides whether to reject a mismatched profile. */
  match: ProfileMatch;
  /** The merged profile as one file, which is valid profile input. Absent if the counts are estimates. */
  profile?: { kind: ProfileKind; bytes: Buffer };
}

/** Converts IR, bitcode, a source file or a compilation database to modules of textual IR. */
export function prepareCode(file: InputFile, options: PrepareOptions = {}): Promise<InputFile[]> {
  if (detectCodeKind(file) === null) return Promise.resolve([extractLlvmModule(file)]);
  return withToolchain(options, async (toolchain) => {
    if (detectCodeKind(file) === 'bitcode') return [toFile(await disassembleBitcode(toolchain, file))];
    const modules = await compileSources(toolchain, file, options, {
      compile: async ([command]) =>
        (await compileForCounters(toolchain, options.addsLineTables ? withLineTables(command) : command)).map((ir) =>
          toFile(withStoredFlags(ir, ir.storedFlags)),
        ),
      getIr: (module) => module,
    });
    return disambiguateSourceNames(modules);
  });
}

/** Returns the commands that `options.approve` must accept before `file` is compiled. */
export async function planCompileCommands(file: InputFile, options: PrepareOptions): Promise<PlannedCommand[]> {
  if (detectCodeKind(file) !== 'compile-database') return [];
  return withToolchain(options, async (toolchain) =>
    (await planSources(toolchain, file, options)).units.map((unit) => toPlannedCommand(toolchain, unit)),
  );
}

/** Like `prepareCode`, but also merges `profiles` and annotates the modules with the result. */
export function prepareWithProfile(
  file: InputFile,
  profiles: readonly InputFile[],
  options: PrepareOptions = {},
): Promise<AnnotatedProgram> {
  const kind = detectCodeKind(file);
  return withToolchain(options, async (toolchain) => {
    if (kind === null || kind === 'bitcode') {
      const ir = kind ? await disassembleBitcode(toolchain, file) : toIrFile(extractLlvmModule(file));
      return annotateIrFiles(toolchain, [ir], profiles, options);
    }
    if (profiles.some((profileFile) => isEstimateSource(profileFile, options))) {
      const modules = await compileSources(toolchain, file, options, {
        compile: async ([command]) =>
          (await compileForCounters(toolchain, withLineTables(command))).map((ir) =>
            withStoredFlags(ir, ir.storedFlags),
          ),
        getIr: (ir) => ir,
      });
      return annotateIrFiles(toolchain, modules, profiles, options);
    }
    const profile = await mergeProfileFiles(toolchain, profiles, options.binary);
    const profiledMajor = findProfiledClangMajor(profiles[0].name, profiles[0].bytes);
    const rankCommand = ({ major }: CompileCommand): number => (major === profiledMajor ? 0 : 1);
    const annotations = await compileSources(toolchain, file, options, {
      compile: (commands) =>
        findBestAnnotation(
          toolchain,
          commands.toSorted((a, b) => rankCommand(a) - rankCommand(b)),
          profile,
        ),
      getIr: ({ unannotated }) => unannotated,
    });
    const modules =
      profile.kind === 'ir' ? disambiguateSourceNames(annotations.map(({ unannotated }) => unannotated)) : [];
    for (const [index, module] of modules.entries()) {
      if (module !== annotations[index].unannotated) annotations[index] = await annotateIr(toolchain, module, profile);
    }
    return toAnnotatedProgram(toolchain, annotations, profile);
  });
}

/** Merges `profiles` and annotates `modules`, which are textual IR, with the result. */
export function annotateModules(
  modules: readonly InputFile[],
  profiles: readonly InputFile[],
  options: PrepareOptions = {},
): Promise<AnnotatedProgram> {
  return withToolchain(options, (toolchain) => annotateIrFiles(toolchain, modules.map(toIrFile), profiles, options));
}

async function annotateIrFiles(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  profiles: readonly InputFile[],
  { binary, signal, warn }: PrepareOptions,
): Promise<AnnotatedProgram> {
  if (profiles.some((file) => isEstimateSource(file, { binary }))) {
    toolchain.options.progress?.('Mapping the profile to source lines');
    const lineProfile = await loadLineProfile(profiles, { binary }, { signal, warn });
    const { annotations, match } = await applyLineProfile(toolchain, modules, lineProfile);
    return { modules: annotations.map(toAnnotatedModule), match };
  }
  const profile = await mergeProfileFiles(toolchain, profiles, binary);
  const annotations: Annotation[] = [];
  for (const ir of modules) annotations.push(await annotateIr(toolchain, ir, profile));
  return toAnnotatedProgram(toolchain, annotations, profile);
}

/** Runs the pre-instrumentation pipeline on front-end IR. Returns null if `file` is already optimized or annotated. */
export async function optimizeFrontEndIr(file: InputFile, options: ToolOptions = {}): Promise<InputFile | null> {
  const ir = toIrFile(extractLlvmModule(file));
  if (isAnnotated(parseIr(ir)) || !isFromFrontEnd(parseIr(ir))) return null;
  return withToolchain(options, async (toolchain) => toFile(await runPreInstrumentationPipeline(toolchain, ir)));
}

/** Links the modules of one program into one. */
export async function linkModuleFiles(
  name: string,
  modules: InputFile[],
  options: ToolOptions = {},
): Promise<InputFile> {
  if (modules.length === 1) return modules[0];
  return withToolchain(options, async (toolchain) => toFile(await linkIrFiles(toolchain, name, modules.map(toIrFile))));
}

export async function toAnnotatedProgram(
  toolchain: Toolchain,
  annotations: Annotation[],
  profile: ProfileFile,
): Promise<Required<AnnotatedProgram>> {
  return {
    modules: annotations.map(toAnnotatedModule),
    match: getCombinedMatch(annotations),
    profile: { kind: profile.kind, bytes: await indexProfile(toolchain, profile) },
  };
}

function toAnnotatedModule({ unannotated, annotated, match }: Annotation): AnnotatedModule {
  return { unannotated: toFile(unannotated), annotated: toFile(annotated), match };
}

function toFile({ name, bytes }: IrFile): InputFile {
  return { name, bytes };
}

function getCombinedMatch(annotations: readonly Annotation[]): ProfileMatch {
  return combineProfileMatches(annotations.map(({ match }) => match));
}

/** Returns the module without surrounding log text, which LLVM's tools reject. Throws if `file` is not LLVM IR. */
function extractLlvmModule(file: InputFile): InputFile {
  return serializeForBuild(openModule(file));
}

/** A profile does not record its compiler flags, so `commands` are tried in order until one matches completely. */
async function findBestAnnotation(
  toolchain: Toolchain,
  commands: CompileCommand[],
  profile: ProfileFile,
): Promise<Annotation[]> {
  let bestAnnotations = await annotateSource(toolchain, commands[0], profile);
  for (const command of profile.kind === 'ir' ? commands.slice(1) : []) {
    if (isCompleteMatch(getCombinedMatch(bestAnnotations))) break;
    const candidate = await annotateSource(toolchain, command, profile).catch(ignoreInputError);
    if (candidate && isBetterMatch(getCombinedMatch(candidate), getCombinedMatch(bestAnnotations)))
      bestAnnotations = candidate;
  }
  return bestAnnotations;
}

async function annotateSource(
  toolchain: Toolchain,
  command: CompileCommand,
  profile: ProfileFile,
): Promise<Annotation[]> {
  if (profile.kind === 'front-end' && command.compiler === 'clang') {
    const annotation = await compileWithProfile(toolchain, command, profile);
    const [unannotated, annotated] = [annotation.unannotated, annotation.annotated].map((ir) =>
      withStoredFlags(ir, command.storedFlags),
    );
    return [{ ...annotation, unannotated, annotated }];
  }
  const compile = profile.kind === 'sample' ? compileForSamples : compileForCounters;
  const annotations: Annotation[] = [];
  for (const ir of await compile(toolchain, command))
    annotations.push(await annotateIr(toolchain, withStoredFlags(ir, ir.storedFlags), profile));
  return annotations;
}
