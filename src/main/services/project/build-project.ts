import fs from 'node:fs';
import type { BuildResult } from '../../../shared/project.ts';
import { InputError } from '../../core/errors.ts';
import { toFileError } from '../../platform/files.ts';
import { findBuildToolchain } from '../../toolchain/build-toolchain.ts';
import { withToolchain } from '../../toolchain/toolchain.ts';
import { toToolOptions, type TaskContext } from '../task-context.ts';
import { findArtifacts, hasUnits, removeStaleLinks, type Artifact } from './artifacts.ts';
import { collectBuildInputs, isBuildFresh, recordWorkloadOutputs } from './build-freshness.ts';
import { checkPermissions, type BuildRequest } from './build-request.ts';
import { importLineProfile } from './estimate.ts';
import { ArtifactInstaller } from './installer.ts';
import { optimizeAndInstall } from './optimize-project.ts';
import { Project } from './project.ts';
import { lockProject } from './project-lock.ts';
import { runRecordedBuild } from './run-build.ts';
import { computeFingerprint, takeSnapshot, type TreeSnapshot } from './source-tree.ts';

/** Builds, instruments, trains, optimizes and checks a project, and installs the result at the build's output paths. */
export async function buildProject(request: BuildRequest, context: TaskContext = {}): Promise<BuildResult> {
  checkPermissions(request);
  const toolOptions = toToolOptions(context);
  const llvm = await findBuildToolchain(toolOptions);
  try {
    const directory = fs.realpathSync(request.directory);
    const unlock = await lockProject(directory);
    return await withToolchain(toolOptions, async (toolchain) => {
      const project = new Project(directory, toolchain, llvm, context);
      return runStages(project, request).finally(() => project.close());
    }).finally(unlock);
  } catch (error) {
    throw toFileError(error, (error as NodeJS.ErrnoException).path ?? request.directory);
  }
}

async function runStages(project: Project, request: BuildRequest): Promise<BuildResult> {
  const { state, directory } = project;
  const { profile, binary } = request.commands;
  const lineProfile = profile && (await project.timeStage('import', () => importLineProfile(project, profile, binary)));
  const { artifacts, snapshot } = await project.timeStage('build', () => updateBuild(project, request.commands.build));
  const buildInputs = collectBuildInputs(state, snapshot, artifacts);
  state.fingerprint = computeFingerprint(request.commands.build, buildInputs);
  const candidates = artifacts.filter(hasUnits);
  if (candidates.length === 0) {
    throw new InputError({
      cause: 'the build command produced no executable or shared library to optimize',
      hint: [
        'It must compile C, C++ or Rust with optimization, and link a program. If it had nothing to do, clean the tree.',
        ...state.notes,
      ].join(' '),
    });
  }
  const installer = new ArtifactInstaller(project, candidates);
  try {
    const result = await optimizeAndInstall(project, installer, candidates, request, lineProfile);
    await installer.commit();
    project.removeUnusedCacheEntries();
    return result;
  } finally {
    await installer.rollBack();
    recordWorkloadOutputs(state, snapshot, takeSnapshot(directory));
  }
}

/** Runs the build command unless nothing has changed since its last run. */
async function updateBuild(
  project: Project,
  command: string,
): Promise<{ artifacts: Artifact[]; snapshot: TreeSnapshot }> {
  let snapshot = takeSnapshot(project.directory);
  let artifacts = findArtifacts(project, snapshot);
  if (!isBuildFresh(project.state, command, snapshot, artifacts)) {
    project.state.fingerprint = null;
    await runRecordedBuild(project, command, snapshot);
    snapshot = takeSnapshot(project.directory);
    artifacts = findArtifacts(project, snapshot);
    removeStaleLinks(project, artifacts);
  }
  return { artifacts, snapshot };
}
