import fs from 'node:fs';
import { createLayoutInputs } from '../../toolchain/layouts.ts';
import type { Layout } from '../benchmark/checked-runner.ts';
import type { Artifact } from './artifacts.ts';
import type { ArtifactInstaller } from './installer.ts';
import type { Project } from './project.ts';
import { relinkArtifact, type RelinkRequest } from './relink.ts';

/** The first lld with `--randomize-section-padding`. */
const MIN_PADDING_LLD_MAJOR = 20;

/** A background process of the command would keep its output pipe open and affect the next run. */
const RUN_AND_TERMINATE_GROUP_SCRIPT = `sh -c "$1"; status=$?; trap '' TERM; kill -TERM -$$ 2>/dev/null; exit $status`;

export interface LinkedBinary {
  binary: string;
  /** Links it again from native objects. */
  nativeRequest: RelinkRequest;
  /** Returns the cache entry of the same code at other addresses. `index` is positive. */
  linkLayout(index: number): Promise<string>;
}

export type VariantBinaries = Map<Artifact, LinkedBinary>;

export function createLinkedBinary(
  project: Project,
  artifact: Artifact,
  binary: string,
  nativeRequest: RelinkRequest,
): LinkedBinary {
  const linkLayout = (index: number): Promise<string> => {
    const { toolchain, llvm, cache } = project;
    const { paddingFile, linkFlags } = createLayoutInputs(toolchain, index, llvm.major >= MIN_PADDING_LLD_MAJOR);
    return relinkArtifact(project, artifact, {
      ...nativeRequest,
      leadingObjects: [cache.put(fs.readFileSync(paddingFile), 's'), ...(nativeRequest.leadingObjects ?? [])],
      flags: [...(nativeRequest.flags ?? []), ...linkFlags, '-Wl,--strip-debug'],
    });
  };
  return { binary, nativeRequest, linkLayout };
}

/** Returns a run of `command` with layout `index` of `binaries` in the tree. Layout 0 is the binaries themselves. */
export async function createLayout(
  { project, installer }: { project: Project; installer: ArtifactInstaller },
  binaries: VariantBinaries,
  index: number,
  command: string,
): Promise<Layout> {
  const entries = await Promise.all(
    Array.from(binaries.values(), ({ binary, linkLayout }) => (index === 0 ? binary : linkLayout(index))),
  );
  const prepare = async (): Promise<void> => {
    for (const [position, artifact] of [...binaries.keys()].entries())
      await installer.install(artifact, entries[position]);
  };
  const args = ['-c', RUN_AND_TERMINATE_GROUP_SCRIPT, 'sh', command];
  return { prepare, command: { file: 'sh', args, directory: project.directory } };
}
