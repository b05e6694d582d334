import fs from 'node:fs';
import { markReplacedFunctions, REPLACEABLE_FUNCTION } from '../../formats/llvm/transform/replaced-functions.ts';
import { transformIr } from '../llvm/ir-files.ts';
import type { Artifact } from './artifacts.ts';
import { disassembleModule } from './compile-units.ts';
import type { LtoInput } from './lto-build.ts';
import type { Project } from './project.ts';
import { listLinkWords } from './records.ts';
import { listSymbols } from './symbols.ts';

/** In the output of llvm-nm: the type, name and version of a symbol. */
const SYMBOL_LINE = /^[0-9a-f ]+ ([TWUit]) (\w+)(@.*)?$/gm;
const REDIRECTED_SYMBOL = /(?<=(?:^| )--?(?:wrap|defsym)[= ])\w+/g;

/** Returns `input` with `nobuiltin` on each C library function that the link of `artifact` binds to other code. */
export async function protectReplacedFunctions(
  project: Project,
  artifact: Artifact,
  input: LtoInput,
): Promise<LtoInput> {
  const { cache, toolchain } = project;
  const names = await listReplacedFunctions(project, artifact);
  if (names.length === 0) return input;
  const flags = input.kind === 'thin' ? ['-module-summary'] : [];
  const rewriteModule = (bitcode: string): Promise<string> =>
    cache.getOrCreate([bitcode, names, flags], 'o', async (outputPath) => {
      const bytes = fs.readFileSync(cache.getPath(await disassembleModule(project, bitcode)));
      const marked = transformIr({ name: artifact.name, bytes }, (module) => markReplacedFunctions(module, names));
      const textPath = toolchain.writeTempFile('marked.ll', marked.bytes);
      await project.runTool('opt', [...flags, textPath, '-o', outputPath], `assemble the IR of ${artifact.name}`);
      fs.rmSync(textPath);
    });
  return { ...input, modules: await Promise.all(input.modules.map(rewriteModule)) };
}

/** The replacement may be in an object that has no IR or was not trained, in another library, or a linker option. */
async function listReplacedFunctions(project: Project, { name, link }: Artifact): Promise<string[]> {
  const [symbols, dynamicSymbols] = await Promise.all(
    ['--no-sort', '--dynamic'].map(async (flag) => [
      ...(await listSymbols(project, name, link.output, [flag])).matchAll(SYMBOL_LINE),
    ]),
  );
  const isFromGlibc = ([, type, , version = '']: RegExpExecArray): boolean =>
    type === 'U' && version.startsWith('@GLIBC_');
  // Otherwise the C library is linked statically or has no symbol versions, and its functions look like replacements.
  const foreignSymbols = dynamicSymbols.some(isFromGlibc)
    ? [...symbols.filter(([, type]) => type !== 'U'), ...dynamicSymbols.filter((symbol) => !isFromGlibc(symbol))]
    : [];
  const names = [
    ...foreignSymbols.map(([, , symbolName]) => symbolName),
    ...(listLinkWords(link)
      .filter((word) => word !== '-Xlinker')
      .join(' ')
      .match(REDIRECTED_SYMBOL) ?? []),
    // A registration changes printf whichever object makes it.
    ...dynamicSymbols.map(([, , symbolName]) => symbolName).filter((symbol) => symbol.startsWith('register_printf_')),
  ];
  return [...new Set(names.filter((symbolName) => REPLACEABLE_FUNCTION.test(symbolName)))].sort();
}
