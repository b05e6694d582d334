import type { Samples } from '../../../shared/api/time.ts';
import type { FunctionAnnotation } from '../../../shared/assembly.ts';
import { selectSamples } from '../../core/samples/select.ts';
import { annotateFunction, describeModuleFunction, type FunctionQuery } from '../../services/assembly/annotate.ts';
import { withProfiledBinaries, type BinarySources } from '../../services/assembly/profiled-binaries.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { loadTimeProfile, readStoredBinary, type LoadedTimeProfile } from '../time/stored-profiles.ts';
import type { Workspace } from '../workspace.ts';

/** Annotates the function `name` of the revision `step` with a stored time profile. */
export function getFunctionAnnotation(
  workspace: Workspace,
  { step, name, samples }: { step: number; name: string; samples: Samples },
  context: TaskContext,
): Promise<FunctionAnnotation> {
  const func = workspace.getFunctionWithCounts(step, name);
  const query = func ? describeModuleFunction(workspace.getRevision(step), func) : { name, isSymbol: true };
  return getAnnotation(workspace, samples, query, context);
}

/** The result is cached. */
export async function getAnnotation(
  workspace: Workspace,
  { timeProfile, filter }: Samples,
  query: FunctionQuery,
  context: TaskContext,
): Promise<FunctionAnnotation> {
  const stored = loadTimeProfile(workspace, timeProfile);
  const key = ['annotation', timeProfile, stored.revision, filter, query];
  const entry = workspace.memoize(key, (): { annotation?: FunctionAnnotation } => ({}));
  return (entry.annotation ??= await withProfiledBinaries(getBinarySources(workspace, stored), (locateBinary) =>
    annotateFunction(selectSamples(stored.profile, filter), { ...query, locateBinary }, context),
  ));
}

export function getBinarySources(workspace: Workspace, { binaries }: LoadedTimeProfile): BinarySources {
  return { binaries, readCopy: (buildId) => readStoredBinary(workspace, { buildId }) };
}
