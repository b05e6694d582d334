import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LLVM_TOOLS, type LlvmInstallation, type ToolchainReport } from '../../shared/toolchain.ts';
import { ignoreInputError, runTool } from '../platform/process.ts';

export const MIN_LLVM_MAJOR = 19;
export const MAX_LLVM_MAJOR = 22;

const EXECUTABLE_SUFFIX = process.platform === 'win32' ? '.exe' : '';

export interface DiscoveryOptions {
  /** An LLVM prefix or bin directory to search exclusively. Default: `HOTBENCH_LLVM`, else the standard locations. */
  llvmDirectory?: string;
  signal?: AbortSignal;
}

/** Returns the installations, newest first. Each is identified by its `opt` executable. */
export async function findLlvm(options: DiscoveryOptions): Promise<LlvmInstallation[]> {
  const configuredDirectory = options.llvmDirectory ?? process.env.HOTBENCH_LLVM;
  const directories = configuredDirectory
    ? [path.resolve(configuredDirectory), path.resolve(configuredDirectory, 'bin')]
    : listSearchDirectories();
  const optPathsByTarget = new Map<string, string>();
  for (const optPath of directories.flatMap((directory) => listEntries(directory, /^opt(-\d+)?(\.exe)?$/))) {
    const target = fs.existsSync(optPath) && fs.realpathSync(optPath);
    if (target && !optPathsByTarget.has(target)) optPathsByTarget.set(target, optPath);
  }
  const installations = await Promise.all(
    Array.from(optPathsByTarget, ([target, optPath]) => inspectInstallation(optPath, target, options.signal)),
  );
  return installations.filter((llvm) => llvm !== null).sort((a, b) => b.major - a.major);
}

export async function findRustc(signal?: AbortSignal): Promise<ToolchainReport['rustc']> {
  const match = /^release: (\S+)[^]*^LLVM version: (\d+)/m.exec(await queryTool('rustc', '-vV', signal));
  return match && { version: match[1], llvmMajor: Number(match[2]) };
}

export function formatInstallHint(major = MAX_LLVM_MAJOR): string {
  const command =
    process.platform === 'darwin'
      ? `brew install llvm@${major}`
      : `apt install clang-${major} llvm-${major} lld-${major} libclang-rt-${major}-dev`;
  return `Install LLVM ${major} with clang (${command}), or set its directory in HOTBENCH_LLVM or the settings.`;
}

function listSearchDirectories(): string[] {
  const prefixes = ['/usr/lib', '/usr/lib64', '/opt/homebrew/opt', '/usr/local/opt', '/home/linuxbrew/.linuxbrew/opt'];
  const rustupHome = process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup');
  const packagePrefixes = prefixes.flatMap((prefix) => listEntries(prefix, /^llvm[-@]?\d*$/));
  const rustTargets = listEntries(path.join(rustupHome, 'toolchains')).flatMap((root) =>
    listEntries(path.join(root, 'lib/rustlib')),
  );
  const pathDirectories = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory));
  return [...pathDirectories, ...[...packagePrefixes, ...rustTargets].map((prefix) => path.join(prefix, 'bin'))];
}

function listEntries(directory: string, pattern = /./): string[] {
  try {
    const names = fs.readdirSync(directory).filter((name) => pattern.test(name));
    return names.sort().map((name) => path.join(directory, name));
  } catch {
    return [];
  }
}

async function inspectInstallation(
  optPath: string,
  target: string,
  signal?: AbortSignal,
): Promise<LlvmInstallation | null> {
  const match = /LLVM version ((\d+)\S*)/.exec(await queryTool(optPath, '--version', signal));
  if (!match) return null;
  const major = Number(match[2]);
  const tools: LlvmInstallation['tools'] = {};
  for (const tool of LLVM_TOOLS) {
    // The `clang` next to an unversioned `opt` symlink may be any version, so search the directory of `target`.
    const candidatePaths = [
      path.join(path.dirname(optPath), `${tool}-${major}${EXECUTABLE_SUFFIX}`),
      path.join(path.dirname(target), path.basename(target).replace('opt', tool)),
    ];
    tools[tool] = candidatePaths.find((candidatePath) => fs.existsSync(candidatePath));
  }
  return { version: match[1], major, supported: major >= MIN_LLVM_MAJOR && major <= MAX_LLVM_MAJOR, tools };
}

/** Returns the stdout of running `file` with `flag`, or '' if it fails. */
export async function queryTool(file: string, flag: string, signal?: AbortSignal): Promise<string> {
  const result = await runTool(file, [flag], { cause: 'query failed', hint: '' }, { signal }).catch(ignoreInputError);
  return result?.stdout.toString() ?? '';
}
