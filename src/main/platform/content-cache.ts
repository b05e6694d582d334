import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export function computeDigest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 32);
}

/** A directory of immutable entries, named by a digest of their content or of the inputs that produced them. */
export class ContentCache {
  readonly #directory: string;
  readonly #usedNames = new Set<string>();
  readonly #pendingEntries = new Map<string, Promise<string>>();

  constructor(directory: string) {
    this.#directory = directory;
    fs.mkdirSync(directory, { recursive: true });
  }

  /** `name` may be a path inside a directory entry. Also protects the entry from `removeUnusedEntries`. */
  getPath(name: string): string {
    this.#usedNames.add(name.split(path.sep)[0]);
    return path.join(this.#directory, name);
  }

  has(name: string): boolean {
    return fs.existsSync(path.join(this.#directory, name));
  }

  /** Stores `bytes` and returns the entry's name. */
  put(bytes: Uint8Array, extension: string): string {
    const name = `${computeDigest(bytes)}.${extension}`;
    const file = this.getPath(name);
    if (fs.existsSync(file)) return name;
    fs.writeFileSync(`${file}.tmp`, bytes);
    fs.renameSync(`${file}.tmp`, file);
    return name;
  }

  /** Returns the entry for `key`. On a cache miss, `create` writes the file or directory to a temporary path. */
  getOrCreate(key: unknown, extension: string, create: (outputPath: string) => Promise<unknown>): Promise<string> {
    const name = `${computeDigest(JSON.stringify(key))}.${extension}`;
    const entry =
      this.#pendingEntries.get(name) ??
      this.#createEntry(name, create).catch((error: unknown) => {
        // A cancelled command says nothing of the next attempt.
        this.#pendingEntries.delete(name);
        throw error;
      });
    this.#pendingEntries.set(name, entry);
    return entry;
  }

  removeUnusedEntries(): void {
    for (const name of fs.readdirSync(this.#directory)) {
      if (!this.#usedNames.has(name)) fs.rmSync(path.join(this.#directory, name), { recursive: true, force: true });
    }
  }

  async #createEntry(name: string, create: (outputPath: string) => Promise<unknown>): Promise<string> {
    const entryPath = this.getPath(name);
    if (fs.existsSync(entryPath)) return name;
    const tempPath = path.join(this.#directory, `tmp-${name}`);
    fs.rmSync(tempPath, { recursive: true, force: true });
    await create(tempPath);
    fs.renameSync(tempPath, entryPath);
    return name;
  }
}
