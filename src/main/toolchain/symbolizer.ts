import { runTool } from '../platform/process.ts';
import { findBuildTool } from './build-toolchain.ts';
import { findLlvm, type DiscoveryOptions } from './discovery.ts';

export interface SourceFrame {
  /** Mangled, or '' if unknown. */
  name: string;
  file: string;
  line: number;
  column: number;
  /** The line of the function's declaration, or 0 if the binary has only line tables. */
  startLine: number;
}

interface SymbolizerRecord {
  Symbol?: { FunctionName: string; FileName: string; Line: number; Column: number; StartLine: number }[];
}

export async function findSymbolizer(options: DiscoveryOptions): Promise<string | undefined> {
  return (await findLlvm(options)).map((llvm) => findBuildTool(llvm, 'llvm-symbolizer')).find(Boolean);
}

/** Returns, for each virtual address in `binary`, its function and then the functions that are inlined there. */
export async function symbolizeAddresses(
  symbolizer: string,
  binary: string,
  addresses: number[],
  signal?: AbortSignal,
): Promise<SourceFrame[][]> {
  const args = [`--obj=${binary}`, '--inlines', '--no-demangle', '--no-debuginfod', '--output-style=JSON'];
  const stdin = Buffer.from(addresses.map((address) => `0x${address.toString(16)}\n`).join(''));
  const failure = { file: binary, cause: 'cannot read the symbols', hint: 'Check that the binary is complete.' };
  const lines = (await runTool(symbolizer, args, failure, { stdin, signal })).stdout.toString().split('\n');
  return addresses.map((_, index) =>
    ((JSON.parse(lines[index] || '{}') as SymbolizerRecord).Symbol ?? [])
      .map((frame) => ({
        name: frame.FunctionName,
        file: frame.FileName,
        line: frame.Line,
        column: frame.Column,
        startLine: frame.StartLine,
      }))
      .reverse(),
  );
}
