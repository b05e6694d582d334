import type { Version } from '../../../shared/api/diffs.ts';
import type { Func } from '../../core/ir/function.ts';
import type { Module } from '../../core/ir/module.ts';
import { runPreview } from './preview.ts';
import { loadWithCounts } from '../../services/ranking.ts';
import type { Workspace } from '../workspace.ts';

export function getVersionModule(workspace: Workspace, { step, request }: Version): Module {
  return request ? runPreview(workspace, step, request).module : workspace.getRevision(step);
}

/** Returns function `name` with counts, or null if `version` lacks it. The result is cached and must not be mutated. */
export function getVersionFunction(workspace: Workspace, version: Version, name: string): Func | null {
  const { step, request, snapshot } = version;
  if (!request && snapshot === undefined) return workspace.getFunctionWithCounts(step, name);
  const module = getVersionModule(workspace, version);
  if (!module.listFunctions().some((info) => info.name === name)) return null;
  return workspace.getOrCompute(step, ['function', name, request, snapshot], () => {
    if (snapshot === undefined || !module.loadSnapshot) return loadWithCounts(module, name);
    const func = module.loadSnapshot(name, snapshot);
    module.computeCounts(func);
    return func;
  });
}
