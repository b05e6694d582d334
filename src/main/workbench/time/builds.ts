import path from 'node:path';
import type { TimeProfile } from '../../services/samples/time-profile.ts';
import { selectArtifacts, selectExperiments, selectProject } from '../../store/projects.ts';
import type { Workspace } from '../workspace.ts';
import { addDistinctTimeProfile } from './stored-profiles.ts';

/** Activates the samples of the newest build of `project` for its modules. Cached samples are not stored twice. */
export function addBuildTimeProfile(workspace: Workspace, project: number, timeProfile: TimeProfile): void {
  const { store } = workspace;
  const { directory, commands } = selectProject(store, project);
  const labels = {
    name: `${path.basename(directory)}, build ${selectExperiments(store, project).length}`,
    command: commands.train ?? commands.bench,
    note: 'The optimized build, before any search.',
  };
  const modules = selectArtifacts(store, project).map(({ module }) => module);
  addDistinctTimeProfile(workspace, timeProfile, labels, modules, ({ command }) => command === labels.command);
}
