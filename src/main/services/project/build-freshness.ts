import fs from 'node:fs';
import type { Artifact } from './artifacts.ts';
import { computeFingerprint, type TreeSnapshot } from './source-tree.ts';
import type { ProjectState } from './state.ts';

/** The status of every file that the build command may read. */
export type BuildInputs = Map<string, fs.Stats | undefined>;

/** Artifacts are compared by content instead, and the workload's output files do not affect the build. */
export function collectBuildInputs(
  state: ProjectState,
  snapshot: TreeSnapshot,
  artifacts: readonly Artifact[],
): BuildInputs {
  const inputs: BuildInputs = new Map(snapshot);
  for (const file of state.workloadOutputs) inputs.delete(file);
  for (const file of Object.keys(state.inputPaths)) inputs.set(file, fs.statSync(file, { throwIfNoEntry: false }));
  for (const { file } of artifacts.flatMap(({ copies }) => copies)) inputs.set(file, undefined);
  return inputs;
}

/** True if running `command` again would change nothing. Even a no-op build may reconfigure, which is slow. */
export function isBuildFresh(
  state: ProjectState,
  command: string,
  snapshot: TreeSnapshot,
  artifacts: readonly Artifact[],
): boolean {
  return (
    state.areInputsKnown &&
    state.fingerprint === computeFingerprint(command, collectBuildInputs(state, snapshot, artifacts))
  );
}

/** Adds the files that appeared between two snapshots to `workloadOutputs`. */
export function recordWorkloadOutputs(state: ProjectState, before: TreeSnapshot, after: TreeSnapshot): void {
  const createdFiles = [...after.keys()].filter((file) => !before.has(file));
  state.workloadOutputs = [...new Set([...state.workloadOutputs, ...createdFiles])].filter((file) => after.has(file));
}
