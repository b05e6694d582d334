import { isDeepStrictEqual } from 'node:util';
import type { Profile } from '../../core/profile/profile.ts';
import { selectBuild } from '../../store/builds.ts';
import { selectFiles } from '../../store/files.ts';
import { selectModules } from '../../store/modules.ts';
import { selectProfileSummaries } from '../../store/profiles.ts';
import type { Store } from '../../store/store.ts';
import { loadOriginalProfile, type ProfileLabels } from '../profiles/ranked-profile.ts';
import { computeDigest, type NewModule } from './import-module.ts';
import { getSourcePath, resolveSourcePath } from './source-path.ts';

/** Returns the latest import from the path of `newModule`, if it has the same content and was read in the same way. */
export function findUnchangedModule(store: Store, newModule: NewModule): number | undefined {
  const { files, unannotatedModules = files, source = null, snapshot = null } = newModule;
  const sourcePath = resolveSourcePath(files[0].name, source);
  const latest = selectModules(store).findLast(({ id }) => getSourcePath(store, id) === sourcePath);
  if (!latest || latest.snapshot !== snapshot) return undefined;
  const build = selectBuild(store, latest.id);
  if (!isDeepStrictEqual(build?.source?.compilerFlags, source?.compilerFlags)) return undefined;
  const digest = build?.digest ?? computeDigest(selectFiles(store, latest.id));
  return digest === computeDigest(unannotatedModules) ? latest.id : undefined;
}

/** Returns the profile of `module` that was imported with these counts and labels. Each recording is a new profile. */
export function findUnchangedProfile(
  store: Store,
  module: number,
  { functions }: Pick<Profile, 'functions'>,
  { name, command, note }: ProfileLabels,
): number | undefined {
  if (command !== undefined) return undefined;
  return selectProfileSummaries(store, module).find(
    (stored) =>
      stored.name === name &&
      stored.note === (note ?? stored.note) &&
      isDeepStrictEqual(loadOriginalProfile(store, stored.id).functions, functions),
  )?.id;
}
