import type { Input } from '../../../shared/api/index.ts';
import { assertDefined } from '../../core/errors.ts';
import { exportText, writeExport } from '../../services/export.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { getLastRunConfiguration, splitShellWords } from '../experiments/run-configuration.ts';
import type { Workspace } from '../workspace.ts';

export function exportModule(workspace: Workspace, { step, path }: Input<'exportModule'>): undefined {
  exportText(workspace.getRevision(step), path);
}

export async function exportAsBitcode(
  workspace: Workspace,
  { step, path }: Input<'exportAsBitcode'>,
  context: TaskContext = {},
): Promise<undefined> {
  await writeExport(workspace.getRevision(step), { kind: 'bitcode', path }, context);
}

export async function exportAsObject(
  workspace: Workspace,
  { step, path }: Input<'exportAsObject'>,
  context: TaskContext = {},
): Promise<string> {
  const { store } = workspace;
  const linkFlags = splitShellWords(getLastRunConfiguration(store, selectModuleOfStep(store, step).id).linkFlags);
  const { linkCommand } = await writeExport(workspace.getRevision(step), { kind: 'object', path, linkFlags }, context);
  return assertDefined(linkCommand, 'linkCommand');
}
