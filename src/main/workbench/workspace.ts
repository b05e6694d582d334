import fs from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { openModule } from '../formats/registry.ts';
import type { Func } from '../core/ir/function.ts';
import type { Module } from '../core/ir/module.ts';
import { selectChangesThroughStep } from '../store/changes.ts';
import { selectFiles } from '../store/files.ts';
import { selectModuleOfStep, type StoredModule } from '../store/modules.ts';
import { Store } from '../store/store.ts';
import { toFileError } from '../platform/files.ts';
import { loadWithCounts } from '../services/ranking.ts';
import { withStoredProfile } from './profiles/apply-profile.ts';

const MAX_CACHED_MODULES = 2;
const MAX_CACHED_RESULTS = 32;

/** An open workspace: the first argument of every use case. */
export class Workspace {
  readonly store: Store;
  readonly #moduleCache = new LRUCache<number, Module>({
    max: MAX_CACHED_MODULES,
    dispose: () => this.#resultCache.clear(),
  });
  readonly #resultCache = new LRUCache<string, object>({ max: MAX_CACHED_RESULTS });

  /** Creates `file` and its parent directory if they do not exist. */
  constructor(file: string) {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
    } catch (error) {
      throw toFileError(error, file);
    }
    this.store = new Store(file);
  }

  /** Returns the module after `step`. The result is cached, so fork it before editing. */
  getRevision(step: number): Module {
    return this.getRevisionWithProfile(step, selectModuleOfStep(this.store, step).profileId);
  }

  /** Like `getRevision`, with the counts of `profileId` instead of the active profile. */
  getRevisionWithProfile(step: number, profileId: number | null): Module {
    const importedModule = this.getImportedModule(step);
    return this.memoize([step, profileId], () => {
      const storedRevision = this.memoize(['stored revision', step], () =>
        importedModule.fork(selectChangesThroughStep(this.store, step)),
      );
      return withStoredProfile(this.store, storedRevision, step, profileId);
    });
  }

  /** Returns the module of `step` as imported, regardless of the active profile. */
  getImportedModule(step: number): Module {
    return this.#openModule(selectModuleOfStep(this.store, step));
  }

  /** Returns function `name` with counts, or null if it is absent. The result is cached and must not be mutated. */
  getFunctionWithCounts(step: number, name: string): Func | null {
    const module = this.getRevision(step);
    if (!module.listFunctions().some((info) => info.name === name)) return null;
    return this.getOrCompute(step, ['function', name], () => loadWithCounts(module, name));
  }

  /** Caches `func`, which has the counts of the active profile, for `getFunctionWithCounts`. */
  cacheFunction(step: number, func: Func): void {
    this.getOrCompute(step, ['function', func.name], () => func);
  }

  /** Memoizes a result that depends only on `step`, the active profile and `key`. Steps are immutable. */
  getOrCompute<T extends object>(step: number, key: readonly unknown[], compute: () => T): T {
    return this.memoize([step, selectModuleOfStep(this.store, step).profileId, key], compute);
  }

  /** Caches a newly imported `module`, so that it is not read back from the store. */
  cacheModule(id: number, module: Module): void {
    this.#moduleCache.set(id, module);
  }

  close(): void {
    this.store.close();
  }

  /** Memoizes a result that depends only on `key`. */
  memoize<T extends object>(key: readonly unknown[], compute: () => T): T {
    const cacheKey = JSON.stringify(key);
    const result = (this.#resultCache.get(cacheKey) as T | undefined) ?? compute();
    this.#resultCache.set(cacheKey, result);
    return result;
  }

  #openModule({ id, snapshot }: StoredModule): Module {
    let module = this.#moduleCache.get(id);
    if (!module) {
      const [file, ...sidecarFiles] = selectFiles(this.store, id);
      module = openModule(file, { sidecarFiles, snapshot: snapshot ?? undefined });
      this.cacheModule(id, module);
    }
    return module;
  }
}
