import path from 'node:path';
import type { InputFile } from '../../formats/format.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { linkProgram, readCodeSize } from '../../toolchain/build.ts';
import { createLayoutInputs, getRandomPaddingFlags, LAYOUT_COMPILE_FLAGS } from '../../toolchain/layouts.ts';
import type { IrFile } from '../../toolchain/opt.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';
import { compileModule, getLinkFlags } from './build-program.ts';
import { computeIrDigest } from './ir-digest.ts';
import { linkIrFiles, toIrFile } from './ir-files.ts';

export interface BuiltProgram {
  name: string;
  sha256: string;
  codeBytes: number | null;
  /** One for each layout. */
  executables: string[];
}

/** Builds each of `programs`, a list of textual IR modules, with the same flags and in `layoutCount` layouts. */
export async function buildLayouts(
  toolchain: Toolchain,
  programs: readonly (readonly InputFile[])[],
  flags: { compile: readonly string[]; link: readonly string[] },
  layoutCount: number,
): Promise<BuiltProgram[]> {
  const compiledPrograms = [];
  for (const modules of await normalizePrograms(toolchain, programs)) {
    const objects: string[] = [];
    for (const ir of modules) {
      toolchain.options.progress?.(`Building ${ir.name}`);
      objects.push(await compileModule(toolchain, ir, [...LAYOUT_COMPILE_FLAGS, ...flags.compile]));
    }
    const programFlags = await getLinkFlags(toolchain, modules, flags.link);
    const link = (paddingFiles: string[], linkFlags: string[]): Promise<string> =>
      linkProgram(toolchain, modules, [...paddingFiles, ...objects, ...programFlags, ...linkFlags]);
    compiledPrograms.push({ modules, link, unpadded: await link([], []) });
  }
  // lld may be absent, too old to randomize padding, or unable to link these programs.
  let useLld = layoutCount > 1 && !flags.link.some((flag) => /^(-fuse-ld|--ld-path)=/.test(flag));
  for (const { link } of compiledPrograms)
    useLld &&= (await link([], getRandomPaddingFlags(1)).catch(ignoreInputError)) !== null;
  const results: BuiltProgram[] = [];
  for (const { modules, link, unpadded } of compiledPrograms) {
    const executables = layoutCount === 1 ? [unpadded] : [];
    for (let index = executables.length; index < layoutCount; index++) {
      toolchain.options.progress?.(`Linking layout ${index + 1} of ${modules[0].name}`, index / layoutCount);
      const { paddingFile, linkFlags } = createLayoutInputs(toolchain, index, useLld);
      executables.push(await link([paddingFile], linkFlags));
    }
    const sha256 = computeIrDigest(modules.map(({ bytes }) => bytes));
    results.push({
      name: path.basename(modules[0].name),
      sha256,
      codeBytes: await readCodeSize(toolchain, unpadded),
      executables,
    });
  }
  return results;
}

/** Gives `programs` one clang version and, if any is a single module, the same cross-module inlining. */
async function normalizePrograms(
  toolchain: Toolchain,
  programs: readonly (readonly InputFile[])[],
): Promise<IrFile[][]> {
  const shouldLink = programs.some((files) => files.length === 1);
  const linkedPrograms: IrFile[][] = [];
  for (const modules of programs.map((files) => files.map(toIrFile)))
    linkedPrograms.push(shouldLink ? [await linkIrFiles(toolchain, modules[0].name, modules)] : modules);
  const newestMajor = linkedPrograms.flat().reduce((major, ir) => Math.max(major, ir.major ?? Infinity), 0);
  const major = Number.isFinite(newestMajor) ? newestMajor : undefined;
  return linkedPrograms.map((modules) => modules.map((ir) => ({ ...ir, major })));
}
