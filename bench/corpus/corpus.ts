import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_DIRECTORY } from '../../scripts/lib/paths.js';
import { NEWEST_LLVM } from '../../scripts/lib/llvm.ts';

export const CORPUS_NAMES = ['sqlite', 'duktape', 'stb', 'json', 'rust'] as const;
export type CorpusName = (typeof CORPUS_NAMES)[number];

export const WORKLOADS = ['train', 'test'] as const;
export type Workload = (typeof WORKLOADS)[number];

/** The corpus directory for an older LLVM is a sibling of the default one, with `version` as a suffix. */
export function getCorpusDirectory(version = NEWEST_LLVM): string {
  const directory = process.env.HOTBENCH_CORPUS || join(CACHE_DIRECTORY, 'corpus');
  return version === NEWEST_LLVM ? directory : `${directory}${version}`;
}

/** One program's directory in the corpus. make-corpus documents its files. */
export class CorpusProgram {
  readonly name: CorpusName;
  readonly version: number;

  constructor(name: CorpusName, version = NEWEST_LLVM) {
    this.name = name;
    this.version = version;
  }

  get isBuilt(): boolean {
    return existsSync(this.profiledPath);
  }

  /** The path of the module annotated with the training profile. */
  get profiledPath(): string {
    return this.getPath('profiled.ll');
  }

  get linkFlags(): string[] {
    return readFileSync(this.getPath('link.txt'), 'utf8').trim().split(' ');
  }

  getPath(name: string): string {
    return join(getCorpusDirectory(this.version), this.name, name);
  }

  /** Reads the expected stdout of the program when run with `workload` as its only argument. */
  readExpectedOutput(workload: Workload): string {
    return readFileSync(this.getPath(`expected-${workload}.txt`), 'utf8');
  }
}

export function listCorpusPrograms(version = NEWEST_LLVM): CorpusProgram[] {
  return CORPUS_NAMES.map((name) => new CorpusProgram(name, version));
}
