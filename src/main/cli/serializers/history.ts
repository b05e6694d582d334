import type { BranchSummary } from '../../../shared/api/branches.ts';
import type { StoredMeasurement } from '../../../shared/api/programs.ts';
import { serializeMeasurement } from '../../core/benchmark/measurement-json.ts';

/** One element of the output of `history --json`. `revisionNames` maps a step's ID to its `BRANCH:N`. */
export function serializeBranch(
  branch: BranchSummary,
  current: { branchId: number; head: number },
  measurements: readonly StoredMeasurement[],
  revisionNames: ReadonlyMap<number, string>,
): object {
  const isCurrent = branch.id === current.branchId;
  return {
    name: branch.name,
    current: isCurrent,
    steps: branch.steps.map(({ id, request, changedFunctionCount }) => ({
      id,
      current: isCurrent && id === current.head,
      passes: request?.passes ?? [],
      function: request?.function,
      blocks: request?.blocks,
      settings: request?.settings,
      changedFunctions: changedFunctionCount,
      measurements: measurements
        .filter(({ step }) => step === id)
        .map((row) => ({ baseline: revisionNames.get(row.baseline), ...serializeMeasurement(row) })),
    })),
  };
}
