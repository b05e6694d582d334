import path from 'node:path';
import type { Input } from '../../../shared/api/index.ts';
import type { ModuleSummary } from '../../../shared/api/modules.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import { getFormat } from '../../formats/registry.ts';
import { deleteModule, selectModules, type StoredModule } from '../../store/modules.ts';
import { selectArtifactOfModule } from '../../store/projects.ts';
import type { Workspace } from '../workspace.ts';
import { computeDisplayNames } from './display-names.ts';
import { findStepsToReplay } from './previous-builds.ts';
import { getSourcePath } from './source-path.ts';

export function listModules({ store }: Workspace): ModuleSummary[] {
  const modules = selectModules(store).map((module) => {
    const artifact = selectArtifactOfModule(store, module.id);
    const sourcePath = getSourcePath(store, module.id);
    return { module, artifact, name: artifact?.name ?? module.name, directory: path.dirname(sourcePath), sourcePath };
  });
  const displayNames = computeDisplayNames(modules);
  return modules.map(({ module, artifact, sourcePath }, index) => {
    return {
      ...module,
      displayName: displayNames[index],
      sourcePath,
      capabilities: getFormat(module.format).capabilities,
      projectId: artifact?.project ?? null,
      artifactName: artifact?.name ?? null,
      exportName: getExportName(module),
    };
  });
}

export function listReplayRequests(workspace: Workspace, { module }: Input<'listReplayRequests'>): StepRequest[] {
  return findStepsToReplay(workspace, module);
}

export function hasExternalChanges({ store }: Workspace): boolean {
  return store.pollExternalChanges();
}

export function removeModule({ store }: Workspace, { module }: Input<'removeModule'>): undefined {
  deleteModule(store, module);
}

function getExportName(module: StoredModule): string {
  const baseName = path.parse(module.name.replace(/\.gz$/, '')).name;
  return `${baseName}.optimized.${getFormat(module.format).extension}`;
}
