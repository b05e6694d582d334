import type { Input } from '../../../shared/api/index.ts';
import type { BlockCounterpart } from '../../../shared/api/navigation.ts';
import { BlockCorrespondence } from '../../core/analysis/block-correspondence.ts';
import type { Workspace } from '../workspace.ts';

export function findBlockCounterpart(
  workspace: Workspace,
  { step, name, sourceStep, block }: Input<'findBlockCounterpart'>,
): BlockCounterpart | null {
  const target = workspace.getFunctionWithCounts(step, name);
  if (!target) return null;
  // A remark may name a function that an earlier pass of its own step created.
  const createCorrespondence = (): BlockCorrespondence =>
    new BlockCorrespondence(workspace.getFunctionWithCounts(sourceStep, name) ?? target, target);
  return workspace
    .getOrCompute(step, ['correspondence', name, sourceStep], createCorrespondence)
    .findCounterpart(block);
}
