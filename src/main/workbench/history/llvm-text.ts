import type { InputFile } from '../../formats/format.ts';
import { assertBuildable } from '../../services/export.ts';
import { selectModuleOfStep, type StoredModule } from '../../store/modules.ts';
import type { Workspace } from '../workspace.ts';

/** Serializes the revision at `step` as textual IR for LLVM's tools. */
export function serializeLlvmRevision(workspace: Workspace, step: number): InputFile {
  const { name } = requireLlvmModule(selectModuleOfStep(workspace.store, step));
  return { name, bytes: Buffer.concat([...workspace.getRevision(step).write()]) };
}

export function requireLlvmModule(module: StoredModule): StoredModule {
  assertBuildable(module.format, module.name);
  return module;
}
