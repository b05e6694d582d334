import fs from 'node:fs';
import path from 'node:path';
import { computeDigest } from '../../platform/content-cache.ts';
import { isElfFile } from '../../platform/elf.ts';

const SKIPPED_DIRECTORIES = new Set(['.hotbench', '.git', '.hg', '.svn']);
/** Workspaces and their journals change while a build runs. */
const SKIPPED_FILE = /\.hotbench(-wal|-shm|-journal)?$/;
/** Set by the shell or terminal, and different between two runs of one command. */
const VOLATILE_VARIABLE = /^(_|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|(TERM|SSH|TMUX|XDG_SESSION|DBUS).*)$/;

/** Maps each file's path to its status when the snapshot was taken. */
export type TreeSnapshot = Map<string, fs.Stats>;

/** Does not follow symbolic links to directories, nor enter unreadable directories. */
export function takeSnapshot(root: string): TreeSnapshot {
  const snapshot: TreeSnapshot = new Map();
  const directories = [root];
  for (const directory of directories) {
    for (const entry of isReadable(directory) ? fs.readdirSync(directory, { withFileTypes: true }) : []) {
      const file = path.join(directory, entry.name);
      if (entry.isDirectory()) {
        if (!SKIPPED_DIRECTORIES.has(entry.name)) directories.push(file);
      } else if (!SKIPPED_FILE.test(entry.name)) {
        const stats = fs.lstatSync(file, { throwIfNoEntry: false });
        if (stats) snapshot.set(file, stats);
      }
    }
  }
  return snapshot;
}

/** The executables and shared libraries in `snapshot`. */
export function listBinaries(snapshot: TreeSnapshot): string[] {
  return Array.from(snapshot).flatMap(([file, stats]) => {
    const isCandidate = stats.isFile() && (stats.mode & 0o100 || /\.so(\.[\d.]+)?$/.test(file));
    return isCandidate && isReadable(file) && isElfFile(file) ? file : [];
  });
}

/** Changes if `command`, the environment, or the size or modification time of one of `files` does. */
export function computeFingerprint(command: string, files: ReadonlyMap<string, fs.Stats | undefined>): string {
  const variables = Object.entries(process.env).filter(([name]) => !VOLATILE_VARIABLE.test(name));
  const fileStates = Array.from(files, ([file, stats]) => `${file} ${stats?.size} ${stats?.mtimeMs}`);
  return computeDigest(JSON.stringify([command, variables.sort(), fileStates.sort()]));
}

function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
