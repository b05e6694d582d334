import fs from 'node:fs';
import path from 'node:path';
import type { InputFile } from '../../formats/format.ts';
import { setSourceFileName } from '../../formats/llvm/ir/source-filename.ts';
import type { LlvmModule } from '../../formats/llvm/module.ts';
import { createLibraryCopies, exposeExecutedCopies, hasHotCopy } from '../../formats/llvm/transform/library-copies.ts';
import { EXTERN_TEMPLATES_FLAGS, EXTERN_TEMPLATES_SOURCE } from '../../toolchain/extern-templates-source.ts';
import { ALL_VALUES_CLANG_FLAGS } from '../../toolchain/value-profile-limits.ts';
import { parseIr, transformIr } from '../llvm/ir-files.ts';
import type { Artifact } from './artifacts.ts';
import { compileUnit, disassembleModule } from './compile-units.ts';
import type { LtoInput } from './lto-build.ts';
import type { Project } from './project.ts';
import { listLinkWords, listUnits, type UnitRecord } from './records.ts';
import { listSymbols } from './symbols.ts';

/*
 * libstdc++ compiles the members of `std::string` and the streams itself, which hides them from PGO and the inliner.
 * Hotbench compiles private copies from the same headers, trains them with the program, and links those that ran.
 */

/** Prefixes the profile name of every copy. */
const SOURCE_NAME = 'hotbench-extern-templates';
const IMPORTED_SYMBOL_LINE = /^ +U (\w+)@+GLIBCXX_/gm;

/** With these, the project's target, ABI, headers or hardening may differ from those of the copies. */
const INCOMPATIBLE_FLAG =
  /^(-m(32|x32|abi|float-abi|cmodel|branch-protection|retpoline)|--?target|--sysroot|--gcc-|-stdlib=libc\+\+|-nostd|-f(sanitize|no-builtin|freestanding|short-|pack-struct|experimental-relative|split-stack))/;
/** `--wrap` would redirect the calls that the copies make, but not those that the library makes. */
const WRAP_OPTION = /(^|,)--?wrap\b/;

/** Inlines the copies and folds their constant arguments, so that Hotbench's passes see each call in its context. */
const INLINING_PIPELINE =
  'globalopt,require<profile-summary>,cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce';

/** Returns the instrumented copies for `artifact` as a list of at most one object. */
export async function instrumentExternTemplates(
  project: Project,
  artifact: Artifact,
  flags: readonly string[],
): Promise<string[]> {
  const unit = await createCopiesUnit(project, artifact);
  return unit ? [await compileUnit(project, artifact, unit, flags)] : [];
}

/** Returns `profile` as the user's own instrumented build would record it. The copies would shift its hot threshold. */
export async function removeExternTemplateCounts(project: Project, profile: string): Promise<string> {
  const { cache } = project;
  if (!hasExternTemplateCounts(project, profile)) return profile;
  return cache.getOrCreate([profile, SOURCE_NAME], 'profdata', (outputPath) => {
    const args = ['merge', `--no-function=^${SOURCE_NAME}`, cache.getPath(profile), '-o', outputPath];
    return project.runTool('llvm-profdata', args, 'filter the profile');
  });
}

/** Returns `input` with the copies that ran under `profile`, or `input` itself if none is hot. */
export async function importExternTemplates(
  project: Project,
  artifact: Artifact,
  input: LtoInput,
  profile: string,
): Promise<LtoInput> {
  const { cache } = project;
  if (input.kind === 'thin' || !hasExternTemplateCounts(project, profile)) return input;
  const unit = await createCopiesUnit(project, artifact);
  if (!unit) return input;
  const flags = [`-fprofile-use=${cache.getPath(profile)}`, '-emit-llvm', ...ALL_VALUES_CLANG_FLAGS];
  const text = await disassembleModule(project, await compileUnit(project, artifact, unit, flags));
  if (!hasHotCopy(parseIr(readModule(project, text)))) return input;
  const copies = editModule(project, text, exposeExecutedCopies);
  const purpose = `link the C++ library templates into ${artifact.name}`;
  const result = await cache.getOrCreate([input.modules, copies, INLINING_PIPELINE], 'o', async (outputPath) => {
    const linkedPath = project.toolchain.createTempPath('linked.bc');
    const inputPaths = [input.modules[0], copies].map((entry) => cache.getPath(entry));
    await project.runTool('llvm-link', ['--only-needed', '--internalize', ...inputPaths, '-o', linkedPath], purpose);
    await project.runTool('opt', [`-passes=${INLINING_PIPELINE}`, linkedPath, '-o', outputPath], purpose);
    fs.rmSync(linkedPath);
  });
  return { ...input, modules: [result] };
}

function hasExternTemplateCounts({ cache }: Project, profile: string): boolean {
  return path.extname(profile) === '.profdata' && fs.readFileSync(cache.getPath(profile)).includes(SOURCE_NAME);
}

/** Only the symbols that the original binary imports from libstdc++.so are copied, so none of its own is replaced. */
async function createCopiesUnit(project: Project, { name, link }: Artifact): Promise<UnitRecord | null> {
  const { cache } = project;
  if (
    !fs.readFileSync(cache.getPath(link.output)).includes('GLIBCXX_') ||
    listLinkWords(link).some((word) => WRAP_OPTION.test(word)) ||
    listUnits(link).some(({ flags }) => flags.some((flag) => INCOMPATIBLE_FLAG.test(flag)))
  )
    return null;
  const [imports, templates] = await Promise.all([
    listSymbols(project, name, link.output, ['--dynamic', '--undefined-only']),
    compileExternTemplates(project),
  ]);
  const importedNames = Array.from(imports.matchAll(IMPORTED_SYMBOL_LINE), ([, symbol]) => symbol);
  let copyCount = 0;
  const bitcode = editModule(project, templates, (module) => {
    setSourceFileName(module, SOURCE_NAME);
    copyCount = createLibraryCopies(module, importedNames);
  });
  const flags = ['-O2', '-fPIC'];
  return copyCount > 0
    ? { source: SOURCE_NAME, directory: project.directory, bitcode, flags, hasReusableObject: false }
    : null;
}

function compileExternTemplates(project: Project): Promise<string> {
  const { cache } = project;
  const source = cache.put(Buffer.from(EXTERN_TEMPLATES_SOURCE), 'cpp');
  const args = [...EXTERN_TEMPLATES_FLAGS, '-S', '-emit-llvm', '-Xclang', '-disable-llvm-passes'];
  return cache.getOrCreate([source, args], 'll', (outputPath) =>
    project.runTool('clang', [...args, cache.getPath(source), '-o', outputPath], 'compile the C++ library templates'),
  );
}

function readModule({ cache }: Project, text: string): InputFile {
  return { name: SOURCE_NAME, bytes: fs.readFileSync(cache.getPath(text)) };
}

function editModule(project: Project, text: string, edit: (module: LlvmModule) => void): string {
  return project.cache.put(transformIr(readModule(project, text), edit).bytes, 'll');
}
