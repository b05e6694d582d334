import fs from 'node:fs';
import path from 'node:path';
import type { ProfiledBinary } from '../../../shared/time.ts';
import { withTempDirectory } from '../../platform/temp-directory.ts';
import { findBinary, readBinary } from '../samples/binaries.ts';
import type { TimeProfile } from '../samples/time-profile.ts';
import type { AnnotateRequest } from './annotate.ts';

export interface BinarySources {
  binaries: readonly ProfiledBinary[];
  /** Returns a saved copy, which is preferred because the original may have been rebuilt or deleted. */
  readCopy(buildId: string): Uint8Array | null | undefined;
}

export function toBinarySources({ binaries, binaryCopies }: TimeProfile): BinarySources {
  return { binaries, readCopy: (buildId) => binaryCopies.get(buildId) };
}

/** The binaries that `task` locates exist only while it runs. */
export function withProfiledBinaries<T>(
  { binaries, readCopy }: BinarySources,
  task: (locateBinary: AnnotateRequest['locateBinary']) => Promise<T>,
): Promise<T> {
  return withTempDirectory((directory) =>
    task((library) => {
      const bytes = library.buildId !== null && readCopy(library.buildId);
      const file = bytes
        ? path.join(fs.mkdtempSync(path.join(directory, 'binary-')), 'copy')
        : binaries.find((binary) => binary.path === library.path && binary.buildId === library.buildId)?.locatedPath;
      if (bytes && file) fs.writeFileSync(file, bytes);
      return findBinary(library, file ? readBinary(file) : null);
    }),
  );
}
