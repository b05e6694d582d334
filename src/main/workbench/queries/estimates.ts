import type { Input } from '../../../shared/api/index.ts';
import { sumAppliedEstimates, type CostEstimate } from '../../../shared/cost-estimate.ts';
import { selectAppliedRemarks } from '../../store/remarks.ts';
import { selectStepIdsThroughStep } from '../../store/steps.ts';
import { runPreview } from '../history/preview.ts';
import type { Workspace } from '../workspace.ts';

export function estimateDiff(
  workspace: Workspace,
  { before, after, name }: Input<'estimateDiff'>,
): CostEstimate | null {
  const { store } = workspace;
  const stepIds = selectStepIdsThroughStep(store, after.step);
  if (before.request || after.snapshot !== undefined || !stepIds.includes(before.step)) return null;
  const storedRemarks = stepIds
    .slice(stepIds.indexOf(before.step) + 1)
    .flatMap((step) => selectAppliedRemarks(store, step));
  const previewRemarks = after.request ? runPreview(workspace, after.step, after.request).remarks : [];
  return sumAppliedEstimates(
    [...storedRemarks, ...previewRemarks].filter((remark) => name === undefined || remark.function === name),
  );
}
