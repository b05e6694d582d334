import type { Toolchain } from './toolchain.ts';

/** A module, as text or bitcode, that is the input or output of an LLVM tool. */
export interface IrFile {
  /** The file name to use in diagnostics. */
  name: string;
  bytes: Buffer;
  /** Major version of the LLVM that produced it. If undefined, the newest installation is used. */
  major?: number;
}

/** Passes `ir` to `opt` on stdin, so that no temporary path appears in the output. Returns textual IR. */
export async function runOpt(
  toolchain: Toolchain,
  { name, bytes, major }: IrFile,
  args: readonly string[] = [],
): Promise<IrFile & { warnings: string }> {
  const { stdout, stderr } = await toolchain.run('opt', ['-S', ...args], {
    major,
    stdin: bytes,
    failure: { file: name, cause: 'LLVM rejects the module', hint: 'Check that it is complete, valid IR.' },
  });
  return { name, bytes: stdout, major, warnings: stderr };
}
