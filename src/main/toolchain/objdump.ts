import { InputError } from '../core/errors.ts';
import { runTool } from '../platform/process.ts';
import { findBuildTool } from './build-toolchain.ts';
import { findLlvm, formatInstallHint, type DiscoveryOptions } from './discovery.ts';

export interface DisassembledInstruction {
  address: number;
  /** As llvm-objdump prints it, such as `je 0x11dd <walk+0x7d>`, with its comment. */
  text: string;
}

export async function findObjdump(options: DiscoveryOptions): Promise<string> {
  const objdump = (await findLlvm(options)).map((llvm) => findBuildTool(llvm, 'llvm-objdump')).find(Boolean);
  if (objdump) return objdump;
  throw new InputError({ cause: 'disassembly requires llvm-objdump, which was not found', hint: formatInstallHint() });
}

/** Disassembles the virtual addresses from `range.start` up to `range.end`, or without `range` all code. */
export async function disassembleBinary(
  objdump: string,
  binary: string,
  range?: { start: number; end: number },
  signal?: AbortSignal,
): Promise<DisassembledInstruction[]> {
  const rangeFlags = range ? [`--start-address=${range.start}`, `--stop-address=${range.end}`] : [];
  const args = ['--disassemble', '--no-show-raw-insn', '--no-debuginfod', ...rangeFlags, binary];
  const failure = { file: binary, cause: 'cannot disassemble the binary', hint: 'Check that it is complete.' };
  const { stdout } = await runTool(objdump, args, failure, { signal });
  return Array.from(stdout.toString().matchAll(/^ *([\da-f]+):\s+(.+)/gm), ([, address, text]) => ({
    address: parseInt(address, 16),
    text: text.replace(/\s+/g, ' ').trimEnd(),
  }));
}
