import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';
import {
  createShimEnvironment,
  isReplaceableCompiler,
  REDIRECT_LIBRARY_SOURCE,
  RUSTC_SHIM_NAME,
  writeShims,
} from '../../toolchain/shims/shim-directory.ts';
import { ShimServer } from '../../toolchain/shims/shim-server.ts';
import type { Project } from './project.ts';
import { recordCompilerCall } from './record-compiler-call.ts';
import { recordRustcCall } from './record-rustc-call.ts';
import type { TreeSnapshot } from './source-tree.ts';
import { markUnrecordedOutputsStale } from './stale-outputs.ts';

/** Runs the project's build `command` under the compiler shims, and adds what it compiles and links to the records. */
export async function runRecordedBuild(project: Project, command: string, snapshot: TreeSnapshot): Promise<void> {
  for (const variable of ['CC', 'CXX']) assertReplaceableCompiler(variable);
  const shimDirectory = path.join(project.stateDirectory, 'bin');
  const serverDirectory = project.toolchain.createTempDirectory('shims');
  writeShims(shimDirectory, project.llvm.tools.clang);
  const environment = createShimEnvironment(shimDirectory, serverDirectory, await buildRedirectLibrary(project));
  const server = new ShimServer(serverDirectory, (call) =>
    call.name === RUSTC_SHIM_NAME ? recordRustcCall(project, call, serverDirectory) : recordCompilerCall(project, call),
  );
  const restoreOutputs = markUnrecordedOutputsStale(snapshot, project.state);
  try {
    await project.runCommand('build', command, environment);
  } catch (error) {
    throw project.signal.aborted ? error : (server.error ?? error);
  } finally {
    server.close();
    restoreOutputs();
  }
}

function assertReplaceableCompiler(variable: string): void {
  const command = process.env[variable];
  if (!command || isReplaceableCompiler(command)) return;
  throw new InputError({
    cause: `${variable} is "${command}", which is not GCC or clang for this machine`,
    hint: `Hotbench builds with clang and runs the result, so it cannot use that compiler. Unset ${variable}.`,
  });
}

/** Returns a path in the temporary directory, because LD_PRELOAD cannot hold the spaces that a project's path may. */
async function buildRedirectLibrary(project: Project): Promise<string> {
  const { cache, toolchain } = project;
  const entry = await cache.getOrCreate(REDIRECT_LIBRARY_SOURCE, 'so', (outputPath) => {
    const source = toolchain.writeTempFile('redirect.c', Buffer.from(REDIRECT_LIBRARY_SOURCE));
    return project.runTool('clang', ['-O1', '-shared', '-fPIC', source, '-o', outputPath], 'compile a C program');
  });
  return toolchain.writeTempFile('redirect.so', fs.readFileSync(cache.getPath(entry)));
}
