import { createHash } from 'node:crypto';
import path from 'node:path';
import type { ImportResult } from '../../../shared/api/modules.ts';
import type { InputFile } from '../../formats/format.ts';
import { openModule } from '../../formats/registry.ts';
import { INITIAL_BRANCH_NAME, insertBranch } from '../../store/branches.ts';
import { insertBuild, type BuildSource } from '../../store/builds.ts';
import { insertFile } from '../../store/files.ts';
import { insertModule, updateHead, updateSelectedProfile } from '../../store/modules.ts';
import { insertStep } from '../../store/steps.ts';
import { syncTranslations } from '../../store/translations.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { readModuleFiles } from '../../services/module-files.ts';
import { extractProfile, saveProfile, type ProfileLabels } from '../profiles/ranked-profile.ts';
import { readTranslations } from '../history/translation-states.ts';
import type { Workspace } from '../workspace.ts';

export interface NewModule {
  /** The main file, followed by its sidecar files. */
  files: InputFile[];
  snapshot?: string;
  /** The IR that later profiles are applied to, if it differs from the main file. */
  unannotatedModules?: InputFile[];
  source?: BuildSource | null;
  /** Labels for the profile embedded in the main file. */
  profileLabels?: ProfileLabels;
}

export async function importModule(
  workspace: Workspace,
  { paths, snapshot }: { paths: string[]; snapshot?: string },
  context: TaskContext = {},
): Promise<ImportResult> {
  context.progress?.({ label: 'Reading', fraction: null });
  return storeModule(workspace, { files: await readModuleFiles(paths), snapshot }, context);
}

/** Copies the files into `workspace` as one module. An embedded profile is stored as its first profile. */
export function storeModule(workspace: Workspace, newModule: NewModule, context: TaskContext): ImportResult {
  const { files, snapshot, unannotatedModules, source = null } = newModule;
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const module = openModule(files[0], { sidecarFiles: files.slice(1), snapshot, warn });

  const profile = extractProfile(module, { warn, progress: context.progress });
  const hasProfile =
    newModule.profileLabels?.match ||
    profile.isSampled ||
    profile.functionCounts.some((functionCounts) => functionCounts.entryCount !== null);
  const translations = readTranslations(module, module.listFunctions());

  context.progress?.({ label: 'Saving to the workspace', fraction: null });
  const { store } = workspace;
  const id = store.transaction(() => {
    const name = path.basename(files[0].name);
    const id = insertModule(store, { name, format: module.format, snapshot: snapshot ?? null });
    for (const file of files) insertFile(store, id, file);
    for (const unannotated of unannotatedModules ?? []) insertFile(store, id, unannotated, 'base');
    if (module.profiles) insertBuild(store, id, { digest: computeDigest(unannotatedModules ?? files), source });
    const labels = newModule.profileLabels ?? { name: module.countUnit ? 'Imported samples' : 'Imported profile' };
    const profileId = hasProfile ? saveProfile(store, id, { ...profile, match: labels.match ?? null }, labels) : null;
    if (profileId !== null) updateSelectedProfile(store, id, profileId);
    const step = insertStep(store, { module: id, parent: null, request: null, profileId });
    updateHead(store, id, step, insertBranch(store, { module: id, name: INITIAL_BRANCH_NAME, tip: step }));
    for (const [name, states] of translations) syncTranslations(store, step, name, states);
    return id;
  });
  workspace.cacheModule(id, module);
  return { module: id, warnings };
}

/** Excludes a UTF-8 byte order mark, which does not survive a round trip through LLVM. */
export function computeDigest(files: readonly InputFile[]): string {
  const hash = createHash('sha256');
  for (const { bytes } of files) hash.update(bytes.subarray(bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0));
  return hash.digest('hex');
}
