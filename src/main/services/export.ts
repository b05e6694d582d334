import { InputError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import type { InputFile } from '../formats/format.ts';
import { getFormat } from '../formats/registry.ts';
import { writeOutput } from '../platform/files.ts';
import { toToolOptions, type TaskContext } from './task-context.ts';

export type ExportRequest =
  /** The module's input format. Without `path`, it is written to standard output. */
  | { kind: 'text'; path?: string }
  | { kind: 'bitcode'; path: string }
  /** `linkFlags` only appear in the returned `linkCommand`; nothing is linked. */
  | { kind: 'object'; path: string; linkFlags?: string[] };

export interface ExportResult {
  /** For an object file: the command that links it. */
  linkCommand?: string;
}

export async function writeExport(
  module: Module,
  request: ExportRequest,
  context: TaskContext = {},
): Promise<ExportResult> {
  if (request.kind === 'text') {
    exportText(module, request.path);
    return {};
  }
  const ir = serializeForBuild(module);
  const { exportBitcode, exportObject } = await import('./llvm/export.ts');
  if (request.kind === 'bitcode') {
    writeOutput(request.path, [await exportBitcode(ir, toToolOptions(context))]);
    return {};
  }
  const options = { ...toToolOptions(context), linkFlags: request.linkFlags };
  const { bytes, linkCommand } = await exportObject(ir, request.path, options);
  writeOutput(request.path, [bytes]);
  return { linkCommand };
}

export function exportText(module: Module, path?: string): void {
  writeOutput(path, module.write());
}

/** Serializes `module` as input for LLVM's tools. */
export function serializeForBuild(module: Module): InputFile {
  if (module.viewOnlyDiagnostic) throw new InputError(module.viewOnlyDiagnostic);
  assertBuildable(module.format, module.fileName);
  const chunks = [...module.write()];
  const isOneBuffer = chunks.length === 1 && Buffer.isBuffer(chunks[0]);
  return { name: module.fileName, bytes: isOneBuffer ? (chunks[0] as Buffer) : Buffer.concat(chunks) };
}

export function assertBuildable(format: Module['format'], file: string): void {
  if (getFormat(format).capabilities.canBuild) return;
  throw new InputError({
    file,
    cause: 'a JIT dump or partial IR cannot be built',
    hint: 'Open a whole LLVM module or source code.',
  });
}
