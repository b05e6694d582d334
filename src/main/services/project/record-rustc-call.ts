import fs from 'node:fs';
import path from 'node:path';
import { join } from 'shlex';
import { computeDigest } from '../../platform/content-cache.ts';
import type { ShimCall, ShimResponse } from '../../toolchain/shims/shim-server.ts';
import type { Project } from './project.ts';

/**
 * The files of `-Csave-temps` that may hold the IR of an object, best first: the whole program under fat LTO, a unit
 * of this crate before optimization, and a unit of another crate under ThinLTO.
 */
const BITCODE_SUFFIXES = ['lto.after-restriction.bc', 'no-opt.bc', 'thin-lto-input.bc'];
const RUST_UNIT_FLAGS = ['-O3', '-fPIC'];

/** Runs a rustc command so that it keeps its IR, and records a unit for each of its object files. */
export function recordRustcCall(
  project: Project,
  { args, directory }: ShimCall,
  serverDirectory: string,
): ShimResponse {
  // rustc links through the `cc` shim.
  const formatCommand = (words: string[]): string =>
    `env ${join([`HOTBENCH_SHIM_SERVER=${serverDirectory}`, ...words])}`;
  const findValue = (prefix: string): string | undefined =>
    args.find((word) => word.startsWith(prefix))?.slice(prefix.length);
  const [crateName, outputDirectory] = ['--crate-name', '--out-dir'].map((option) =>
    args.includes(option) ? args[args.indexOf(option) + 1] : undefined,
  );
  if (!crateName || !outputDirectory || crateName.startsWith('build_script_') || args.includes('proc-macro')) {
    return { script: `exec ${formatCommand(args)}` };
  }
  const lineTableFlags = findValue('debuginfo=') === undefined ? ['-Cdebuginfo=line-tables-only'] : [];
  const baseName = crateName + (findValue('extra-filename=') ?? '');
  // Cargo tracks dependencies outside the tree, and takes no time when nothing has changed.
  project.state.areInputsKnown = false;
  const onSuccess = (): void => {
    const absoluteDirectory = path.resolve(directory, outputDirectory);
    const tempFiles = fs
      .readdirSync(absoluteDirectory)
      .filter((name) => name.startsWith(`${baseName}.`) && name.includes('.rcgu.'))
      .map((name) => path.join(absoluteDirectory, name));
    for (const file of tempFiles) recordRustObject(project, file);
    for (const file of tempFiles.filter((name) => name.endsWith('.bc'))) fs.rmSync(file);
    const library = path.join(absoluteDirectory, `lib${baseName}.rlib`);
    if (fs.existsSync(library)) project.state.units[computeDigest(fs.readFileSync(library))] = null;
  };
  return { script: formatCommand([...args, '-Csave-temps', ...lineTableFlags]), onSuccess };
}

/** Does nothing unless rustc wrote IR to the directory of `objectPath`. */
export function recordRustObject({ state, cache }: Project, objectPath: string): void {
  if (!objectPath.endsWith('.rcgu.o')) return;
  const bitcodePath = BITCODE_SUFFIXES.map((suffix) => objectPath.slice(0, -1) + suffix).find((file) =>
    fs.existsSync(file),
  );
  const source = path.basename(objectPath);
  const digest = computeDigest(fs.readFileSync(objectPath));
  if (bitcodePath === undefined) return void (state.units[digest] ??= null);
  const bitcode = cache.put(fs.readFileSync(bitcodePath), 'bc');
  state.units[digest] = {
    source,
    directory: path.dirname(objectPath),
    bitcode,
    flags: RUST_UNIT_FLAGS,
    hasReusableObject: false,
  };
}

/** True for build scripts and procedural macros, which run only during the build. */
export function isCargoHostArtifact(outputPath: string): boolean {
  return /\/build_script_[^/]*$|\/deps\/lib[^/]*-[0-9a-f]{16}\.so$/.test(outputPath);
}
