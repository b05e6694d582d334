import type { ToolchainReport } from '../../../shared/toolchain.ts';
import { toToolOptions, type TaskContext } from '../../services/task-context.ts';
import { inspectToolchain } from '../../services/llvm/doctor.ts';
import type { Workspace } from '../workspace.ts';

export function describeToolchain(
  _workspace: Workspace,
  _input: unknown,
  context: TaskContext = {},
): Promise<ToolchainReport> {
  return inspectToolchain(toToolOptions(context));
}
