import fs from 'node:fs';
import path from 'node:path';
import { join } from 'shlex';
import { InputError } from '../../core/errors.ts';
import { readLoadedDigest } from '../../platform/elf.ts';
import { registerCleanupScript, type CleanupScript } from '../../platform/shell-command.ts';
import type { Artifact, ArtifactCopy } from './artifacts.ts';
import type { Project } from './project.ts';

const TEMP_SUFFIX = '.hotbench-tmp';

/**
 * Replaces artifacts in the tree, as a transaction. Unless `commit` is called, a separate process restores the original
 * files, even if this one is killed.
 */
export class ArtifactInstaller {
  readonly #project: Project;
  readonly #originalStats = new Map<string, fs.Stats>();
  readonly #resultDigests = new Map<string, string>();
  readonly #rollback: CleanupScript;

  constructor(project: Project, artifacts: readonly Artifact[]) {
    this.#project = project;
    const backupDirectory = path.join(project.stateDirectory, 'backup');
    fs.rmSync(backupDirectory, { recursive: true, force: true });
    fs.mkdirSync(backupDirectory);
    const files = artifacts.flatMap(({ copies }) => copies.map(({ file }) => file));
    const commands = files.flatMap((file, index) => {
      const backupPath = path.join(backupDirectory, String(index));
      this.#originalStats.set(file, fs.statSync(file));
      this.#copyWithOriginalStats(file, backupPath, file);
      return [join(['mv', '-f', backupPath, file]), join(['rm', '-f', file + TEMP_SUFFIX])];
    });
    const scriptPath = path.join(backupDirectory, 'restore.sh');
    fs.writeFileSync(scriptPath, commands.join('\n'));
    this.#rollback = registerCleanupScript('. "$1"', [scriptPath]);
  }

  /** Copies the cache entry `binary` to every file of `artifact`, stripped as the build stripped that file. */
  async install(artifact: Artifact, binary: string): Promise<void> {
    for (const copy of artifact.copies) this.#replaceFile(copy.file, await this.#strip(binary, copy));
  }

  installUnstripped(artifact: Artifact, binary: string): void {
    for (const { file } of artifact.copies) this.#replaceFile(file, binary);
  }

  /** Also records that `binary` replaces the link output of `artifact`, so that the next build recognizes it. */
  async installResult(artifact: Artifact, binary: string): Promise<void> {
    await this.install(artifact, binary);
    const digest = readLoadedDigest(this.#project.cache.getPath(binary));
    this.#project.state.links[digest] = artifact.link;
    for (const { file } of artifact.copies) this.#resultDigests.set(file, digest);
  }

  assertResultsInstalled(): void {
    for (const [file, digest] of this.#resultDigests) {
      if (fs.existsSync(file) && readLoadedDigest(file) === digest) continue;
      const hint = 'Use a check command that tests the program without building it.';
      throw new InputError({ file, cause: 'the check command replaced or removed the optimized binary', hint });
    }
  }

  commit(): Promise<void> {
    return this.#rollback.cancel();
  }

  /** Does nothing after `commit`. */
  rollBack(): Promise<void> {
    return this.#rollback.run();
  }

  #replaceFile(file: string, binary: string): void {
    this.#copyWithOriginalStats(this.#project.cache.getPath(binary), file + TEMP_SUFFIX, file);
    fs.renameSync(file + TEMP_SUFFIX, file);
  }

  async #strip(binary: string, { stripFlag, file }: ArtifactCopy): Promise<string> {
    const project = this.#project;
    if (stripFlag === null) return binary;
    return project.cache.getOrCreate([binary, stripFlag], 'elf', (outputPath) =>
      project.runTool('llvm-objcopy', [stripFlag, project.cache.getPath(binary), outputPath], `strip ${file}`),
    );
  }

  /** The modification time is kept, so that the build system relinks neither `file` nor its dependents. */
  #copyWithOriginalStats(source: string, destination: string, file: string): void {
    const { mode, atimeMs, mtimeMs } = this.#originalStats.get(file) as fs.Stats;
    fs.copyFileSync(source, destination, fs.constants.COPYFILE_FICLONE);
    fs.chmodSync(destination, mode);
    fs.utimesSync(destination, atimeMs / 1000, mtimeMs / 1000);
  }
}
