import type { OpenSuccess } from '../../../shared/api/programs.ts';
import { MAX_PROFILE_NAME_LENGTH } from '../../../shared/profiles.ts';
import { InputError } from '../../core/errors.ts';
import { linkModuleFiles } from '../../services/llvm/prepare.ts';
import { readProfileFiles } from '../../services/llvm/profiles.ts';
import { loadProgram } from '../../services/load-program.ts';
import { toToolOptions, type TaskContext } from '../../services/task-context.ts';
import { selectModule, updateSelectedProfile } from '../../store/modules.ts';
import { selectProfileProperties } from '../../store/profiles.ts';
import { addProfile, loadUnannotatedModules } from '../import/store-program.ts';
import type { Workspace } from '../workspace.ts';

const NAME_SUFFIX = ' (estimated)';

export interface EstimateRequest {
  module: number;
  /** Samples or gcov's counts, which are merged. */
  paths: string[];
  binary?: string;
  name: string;
  note?: string;
}

/**
 * Stores the counts that `request.paths` give the module's source lines. They become its active profile unless that is
 * a measured one. If there are none, only a module that has no counts gets a warning.
 */
export async function addEstimatedProfile(
  workspace: Workspace,
  { module, paths, binary, name, note }: EstimateRequest,
  context: TaskContext,
): Promise<Pick<OpenSuccess, 'profileIds' | 'warnings'>> {
  const { store } = workspace;
  const { head, profileId, name: moduleName } = selectModule(store, module);
  if (!workspace.getImportedModule(head).profiles) return { profileIds: [], warnings: [] };
  const isMeasured = profileId !== null && !selectProfileProperties(store, profileId).isSampled;
  const reportFailure = (reason: string): Pick<OpenSuccess, 'profileIds' | 'warnings'> => ({
    profileIds: [],
    warnings: isMeasured ? [] : [`No counts were estimated from "${name}". ${reason}`],
  });
  try {
    const request = { code: loadUnannotatedModules(store, module), profiles: await readProfileFiles(paths), binary };
    // Reading the time profile has already reported the problems of its files.
    const program = await loadProgram(request, { signal: context.signal, progress: context.progress });
    if (program.kind !== 'loaded') {
      const causes = program.kind === 'misfit' ? program.match.causes.filter(({ kind }) => kind !== 'estimated') : [];
      return reportFailure(causes.map(({ message }) => message).join(' '));
    }
    const annotated = await linkModuleFiles(moduleName, program.modules, toToolOptions(context));
    const labels = {
      name: name.slice(0, MAX_PROFILE_NAME_LENGTH - NAME_SUFFIX.length) + NAME_SUFFIX,
      note,
      match: program.annotation?.match,
    };
    return store.transaction(() => {
      const result = addProfile(workspace, module, annotated, labels);
      if (isMeasured) updateSelectedProfile(store, module, profileId);
      return { profileIds: result.profileIds, warnings: isMeasured ? [] : result.warnings };
    });
  } catch (error) {
    if (error instanceof InputError) return reportFailure(error.message);
    throw error;
  }
}
