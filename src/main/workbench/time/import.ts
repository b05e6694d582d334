import path from 'node:path';
import type { OpenResult, OpenSuccess } from '../../../shared/api/programs.ts';
import { MAX_PROFILE_NAME_LENGTH } from '../../../shared/profiles.ts';
import { groupBy } from '../../core/group-by.ts';
import { getPlaceholderName } from '../../core/samples/profile.ts';
import { partitionTimeProfiles } from '../../services/samples/classify.ts';
import { readTimeProfile, type TimeProfile } from '../../services/samples/time-profile.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { selectModule } from '../../store/modules.ts';
import { addEstimatedProfile } from '../profiles/estimate.ts';
import type { Workspace } from '../workspace.ts';
import { hasSampledFunction } from './locations.ts';
import { addDistinctTimeProfile } from './stored-profiles.ts';

export interface TimeImportRequest {
  paths: string[];
  /** Profile files to merge into one profile. */
  mergedProfilePaths?: string[];
  module?: number;
  profileName?: string;
  note?: string;
  binary?: string;
}

/**
 * Stores the time profiles of `request`, and passes its other files to `importOtherFiles`. A time profile is activated
 * for the imported module, or for `request.module` if it has samples in that module's functions.
 */
export async function importWithTimeProfiles<Request extends TimeImportRequest>(
  workspace: Workspace,
  request: Request,
  context: TaskContext,
  importOtherFiles: (request: Request) => Promise<OpenResult>,
): Promise<OpenResult> {
  const { paths, mergedProfilePaths = [], binary, note } = request;
  const { timePaths, otherPaths } = await partitionTimeProfiles(
    [...paths, ...mergedProfilePaths],
    request.module !== undefined,
  );
  if (timePaths.length === 0) return importOtherFiles(request);
  const groups = [
    // One run writes a .gcda file for each translation unit.
    ...groupBy(
      paths.filter((file) => timePaths.includes(file)),
      (file) => (file.endsWith('.gcda') ? null : file),
    ).values(),
    mergedProfilePaths.filter((file) => timePaths.includes(file)),
  ].filter((group) => group.length > 0);
  // Read first, so that a malformed profile leaves the workspace unchanged.
  const timeProfiles: TimeProfile[] = [];
  for (const group of groups) timeProfiles.push(await readTimeProfile(group, { binary }, context));

  const keepOtherPaths = (files: string[]): string[] => files.filter((file) => otherPaths.includes(file));
  const otherRequest = {
    ...request,
    paths: keepOtherPaths(paths),
    mergedProfilePaths: keepOtherPaths(mergedProfilePaths),
    addsLineTables: true,
  };
  const result = otherPaths.length > 0 ? await importOtherFiles(otherRequest) : null;
  if (result && result.kind !== 'opened') return result;
  const module = result?.module ?? findSampledModule(workspace, request.module, timeProfiles);
  const names = groups.map(([file]) => request.profileName ?? path.basename(file).slice(0, MAX_PROFILE_NAME_LENGTH));
  const timeProfileIds = workspace.store.transaction(() =>
    timeProfiles.map((timeProfile, index) =>
      addDistinctTimeProfile(
        workspace,
        timeProfile,
        { name: names[index], note },
        module === null ? [] : [module],
        (stored) => stored.name === names[index] && stored.note === (note ?? ''),
      ),
    ),
  );
  if (module === null) return { kind: 'opened-time', timeProfileIds, warnings: [] };
  const opened: OpenSuccess = {
    kind: 'opened',
    module,
    profileIds: [],
    replayRequests: [],
    warnings: [],
    ...result,
    timeProfileIds,
  };
  for (const [index, group] of groups.entries()) {
    const estimateRequest = { module, paths: group, binary, name: names[index], note };
    const { profileIds, warnings } = await addEstimatedProfile(workspace, estimateRequest, context);
    opened.profileIds.push(...profileIds);
    opened.warnings.push(...warnings);
  }
  return opened;
}

function findSampledModule(
  workspace: Workspace,
  module: number | undefined,
  timeProfiles: TimeProfile[],
): number | null {
  if (module === undefined) return null;
  const { head } = selectModule(workspace.store, module);
  return timeProfiles.some(
    (timeProfile) => hasUnnamedBinary(timeProfile) || hasSampledFunction(workspace, head, timeProfile.profile),
  )
    ? module
    : null;
}

/** Until such a binary is located, nothing tells whether it is the module's. */
function hasUnnamedBinary({ profile: { frames, libraries, strings }, binaries }: TimeProfile): boolean {
  const isNamed = (name: number, frame: number): boolean =>
    strings[name] !== getPlaceholderName(libraries[frames.library[frame]].path);
  return binaries.some(
    ({ path: binaryPath, isOwn, problem }) =>
      isOwn &&
      problem &&
      !frames.name.some((name, frame) => libraries[frames.library[frame]].path === binaryPath && isNamed(name, frame)),
  );
}
