import path from 'node:path';
import { LINUX_RUNTIME_SOURCE, PORTABLE_RUNTIME_SOURCE, WRAPPED_FUNCTIONS } from './profile-runtime-source.ts';
import type { Toolchain } from './toolchain.ts';

const IS_LINUX = process.platform === 'linux';

/** Flags for a link that includes the object of `compileProfileRuntime`. */
export const PROFILE_RUNTIME_LINK_FLAGS: readonly string[] = [
  '-fprofile-generate',
  ...(IS_LINUX ? ['-pthread', `-Wl,${WRAPPED_FUNCTIONS.map((name) => `--wrap=${name}`).join(',')}`] : []),
];

/**
 * Returns the clang flags that instrument a source file. Counters that are not atomic are faster, but lose counts
 * under threads. They stay out of registers, where a signal would lose them and `fork` would duplicate them.
 */
export function getInstrumentationFlags({ atomic }: { atomic: boolean }): string[] {
  return ['-fprofile-generate', ...(atomic ? ['-fprofile-update=atomic'] : ['-mllvm', '-do-counter-promotion=false'])];
}

/**
 * Returns the C source of the support object of an instrumented executable or shared library. Each process writes
 * new `*.profraw` files in `profileDirectory`, at exit, `_exit`, `exec`, SIGINT, SIGTERM and SIGHUP.
 */
export function createProfileRuntimeSource(profileDirectory: string): string {
  return `#define PROFILE_DIRECTORY ${toCPathLiteral(profileDirectory)}\n${IS_LINUX ? LINUX_RUNTIME_SOURCE : PORTABLE_RUNTIME_SOURCE}`;
}

/** Returns the absolute form of `file` as a C string literal. */
export function toCPathLiteral(file: string): string {
  return `"${Array.from(Buffer.from(path.resolve(file)), (byte) => `\\x${byte.toString(16)}`).join('')}"`;
}

interface RuntimeOptions {
  major?: number;
  /** Select the ABI, such as `-m32`. */
  targetFlags?: readonly string[];
  /** Flushes stdout after each line, as on a terminal. On a pipe, the C library otherwise buffers several KiB. */
  isLineBuffered?: boolean;
}

const LINE_BUFFERING_SOURCE = `
#include <stdio.h>
__attribute__((constructor(101))) static void buffer_stdout_by_line(void) { setvbuf(stdout, NULL, _IOLBF, BUFSIZ); }
`;

/** Compiles the support object as PIC and returns its path. */
export async function compileProfileRuntime(
  toolchain: Toolchain,
  profileDirectory: string,
  { major, targetFlags = [], isLineBuffered = false }: RuntimeOptions = {},
): Promise<string> {
  const objectPath = toolchain.createTempPath('profile-runtime.o');
  const codeFlags = ['-O1', '-w', ...(process.platform === 'win32' ? [] : ['-fPIC'])];
  await toolchain.run('clang', [...targetFlags, ...codeFlags, '-c', '-x', 'c', '-', '-o', objectPath], {
    major,
    stdin: Buffer.from(createProfileRuntimeSource(profileDirectory) + (isLineBuffered ? LINE_BUFFERING_SOURCE : '')),
    failure: { cause: 'clang cannot compile the profile runtime', hint: "Install the C library's headers." },
  });
  return objectPath;
}
