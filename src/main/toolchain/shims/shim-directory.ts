import fs from 'node:fs';
import path from 'node:path';
import { join, quote, split } from 'shlex';
import { GCC_TUNING_OPTIONS } from '../command-line/gcc-options.ts';
import { SHIM_CLIENT_SCRIPT } from './shim-server.ts';

export const RUSTC_SHIM_NAME = 'rustc-wrapper';

const GENERIC_COMPILER_NAMES = ['cc', 'c++', 'gcc', 'g++', 'clang', 'clang++'];
const HOST_MACHINE = { x64: 'x86_64', arm64: 'aarch64' }[process.arch as string] ?? process.arch;
const HOST_COMPILER_NAME = new RegExp(`^(${HOST_MACHINE}-[\\w-]+-)?(cc|c\\+\\+|gcc|g\\+\\+|clang(\\+\\+)?)(-\\d+)?$`);

/** GCC accepts these constructs with a warning, and clang rejects them by default. */
const GCC_COMPATIBILITY_FLAGS = [
  '-Wno-error=implicit-function-declaration',
  '-Wno-error=implicit-int',
  '-Wno-error=int-conversion',
  '-Wno-error=incompatible-pointer-types',
  '-Wno-error=return-mismatch',
  '-Wno-error=c++11-narrowing',
];

/**
 * Loaded into every process of the build. It redirects a compiler that is started by its absolute path, as in a
 * configured CMake directory, to the shim of the same name.
 */
export const REDIRECT_LIBRARY_SOURCE = `
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void redirect_to_shim(int argc, char **argv) {
  const char *directory = getenv("HOTBENCH_SHIM_DIRECTORY");
  if (!directory || !getenv("HOTBENCH_SHIM_SERVER") || argc < 1 || !argv) return;
  const char *slash = strrchr(argv[0], '/');
  char shim[4096];
  snprintf(shim, sizeof shim, "%s/%s", directory, slash ? slash + 1 : argv[0]);
  execv(shim, argv);
}
`;

/** The words that replace the compiler `name` in a command. */
export function getDriverWords(clang: string, name: string): string[] {
  return [clang, ...(name.includes('++') ? ['--driver-mode=g++'] : []), ...GCC_COMPATIBILITY_FLAGS];
}

/** Configure scripts store the path of a shim, so outside a recorded build each shim runs `clang` directly. */
export function writeShims(shimDirectory: string, clang: string): void {
  fs.mkdirSync(shimDirectory, { recursive: true });
  const writeShim = (name: string, fallback: string): void => {
    const [file, text] = [path.join(shimDirectory, name), `#!/bin/sh${SHIM_CLIENT_SCRIPT}\n${fallback}\n`];
    if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== text) fs.writeFileSync(file, text, { mode: 0o755 });
  };
  const dropGccOptions = `for word; do shift; case $word in ${GCC_TUNING_OPTIONS.join('|')}) ;; *) set -- "$@" "$word" ;; esac; done`;
  for (const name of listCompilerNames()) {
    writeShim(name, `${dropGccOptions}\nexec ${join(getDriverWords(clang, name))} "$@"`);
  }
  writeShim(RUSTC_SHIM_NAME, 'exec "$@"');
}

export function createShimEnvironment(
  shimDirectory: string,
  serverDirectory: string,
  redirectLibrary: string,
): Record<string, string> {
  // Build systems split CC at spaces without unquoting it.
  const getShimPath = (name: string): string =>
    quote(shimDirectory) === shimDirectory ? path.join(shimDirectory, name) : name;
  const replaceCompiler = (value: string | undefined, name: string): string => {
    const words = split(value ?? '');
    const firstFlagIndex = words.findIndex((word) => word.startsWith('-'));
    return join([getShimPath(name), ...(firstFlagIndex < 0 ? [] : words.slice(firstFlagIndex))]);
  };
  return {
    PATH: [shimDirectory, process.env.PATH].join(path.delimiter),
    CC: replaceCompiler(process.env.CC, 'cc'),
    CXX: replaceCompiler(process.env.CXX, 'c++'),
    RUSTC_WRAPPER: path.join(shimDirectory, RUSTC_SHIM_NAME),
    // A cache hit or a remote compile would bypass the shims.
    CCACHE_DISABLE: '1',
    DISTCC_HOSTS: 'localhost',
    LD_PRELOAD: [redirectLibrary, process.env.LD_PRELOAD].filter(Boolean).join(':'),
    HOTBENCH_SHIM_DIRECTORY: shimDirectory,
    HOTBENCH_SHIM_SERVER: serverDirectory,
  };
}

/** True if the compiler `name` is GCC in the user's environment. */
export function isGcc(name: string): boolean {
  const command = { cc: process.env.CC, 'c++': process.env.CXX }[name] ?? name;
  if (/clang|gcc|g\+\+/.test(command)) return !command.includes('clang');
  const file = listPathDirectories()
    .map((directory) => path.join(directory, name))
    .find((candidate) => fs.existsSync(candidate));
  return file !== undefined && !fs.realpathSync(file).includes('clang');
}

/** False for a cross compiler and for another vendor's compiler, which clang cannot replace. */
export function isReplaceableCompiler(command: string): boolean {
  return split(command).some((word) => HOST_COMPILER_NAME.test(path.basename(word)));
}

function listCompilerNames(): Set<string> {
  const installedNames = listPathDirectories().flatMap((directory) => fs.readdirSync(directory));
  return new Set([...GENERIC_COMPILER_NAMES, ...installedNames.filter((name) => HOST_COMPILER_NAME.test(name))]);
}

function listPathDirectories(): string[] {
  return (process.env.PATH ?? '').split(path.delimiter).filter((directory) => fs.existsSync(`${directory}/.`));
}
