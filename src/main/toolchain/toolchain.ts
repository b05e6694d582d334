import fs from 'node:fs';
import path from 'node:path';
import type { LlvmInstallation, LlvmTool } from '../../shared/toolchain.ts';
import { InputError } from '../core/errors.ts';
import { findLlvm, formatInstallHint, MAX_LLVM_MAJOR, MIN_LLVM_MAJOR, type DiscoveryOptions } from './discovery.ts';
import { runTool, type ToolFailure, type ProcessOptions, type ToolResult } from '../platform/process.ts';
import { withTempDirectory } from '../platform/temp-directory.ts';

export interface ToolOptions extends DiscoveryOptions {
  /** Base directory for relative paths in build and link flags. Default: the current directory. */
  buildDirectory?: string;
  /** The user-supplied flags. A module's stored flag that can execute code applies only if it is among them. */
  trustedFlags?: readonly string[] | 'all';
  /** True if LLVM has accepted the same IR before. Verification takes a fifth of the time to apply a profile. */
  isInputVerified?: boolean;
  /** Receives a `message` about input that was skipped. */
  warn?(message: string): void;
  /** Receives a short status `message` and, if known, the completed `fraction`. */
  progress?(message: string, fraction?: number): void;
}

export interface ToolCall extends ProcessOptions {
  /** Minimum LLVM version; the oldest installation that satisfies it is used. Default: the newest installation. */
  major?: number;
  failure: ToolFailure;
}

/** The LLVM installations and a temporary directory, for the duration of one task. */
export class Toolchain {
  readonly options: ToolOptions;
  readonly #installations: readonly LlvmInstallation[];
  readonly #tempDirectory: string;
  #tempPathCount = 0;

  constructor(installations: readonly LlvmInstallation[], tempDirectory: string, options: ToolOptions) {
    this.#installations = installations;
    this.#tempDirectory = tempDirectory;
    this.options = options;
  }

  /** Returns the supported major versions that include `tool`, newest first. */
  getMajorVersions(tool: LlvmTool): number[] {
    return [...new Set(this.#getInstallationsWith(tool).map((llvm) => llvm.major))];
  }

  /** Prefers the oldest version >= `major`: a newer LLVM would write IR that the user's compiler cannot read. */
  findTool(tool: LlvmTool, major?: number): string {
    const candidates = this.#getInstallationsWith(tool).filter((llvm) => llvm.major >= (major ?? 0));
    const installation =
      major === undefined ? candidates.at(0) : candidates.find((llvm) => llvm.major === candidates.at(-1)?.major);
    if (installation?.tools[tool]) return installation.tools[tool];
    const minMajor = major ?? MIN_LLVM_MAJOR;
    const requiredVersions = minMajor < MAX_LLVM_MAJOR ? `${minMajor} to ${MAX_LLVM_MAJOR}` : minMajor;
    const installedVersions = this.#installations.filter((llvm) => llvm.tools[tool]).map((llvm) => llvm.version);
    throw new InputError({
      cause: `this operation requires ${tool} from LLVM ${requiredVersions}, but found ${installedVersions.join(', ') || 'none'}`,
      hint: formatInstallHint(major),
    });
  }

  async run(tool: LlvmTool, args: readonly string[], call: ToolCall): Promise<ToolResult> {
    return runTool(this.findTool(tool, call.major), args, call.failure, { ...call, signal: this.options.signal });
  }

  /** Returns a unique path in the temporary directory, without creating a file. */
  createTempPath(name: string): string {
    return path.join(this.#tempDirectory, `${this.#tempPathCount++}-${name}`);
  }

  writeTempFile(name: string, content: Uint8Array): string {
    const tempFile = this.createTempPath(name);
    fs.writeFileSync(tempFile, content);
    return tempFile;
  }

  createTempDirectory(name: string): string {
    const directory = this.createTempPath(name);
    fs.mkdirSync(directory);
    return directory;
  }

  #getInstallationsWith(tool: LlvmTool): LlvmInstallation[] {
    return this.#installations.filter((llvm) => llvm.supported && llvm.tools[tool]);
  }
}

export async function withToolchain<T>(options: ToolOptions, task: (toolchain: Toolchain) => Promise<T>): Promise<T> {
  const installations = await findLlvm(options);
  return withTempDirectory((directory) => task(new Toolchain(installations, directory, options)));
}
