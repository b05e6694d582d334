import type { InputFile } from '../../formats/format.ts';
import { addPgoFuncNames } from '../../formats/llvm/annotation/pgo-names.ts';
import { getProducerMajor, getSyntaxMajor, listRuntimeLanguages } from '../../formats/llvm/annotation/producer.ts';
import { isAnnotated } from '../../formats/llvm/annotation/strip-profile.ts';
import { Overlay } from '../../formats/llvm/ir/overlay.ts';
import { getStoredFlags, setStoredFlags } from '../../formats/llvm/ir/stored-flags.ts';
import { LlvmModule } from '../../formats/llvm/module.ts';
import { Source } from '../../formats/llvm/reader/source.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { linkModules, type RuntimeLanguage } from '../../toolchain/build.ts';
import { MAX_LLVM_MAJOR, MIN_LLVM_MAJOR } from '../../toolchain/discovery.ts';
import { runOpt, type IrFile } from '../../toolchain/opt.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';

const parsedModules = new WeakMap<Buffer, LlvmModule>();

/** Opens textual IR for queries. The result is shared between callers: use `transformIr` to edit it. */
export function parseIr(file: InputFile): LlvmModule {
  let module = parsedModules.get(file.bytes);
  if (!module) parsedModules.set(file.bytes, (module = new LlvmModule(new Overlay(new Source(file)))));
  return module;
}

/** Applies `transform` to a copy of `ir`. If it changes nothing, the result has the same `bytes` object. */
export function transformIr(ir: IrFile, transform: (module: LlvmModule) => void): IrFile {
  const module = new LlvmModule(new Overlay(parseIr(ir).overlay.source));
  transform(module);
  const bytes = module.getChanges().length > 0 ? Buffer.concat([...module.write()]) : ir.bytes;
  return { name: ir.name, bytes, major: ir.major };
}

/** Prepares textual IR for LLVM's tools: removes log text, and detects the LLVM version that it requires. */
export function toIrFile(file: InputFile): IrFile {
  const module = parseIr(file);
  const { bytes, span } = module.overlay.source;
  const moduleBytes = span.end - span.start === bytes.length ? bytes : bytes.subarray(span.start, span.end);
  parsedModules.set(moduleBytes, module);
  const major = Math.max(getSyntaxMajor(module) ?? 0, getProducerMajor(module) ?? 0);
  const supportedMajor = Math.min(Math.max(major, MIN_LLVM_MAJOR), MAX_LLVM_MAJOR);
  return { name: file.name, bytes: moduleBytes, major: major > 0 ? supportedMajor : undefined };
}

/** Disassembles `file` with the LLVM version that produced it if that is installed, else with the newest. */
export async function disassembleBitcode(toolchain: Toolchain, { name, bytes }: InputFile): Promise<IrFile> {
  const newestOutput = await runOpt(toolchain, { name, bytes });
  const major = getProducerMajor(parseIr(newestOutput));
  if (major === undefined || major >= toolchain.getMajorVersions('opt')[0]) return newestOutput;
  return (await runOpt(toolchain, { name, bytes, major }).catch(ignoreInputError)) ?? newestOutput;
}

/** Stores `flags` in `ir`. A module that needs only the defaults is unchanged. */
export function withStoredFlags(ir: IrFile, flags: readonly string[] = []): IrFile {
  return flags.length === 0 ? ir : transformIr(ir, ({ metadata }) => setStoredFlags(metadata, flags));
}

/** Returns the languages whose standard library a program of the textual IR `modules` must link. */
export function detectRuntimeLanguages(modules: readonly InputFile[]): RuntimeLanguage[] {
  return [...new Set(modules.flatMap((file) => listRuntimeLanguages(parseIr(file))))];
}

/** Links `modules` into one module called `name`, in which static functions keep their profile names. */
export async function linkIrFiles(toolchain: Toolchain, name: string, modules: readonly IrFile[]): Promise<IrFile> {
  if (modules.length === 1) return modules[0];
  const namedModules = modules.map((ir) => (isAnnotated(parseIr(ir)) ? ir : transformIr(ir, addPgoFuncNames)));
  // One module without flags must remain visible after linking, or another's -ffast-math would apply to its code.
  const hasFlags = namedModules.map((ir) => getStoredFlags(parseIr(ir).metadata).length > 0);
  const index = hasFlags.indexOf(false);
  if (index >= 0 && hasFlags.includes(true))
    namedModules[index] = transformIr(namedModules[index], ({ metadata }) => setStoredFlags(metadata, []));
  return linkModules(toolchain, name, namedModules);
}

export function hasProfileMetadata(file: InputFile): boolean {
  return isAnnotated(parseIr(file));
}
