import type { Input, Output } from '../../../shared/api/index.ts';
import type { SnapshotInfo } from '../../../shared/api/snapshots.ts';
import { assertDefined, InputError } from '../../core/errors.ts';
import { findFunction } from '../../core/ir/find-function.ts';
import type { Module } from '../../core/ir/module.ts';
import { buildGraphView } from '../../core/view/graph-view.ts';
import { buildListing } from '../../core/view/listing.ts';
import { getComparableText } from '../../core/view/text-diff.ts';
import { getVersionFunction } from '../history/versions.ts';
import type { Workspace } from '../workspace.ts';

export function listSnapshots(workspace: Workspace, { step, name }: Input<'listSnapshots'>): SnapshotInfo[] {
  const module = workspace.getRevision(step);
  const functionName = findFunction(module, name).name;
  return workspace.getOrCompute(step, ['snapshots', functionName], () => {
    let previousText: string | null = null;
    // The file may differ in details that no view shows, such as addresses and the order of uses.
    return (module.listSnapshots?.(functionName) ?? []).map((snapshot, index) => {
      if (!snapshot.changed) return snapshot;
      const text = printSnapshot(module, functionName, index);
      const changed = text === null || text !== previousText;
      previousText = text;
      return { ...snapshot, changed };
    });
  });
}

/** Returns null for a malformed snapshot. The error is reported when that snapshot is viewed. */
function printSnapshot(module: Module, name: string, index: number): string | null {
  try {
    return getComparableText(module, module.loadSnapshot?.(name, index) ?? null);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

export function viewSnapshot(workspace: Workspace, input: Input<'viewSnapshot'>): Output<'viewSnapshot'> {
  const module = workspace.getRevision(input.step);
  const func = assertDefined(getVersionFunction(workspace, input, findFunction(module, input.name).name), input.name);
  return { graph: buildGraphView(func, input.options), ...buildListing(module, func) };
}

export function hasSampleCounts(workspace: Workspace, { step }: Input<'hasSampleCounts'>): boolean {
  return workspace.getRevision(step).countUnit === 'samples';
}
