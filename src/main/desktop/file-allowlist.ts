import { InputError } from '../core/errors.ts';

type Access = 'read' | 'write';

/** Allowlist of the paths that the renderer may pass: those from a dialog, a drop, the command line or the samples. */
export class FileAllowlist {
  readonly #allowedPaths = { read: new Set<string>(), write: new Set<string>() };
  #pendingFiles: string[] = [];

  allow(access: Access, files: string[]): string[] {
    for (const file of files) this.#allowedPaths[access].add(file);
    return files;
  }

  assertAllowed(access: Access, files: readonly string[]): void {
    const file = files.find((candidate) => !this.#allowedPaths[access].has(candidate));
    if (file === undefined) return;
    throw new InputError({
      file,
      cause: `the file is not authorized for ${access} access`,
      hint: 'Select it in a file dialog.',
    });
  }

  /** Queues `files` from an OS open request until the renderer fetches them. */
  enqueue(files: string[]): void {
    this.#pendingFiles = this.#pendingFiles.concat(this.allow('read', files));
  }

  takePendingFiles(): string[] {
    return this.#pendingFiles.splice(0);
  }
}
