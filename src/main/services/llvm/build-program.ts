import fs from 'node:fs';
import { join } from 'shlex';
import { InputError } from '../../core/errors.ts';
import { getStoredFlags } from '../../formats/llvm/ir/stored-flags.ts';
import { getTargetInfo } from '../../formats/llvm/ir/target-info.ts';
import { assembleIr, compileObject, getRuntimeLinkFlags } from '../../toolchain/build.ts';
import { parseCompilerCommand } from '../../toolchain/command-line/compiler-command.ts';
import {
  isCodeFlag,
  isSafeFlag,
  mergeStoredFlags,
  selectStoredFlags,
} from '../../toolchain/command-line/stored-flags.ts';
import type { IrFile } from '../../toolchain/opt.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';
import { detectRuntimeLanguages, parseIr } from './ir-files.ts';

const NON_PIC_FLAG = /^-fno-(pic|pie|PIC|PIE)$/;

/** Compiles the textual IR `ir` with its stored flags and then `flags`. Returns the path of the object file. */
export function compileModule(toolchain: Toolchain, ir: IrFile, flags: readonly string[] = []): Promise<string> {
  return compileObject(toolchain, ir, getCompileFlags(toolchain, ir, flags));
}

/** Like `compileModule`, but returns assembly text. With `isLinked`, it runs the link-time pipeline instead. */
export async function compileModuleToAssembly(toolchain: Toolchain, ir: IrFile, isLinked: boolean): Promise<string> {
  const flags = getCompileFlags(toolchain, ir, []).concat('-S', '-fno-lto', '-fverbose-asm');
  const pipeline = `-passes=lto<${flags.includes('-O3') ? 'O3' : 'O2'}>`;
  const input = isLinked ? { ...ir, bytes: await assembleIr(toolchain, ir, [pipeline]) } : ir;
  if (isLinked) flags.push('-Xclang', '-disable-llvm-passes');
  return fs.readFileSync(await compileObject(toolchain, input, flags), 'utf8');
}

function getCompileFlags(toolchain: Toolchain, ir: IrFile, flags: readonly string[]): string[] {
  const storedFlags = readStoredFlags([ir]).filter(isCodeFlag);
  assertTrusted(toolchain, ir.name, storedFlags, flags);
  return ['-O2', ...getTargetFlags(ir), ...storedFlags, ...flags];
}

/** Like `listLinkFlags`, for a link that is run. Throws if a stored flag needs the user's consent. */
export function getLinkFlags(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  flags: readonly string[] = [],
): Promise<string[]> {
  assertTrusted(toolchain, modules[0].name, readStoredLinkFlags(modules), flags);
  return listLinkFlags(toolchain, modules, flags);
}

/** Returns the flags to link the objects of `modules` with: their stored flags, `flags`, and standard libraries. */
export async function listLinkFlags(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  flags: readonly string[] = [],
): Promise<string[]> {
  const hasNonPicUnit = listUnits(modules).some((unit) => unit.some((flag) => NON_PIC_FLAG.test(flag)));
  return [
    ...readStoredLinkFlags(modules).map((flag) => flag.replace(/^-mllvm=/, '-Wl,-plugin-opt=')),
    ...(hasNonPicUnit && process.platform === 'linux' ? ['-no-pie'] : []),
    ...flags,
    ...(await getRuntimeLinkFlags(toolchain, detectRuntimeLanguages(modules))),
  ];
}

/** Returns the stored flags that select the ABI of `modules`, for other code in the same link. */
export function getAbiFlags(modules: readonly IrFile[]): string[] {
  return readStoredFlags(modules).filter(
    (flag) => /^(--target=|-m(x?32|64|abi=|float-abi=))/.test(flag) && isSafeFlag(flag),
  );
}

/** Without `--target`, clang would replace the module's triple with the host's. */
function getTargetFlags(ir: IrFile): string[] {
  const { triple } = getTargetInfo(parseIr(ir));
  return triple && isSafeFlag(`--target=${triple}`) ? [`--target=${triple}`] : [];
}

function listUnits(modules: readonly IrFile[]): string[][] {
  return modules.flatMap((ir) => {
    const units = getStoredFlags(parseIr(ir).metadata);
    return units.length > 0 ? units : [[]];
  });
}

function readStoredFlags(modules: readonly IrFile[]): string[] {
  return mergeStoredFlags(listUnits(modules));
}

/** The linker takes optimization and back-end options only under LTO. */
function readStoredLinkFlags(modules: readonly IrFile[]): string[] {
  const flags = readStoredFlags(modules);
  if (flags.some((flag) => flag.startsWith('-flto'))) return flags;
  return flags.filter((flag) => !/^-(mllvm=|fpass-plugin=|O[13sz]$)/.test(flag));
}

/** Modules are untrusted, so a stored flag that could execute code applies only if `userFlags` contains it. */
function assertTrusted(toolchain: Toolchain, file: string, storedFlags: string[], userFlags: readonly string[]): void {
  const { trustedFlags = [], buildDirectory = '.' } = toolchain.options;
  if (trustedFlags === 'all') return;
  const repeatedFlags = selectStoredFlags(parseCompilerCommand([...trustedFlags, ...userFlags], buildDirectory));
  const untrustedFlags = storedFlags.filter((flag) => !isSafeFlag(flag) && !repeatedFlags.includes(flag));
  if (untrustedFlags.length === 0) return;
  throw new InputError({
    file,
    cause: `the module was compiled with flags that can execute code or write files: ${join(untrustedFlags)}`,
    hint: 'If you trust them, repeat them in the link or build flags, or pass --run-commands on the command line.',
  });
}
