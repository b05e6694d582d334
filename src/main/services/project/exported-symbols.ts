import { InputError } from '../../core/errors.ts';
import type { Artifact } from './artifacts.ts';
import type { Project } from './project.ts';
import { listSymbols } from './symbols.ts';

/** Weak symbols are excluded: LTO drops the copies of inline functions. The other exclusions are linker-defined. */
const STRONG_SYMBOL_LINE = /^[0-9a-f]+ [BDRTi] (?!(?:_end|_edata|__bss_start|_init|_fini)$)(.+)$/gm;

/** Throws `InputError` unless the shared library `binary` exports each symbol and version of the original library. */
export async function assertExportsPreserved(
  project: Project,
  { name, link }: Artifact,
  binary: string,
): Promise<void> {
  const listExports = async (entry: string): Promise<string[]> => {
    const output = await listSymbols(project, name, entry, ['--dynamic', '--defined-only']);
    return Array.from(output.matchAll(STRONG_SYMBOL_LINE), ([, symbol]) => symbol);
  };
  const [expected, actual] = await Promise.all([
    listExports(link.output),
    listExports(binary).then((symbols) => new Set(symbols)),
  ]);
  const missingSymbol = expected.find((symbol) => !actual.has(symbol));
  if (missingSymbol === undefined) return;
  throw new InputError({
    cause: `link-time optimization drops the exported symbol ${missingSymbol}`,
    hint: 'Check its version script and attributes.',
  });
}
