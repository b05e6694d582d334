import { existsSync } from 'node:fs';
import { getCorpusDirectory, listCorpusPrograms, type CorpusName } from '../../bench/corpus/corpus.ts';
import { isOnPath, captureOutput, runOrExit, logMessage } from '../lib/commands.js';
import { ensureSystem } from './system.ts';

/** For each program, the Debian package with its source and a file that indicates that the package is installed. */
const SOURCES: Partial<Record<CorpusName, [name: string, file: string]>> = {
  duktape: ['duktape-dev', '/usr/share/duktape/duktape.c'],
  stb: ['libstb-dev', '/usr/include/stb/stb_image.h'],
  json: ['nlohmann-json3-dev', '/usr/include/nlohmann/json.hpp'],
};

/** LLVM `version` reads only IR produced by the same or an older version. */
function canReadRustIr(version: number): boolean {
  return Number(/^LLVM version: (\d+)/m.exec(captureOutput(['rustc', '-vV']))?.[1]) <= version;
}

/** Builds the missing programs. Skips the Rust program if no rustc compatible with LLVM `version` is installed. */
export function ensureCorpus(version: number): void {
  const names = listCorpusPrograms(version)
    .filter(({ name, isBuilt }) => !isBuilt && (name !== 'rust' || canReadRustIr(version)))
    .map(({ name }) => name);
  if (names.length === 0) return;
  if (!isOnPath('apt-get')) return logMessage('apt-get not found: skipping the corpus and the tests that require it.');

  const sources = names.map((name) => SOURCES[name]).filter((source) => source !== undefined);
  ensureSystem(sources.map(([name, file]) => ({ name, isSatisfied: () => existsSync(file), apt: [name] })));
  const directory = getCorpusDirectory(version);
  logMessage(
    `Building ${names.join(', ')} with LLVM ${version} into ${directory}. This one-time build takes a few minutes.`,
  );
  runOrExit(['env', `LLVM_VERSION=${version}`, 'bench/corpus/make-corpus', directory, ...names]);
}
