import type { Input } from '../../../shared/api/index.ts';
import type { AppliedStep } from '../../../shared/api/steps.ts';
import type { PassDescription } from '../../../shared/pass-description.ts';
import { insertBranch, selectBranch, updateBranchTip } from '../../store/branches.ts';
import { selectModule, updateHead } from '../../store/modules.ts';
import { getRankedFunctions } from '../queries/function-rows.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { getUniqueBranchName } from './branches.ts';
import { formatHottestRemarks, runPreview, summarizePreview } from './preview.ts';
import { saveStep } from './save-step.ts';
import type { Workspace } from '../workspace.ts';
import { DEFAULT_PIPELINES } from '../../formats/registry.ts';
import { getPassDescriptions } from '../../services/run-step.ts';

const MAX_UNSAVED_REMARKS = 20;

export function listPipelines(): typeof DEFAULT_PIPELINES {
  return DEFAULT_PIPELINES;
}

export function listPasses(): PassDescription[] {
  return getPassDescriptions();
}

export function applyStep(
  workspace: Workspace,
  { module, request }: Input<'applyStep'>,
  context: TaskContext = {},
): AppliedStep {
  const { store } = workspace;
  const storedModule = selectModule(store, module);
  const parent = storedModule.head;
  const preview = runPreview(workspace, parent, request, context);
  context.signal?.throwIfAborted();
  const outcome = summarizePreview(preview);
  let newBranchName: string | null = null;
  if (!outcome.hasChanges) {
    const unsavedRemarks = formatHottestRemarks(preview, MAX_UNSAVED_REMARKS);
    return { ...outcome, id: parent, newBranchName, hottestChangedFunction: null, unsavedRemarks };
  }
  const id = saveStep(store, { module: storedModule, parent, request, preview }, (step) => {
    const { head, branchId } = selectModule(store, module);
    if (head !== parent) return false;
    if (selectBranch(store, branchId).tip === parent) {
      updateBranchTip(store, branchId, step);
      updateHead(store, module, step, branchId);
    } else {
      newBranchName = getUniqueBranchName(store, module, request.passes.length === 1 ? request.passes[0] : 'pipeline');
      updateHead(store, module, step, insertBranch(store, { module, name: newBranchName, tip: step }));
    }
    return true;
  });
  const hottestChanged = getRankedFunctions(workspace, id).find(({ name }) => preview.changed.has(name));
  return { ...outcome, id, newBranchName, hottestChangedFunction: hottestChanged?.name ?? null, unsavedRemarks: [] };
}
