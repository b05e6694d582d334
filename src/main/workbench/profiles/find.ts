import type { ProfileMatch } from '../../../shared/profile-match.ts';
import type { StoredProfile } from '../../../shared/profiles.ts';
import { InputError } from '../../core/errors.ts';
import { selectModules, type StoredModule } from '../../store/modules.ts';
import { selectProfileMatch, selectProfileSummaries } from '../../store/profiles.ts';
import type { Workspace } from '../workspace.ts';

const LIST_HINT = '`hotbench runs` lists them.';

/** Finds a module by ID, else the latest one named `query`. Returns the latest module if `query` is undefined. */
export function findModule({ store }: Workspace, query?: string): StoredModule {
  const modules = selectModules(store);
  const module =
    modules.find(({ id }) => String(id) === query) ??
    modules.findLast(({ name }) => query === undefined || name === query);
  if (module) return module;
  if (query === undefined)
    throw new InputError({ file: store.file, cause: 'the workspace is empty', hint: 'Import a module.' });
  throw new InputError({ file: store.file, cause: `the workspace has no module ${query}`, hint: LIST_HINT });
}

/** Finds a profile by ID or name. If `module` is undefined, a name resolves in the latest module that has it. */
export function findProfile(workspace: Workspace, query: string, module?: string): StoredProfile {
  const { store } = workspace;
  const modules = module === undefined ? selectModules(store) : [findModule(workspace, module)];
  const profiles = modules.flatMap(({ id }) => selectProfileSummaries(store, id));
  const profile = profiles.find(({ id }) => String(id) === query) ?? profiles.findLast(({ name }) => name === query);
  if (profile) return profile;
  const owner = module === undefined ? 'the workspace' : `module ${module}`;
  throw new InputError({ file: store.file, cause: `${owner} has no profile ${query}`, hint: LIST_HINT });
}

export function findProfileMatch({ store }: Workspace, { id, name }: StoredProfile): ProfileMatch {
  const match = selectProfileMatch(store, id);
  if (match) return match;
  const hint = 'It is embedded in the module, or was merged from profiles that match completely.';
  throw new InputError({ file: store.file, cause: `the profile ${name} has no match report`, hint });
}
