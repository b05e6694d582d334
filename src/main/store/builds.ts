import { decodeBuildSource, encodeBuildSource } from './serializers/build-source.ts';
import type { Store } from './store.ts';

/** The source file or compilation database that a module was compiled from. */
export interface BuildSource {
  path: string;
  directory: string;
  compilerFlags: string[];
  /** For a compilation database: the program that was chosen. */
  target?: string;
}

/** The provenance of an LLVM module. `digest` hashes the code and is independent of the profile. */
export interface Build {
  digest: string;
  source: BuildSource | null;
}

export function insertBuild(store: Store, module: number, { digest, source }: Build): void {
  store.run('INSERT INTO builds VALUES (?, ?, ?)', module, digest, encodeBuildSource(source));
}

export function selectBuild(store: Store, module: number): Build | undefined {
  const row = store.get<{ digest: string; source: string }>('SELECT * FROM builds WHERE module = ?', module);
  return row && { digest: row.digest, source: decodeBuildSource(row.source) };
}

/** Returns the IDs of the modules with `digest`, newest first. */
export function selectModulesByDigest(store: Store, digest: string): number[] {
  return store.selectColumn('SELECT module FROM builds WHERE digest = ? ORDER BY module DESC', digest);
}
