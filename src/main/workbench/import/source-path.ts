import path from 'node:path';
import { selectBuild, type BuildSource } from '../../store/builds.ts';
import { selectFileNames } from '../../store/files.ts';
import type { Store } from '../../store/store.ts';

/** Returns the path of the file that `module` was imported or compiled from. */
export function getSourcePath(store: Store, module: number): string {
  return resolveSourcePath(selectFileNames(store, module)[0], selectBuild(store, module)?.source);
}

export function resolveSourcePath(fileName: string, source?: BuildSource | null): string {
  return source ? path.resolve(source.directory, source.path) : path.resolve(fileName);
}
