import path from 'node:path';
import { groupBy } from '../group-by.ts';
import { getBaseName } from '../samples/profile.ts';
import { isMangled, normalizeSymbol, type LineProfile, type SourceFunction } from './line-profile.ts';

/** A function as a module's debug information names it. */
export interface FunctionIdentity {
  /** Unqualified. */
  name: string;
  /** Null for an inlined function if the module has only line tables. */
  symbol: string | null;
}

/** Finds the records of a function in a profile from another build, possibly in another directory. */
export class LineProfileIndex {
  readonly #recordsByName: Map<string, SourceFunction[]>;
  readonly #recordsBySymbol: Map<string | null, SourceFunction[]>;
  readonly #filesByBaseName: Map<string, string[]>;
  readonly #resolvedFiles = new Map<string, string | null>();

  constructor({ functions }: LineProfile) {
    this.#recordsByName = groupBy(functions, ({ name, file }) => `${name}\0${file}`);
    this.#recordsBySymbol = groupBy(functions, ({ symbol }) => symbol);
    this.#filesByBaseName = groupBy(new Set(functions.map(({ file }) => file)), getBaseName);
  }

  /** Returns the only path in the profile that shares the most trailing components with `file`, else null. */
  resolveFile(file: string): string | null {
    if (!this.#resolvedFiles.has(file)) {
      const candidates = (this.#filesByBaseName.get(getBaseName(file)) ?? [])
        .map((candidate) => ({ candidate, score: countCommonComponents(candidate, normalizePath(file)) }))
        .sort((a, b) => b.score - a.score);
      const isUnique = candidates.length > 0 && candidates[0].score !== candidates.at(1)?.score;
      this.#resolvedFiles.set(file, isUnique ? candidates[0].candidate : null);
    }
    return this.#resolvedFiles.get(file) ?? null;
  }

  /** Returns the records that may describe the code of `identity` in `file`. */
  findRecords(identity: FunctionIdentity, file: string): SourceFunction[] {
    const profileFile = this.resolveFile(file);
    const symbol = identity.symbol !== null && isMangled(identity.symbol) ? normalizeSymbol(identity.symbol) : null;
    const names = new Set([removeTemplateArguments(identity.name), '']);
    const recordsByName = [...names].flatMap((name) => this.#recordsByName.get(`${name}\0${profileFile}`) ?? []);
    return [
      ...((symbol && this.#recordsBySymbol.get(symbol)) || []).filter((record) => record.file === profileFile),
      ...recordsByName.filter((record) => record.symbol === null || identity.symbol === null),
    ];
  }
}

/** Whether `record`, which `findRecords` returned, cannot also describe an overload or instantiation of `identity`. */
export function isExactRecord(record: SourceFunction, { symbol }: FunctionIdentity): boolean {
  // Full debug information, which has start lines, also has every mangled name. A function without one is in C.
  if (symbol === null) return record.symbol === null && record.startLine > 0;
  return record.name !== '' && (record.symbol !== null || !isMangled(symbol));
}

export function removeTemplateArguments(name: string): string {
  return name.startsWith('operator') ? name : name.replace(/(?<=.)<.*/, '');
}

export function normalizePath(file: string): string {
  return path.posix.normalize(file.replaceAll('\\', '/'));
}

function countCommonComponents(a: string, b: string): number {
  const [componentsA, componentsB] = [a, b].map((file) => file.split('/').reverse());
  const index = componentsA.findIndex((component, i) => component !== componentsB[i]);
  return index < 0 ? componentsA.length : index;
}
