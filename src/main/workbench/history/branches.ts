import { MAX_BRANCH_NAME_LENGTH, type AddedBranch, type BranchSummary } from '../../../shared/api/branches.ts';
import type { Input } from '../../../shared/api/index.ts';
import { UsageError } from '../../core/errors.ts';
import type { TaskContext } from '../../services/task-context.ts';
import {
  deleteBranch,
  insertBranch,
  selectBranch,
  selectBranches,
  updateBranchName,
  updateBranchTip,
} from '../../store/branches.ts';
import { selectModule, selectModuleOfStep } from '../../store/modules.ts';
import { selectStepIdsThroughStep } from '../../store/steps.ts';
import type { Store } from '../../store/store.ts';
import { findBuildOfStep } from '../projects/recipes.ts';
import type { Workspace } from '../workspace.ts';
import { formatHottestRemarks, runPreview, summarizePreview } from './preview.ts';
import { saveStep } from './save-step.ts';
import { describeStepsThroughStep } from './steps.ts';

export function listBranches({ store }: Workspace, { module }: Input<'listBranches'>): BranchSummary[] {
  return selectBranches(store, module).map(({ id, name, tip }) => ({
    id,
    name,
    steps: describeStepsThroughStep(store, tip),
    buildTiming:
      findBuildOfStep(store, tip)
        ?.comparison?.variants.find(({ variant }) => variant === 'hotbench')
        ?.comparisons.find(({ baseline }) => baseline === 'plain') ?? null,
  }));
}

export function addBranch(workspace: Workspace, input: Input<'addBranch'>, context: TaskContext = {}): AddedBranch {
  const { store } = workspace;
  const module = selectModule(store, input.module);
  const start = input.parent ?? selectStepIdsThroughStep(store, module.head)[0];
  const branch = store.transaction((): AddedBranch => {
    if (selectModuleOfStep(store, start).id !== module.id)
      throw new UsageError(`Step ${start} does not belong to ${module.name}.`);
    const name = getUniqueBranchName(store, module.id, normalizeBranchName(input.name));
    const id = insertBranch(store, { module: module.id, name, tip: start });
    return { id, name, tip: start, skippedSteps: [], warnings: [] };
  });
  try {
    for (const [index, request] of input.requests.entries()) {
      const parent = branch.tip;
      const preview = runPreview(workspace, parent, request, context);
      context.signal?.throwIfAborted();
      branch.warnings.push(...preview.warnings);
      if (summarizePreview(preview).hasChanges) {
        branch.tip = saveStep(store, { module, parent, request, preview }, (step) => {
          const isTipUnchanged = selectBranch(store, branch.id).tip === parent;
          if (isTipUnchanged) updateBranchTip(store, branch.id, step);
          return isTipUnchanged;
        });
      } else {
        const reason = [`${request.passes.join(', ')} changes nothing.`, ...formatHottestRemarks(preview, 1)].join(' ');
        branch.skippedSteps.push({ index, reason });
      }
    }
    return branch;
  } catch (error) {
    store.transaction(() => {
      // Another process may have switched to the incomplete branch.
      if (selectModule(store, module.id).branchId !== branch.id) deleteBranch(store, { ...branch, module: module.id });
    });
    throw error;
  }
}

export function renameBranch({ store }: Workspace, input: Input<'renameBranch'>): undefined {
  const name = normalizeBranchName(input.name);
  store.transaction(() => {
    const branch = selectBranch(store, input.branch);
    if (name !== branch.name) assertBranchNameUnused(store, branch.module, name);
    updateBranchName(store, branch.id, name);
  });
}

export function removeBranch({ store }: Workspace, input: Input<'removeBranch'>): undefined {
  store.transaction(() => {
    const branch = selectBranch(store, input.branch);
    if (selectModule(store, branch.module).branchId === branch.id)
      throw new UsageError(`"${branch.name}" is the current branch. Switch to another before deleting it.`);
    deleteBranch(store, branch);
  });
}

export function assertBranchNameUnused(store: Store, module: number, name: string): void {
  if (getUniqueBranchName(store, module, name.trim()) !== name.trim())
    throw new UsageError(`The module already has a branch "${name.trim()}". Choose another name.`);
}

/** Returns `baseName`, with a numeric suffix if a branch of `module` has that name. */
export function getUniqueBranchName(store: Store, module: number, baseName: string): string {
  const usedNames = new Set(selectBranches(store, module).map(({ name }) => name));
  let name = baseName;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${baseName}-${suffix}`;
  return name;
}

function normalizeBranchName(text: string): string {
  const name = text.trim();
  if (name.length > 0 && name.length <= MAX_BRANCH_NAME_LENGTH && !/\p{Cc}/u.test(name)) return name;
  throw new UsageError(`A branch name must have 1 to ${MAX_BRANCH_NAME_LENGTH} printable characters.`);
}
