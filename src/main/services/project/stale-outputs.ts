import fs from 'node:fs';
import path from 'node:path';
import { computeDigest } from '../../platform/content-cache.ts';
import { readLoadedDigest } from '../../platform/elf.ts';
import type { BuildRecords } from './records.ts';
import { listBinaries, type TreeSnapshot } from './source-tree.ts';

/** Older than any source. Ninja treats time 0 as a missing file. */
const STALE_TIME_SECONDS = 1;
const CARGO_OUTPUT = /^(.*)\/deps\/[^/.]*-([0-9a-f]{16})(\.rlib|\.so)?$/;

/**
 * Makes the build system rebuild the outputs that `records` lacks, as in a tree that was built without Hotbench.
 * Returns a function that reverts this for the outputs that were not rebuilt.
 */
export function markUnrecordedOutputsStale(snapshot: TreeSnapshot, records: BuildRecords): () => void {
  const unrecordedFiles = listUnrecordedOutputs(snapshot, records);
  // make tracks a libtool object by its .lo file, and a precompiled header is specific to its compiler.
  const libtoolObjects = unrecordedFiles.map((file) => file.replace(/(\/\.libs)?(\/[^/]*)\.o$/, '$2.lo'));
  const precompiledHeaders =
    unrecordedFiles.length > 0 ? [...snapshot.keys()].filter((file) => /\.[gp]ch$/.test(file)) : [];
  const reverts = Array.from(new Set([...unrecordedFiles, ...libtoolObjects, ...precompiledHeaders]), (file) => {
    const stats = snapshot.get(file);
    if (!stats) return null;
    return CARGO_OUTPUT.test(file) ? hideCargoFingerprint(file) : resetModificationTime(file, stats);
  });
  return () => reverts.reverse().forEach((revert) => revert?.());
}

function listUnrecordedOutputs(snapshot: TreeSnapshot, { units, links }: BuildRecords): string[] {
  const objects = Array.from(snapshot).flatMap(([file, stats]) =>
    stats.isFile() && /\.(o|os|rlib)$/.test(file) ? file : [],
  );
  const isRecordedLink = (file: string): boolean => readLoadedDigest(file) in links;
  return [
    ...objects.filter((file) => !(computeDigest(fs.readFileSync(file)) in units)),
    ...listBinaries(snapshot).filter((file) => !isRecordedLink(file)),
  ];
}

function resetModificationTime(file: string, { atimeMs, mtimeMs, uid }: fs.Stats): (() => void) | null {
  // Only the owner may set a file's times.
  if (![0, uid].includes(process.getuid?.() ?? 0)) return null;
  fs.utimesSync(file, atimeMs / 1000, STALE_TIME_SECONDS);
  return () => {
    const isUnchanged = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs === STALE_TIME_SECONDS * 1000;
    if (isUnchanged) fs.utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
  };
}

/** Cargo ignores the times of a registry crate, and rebuilds it only if its fingerprint is missing. */
function hideCargoFingerprint(file: string): (() => void) | null {
  const [, profileDirectory, unitHash] = CARGO_OUTPUT.exec(file) ?? [];
  const directory = path.join(profileDirectory, '.fingerprint');
  const name = fs.existsSync(directory) && fs.readdirSync(directory).find((entry) => entry.endsWith(unitHash));
  if (!name) return null;
  const [fingerprintPath, hiddenPath] = [path.join(directory, name), path.join(directory, `${name}.hidden`)];
  fs.rmSync(hiddenPath, { recursive: true, force: true });
  fs.renameSync(fingerprintPath, hiddenPath);
  return () =>
    fs.existsSync(fingerprintPath)
      ? fs.rmSync(hiddenPath, { recursive: true })
      : fs.renameSync(hiddenPath, fingerprintPath);
}
