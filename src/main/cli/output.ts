import { UsageError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import { getFormat } from '../formats/registry.ts';
import { writeExport, type ExportRequest } from '../services/export.ts';
import { withTrustedFlags, type InputOptions } from './input.ts';
import { runInterruptible } from './subprocess.ts';

/** Writes `module` in its input format, or as bitcode or an object file if `path` ends in .bc or .o. */
export async function writeModule(path: string | undefined, module: Module, options: InputOptions = {}): Promise<void> {
  const request = toExportRequest(path);
  if (request.kind !== 'text' && !getFormat(module.format).capabilities.canBuild)
    throw new UsageError('Only LLVM IR can be written as bitcode or an object file.');
  const { linkCommand } = await runInterruptible((context) =>
    writeExport(module, request, withTrustedFlags(context, options)),
  );
  if (linkCommand && module.listFunctions().some(({ name }) => name === 'main'))
    console.error(`Link it with: ${linkCommand}`);
}

function toExportRequest(path?: string): ExportRequest {
  if (path?.endsWith('.bc')) return { kind: 'bitcode', path };
  return path?.endsWith('.o') ? { kind: 'object', path } : { kind: 'text', path };
}
