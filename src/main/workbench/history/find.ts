import type { BranchSummary } from '../../../shared/api/branches.ts';
import { InputError } from '../../core/errors.ts';
import type { StoredModule } from '../../store/modules.ts';
import type { Workspace } from '../workspace.ts';
import { listBranches } from './branches.ts';

const LIST_HINT = '`hotbench history` lists the branches and their steps.';

export function findBranch(workspace: Workspace, module: StoredModule, name: string): BranchSummary {
  const branch = listBranches(workspace, { module: module.id }).find((candidate) => candidate.name === name);
  if (branch) return branch;
  throw new InputError({ file: workspace.store.file, cause: `${module.name} has no branch ${name}`, hint: LIST_HINT });
}

/** Resolves `BRANCH` to its last step, `BRANCH:N` to its step N, and `N` to that step of the current branch. */
export function findRevision(
  workspace: Workspace,
  module: StoredModule,
  revision: string,
): { step: number; branch: number } {
  const branches = listBranches(workspace, { module: module.id });
  const match = branches.some(({ name }) => name === revision) ? null : /^(?:(.+):)?(\d+)$/.exec(revision);
  const currentName = branches.find(({ id }) => id === module.branchId)?.name ?? '';
  const { id, name, steps } = findBranch(workspace, module, match ? (match[1] ?? currentName) : revision);
  const step = steps.at(match ? Number(match[2]) : -1);
  if (step) return { step: step.id, branch: id };
  const cause = `the branch ${name} ends at step ${steps.length - 1}, so there is no revision ${revision}`;
  throw new InputError({ file: workspace.store.file, cause, hint: LIST_HINT });
}
