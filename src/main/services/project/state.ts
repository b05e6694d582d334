import fs from 'node:fs';
import path from 'node:path';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { ContentCache } from '../../platform/content-cache.ts';
import { writeOutput } from '../../platform/files.ts';
import { listCacheEntries, type BuildRecords } from './records.ts';

/** Increment when the schema of `ProjectState` changes. */
const STATE_VERSION = 1;
const STATE_FILE_NAME = 'state.json';

/** An index of the cache. It contains no user data, so a state of another version is discarded, not migrated. */
export interface ProjectState extends BuildRecords {
  version: string;
  /** Digest of the build command, its environment and its inputs after its last successful run. */
  fingerprint: string | null;
  /** Files in the tree that the training, check or benchmark command created. */
  workloadOutputs: string[];
  /** The profile that was last used, by the instrumented binary that recorded it. Both are cache entries. */
  profiles: Record<string, string>;
}

export function loadState(stateDirectory: string, cache: ContentCache, llvmVersion: string): ProjectState {
  const version = `${STATE_VERSION} ${packageJson.version} ${llvmVersion} ${stateDirectory}`;
  const state = readStateFile(path.join(stateDirectory, STATE_FILE_NAME));
  if (state?.version === version && listStateEntries(state).every((name) => cache.has(name))) return state;
  const records = { units: {}, links: {}, inputPaths: {}, areInputsKnown: true, notes: [] };
  return { ...records, version, fingerprint: null, workloadOutputs: [], profiles: {} };
}

export function saveState(stateDirectory: string, state: ProjectState): void {
  writeOutput(path.join(stateDirectory, STATE_FILE_NAME), JSON.stringify(state));
}

/** The cache entries that `state` references. */
export function listStateEntries({ units, links, profiles }: ProjectState): string[] {
  return [
    ...Object.values(units).flatMap((unit) => unit?.bitcode ?? []),
    ...Object.values(links).flatMap(listCacheEntries),
    ...Object.values(profiles),
  ];
}

function readStateFile(file: string): ProjectState | null {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
}
