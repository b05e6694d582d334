import { getNewestMajor, linkProgram } from '../../toolchain/build.ts';
import type { IrFile } from '../../toolchain/opt.ts';
import { compileProbeRuntime } from '../../toolchain/probe-runtime.ts';
import type { Toolchain } from '../../toolchain/toolchain.ts';
import { compileModule, getAbiFlags, getLinkFlags } from './build-program.ts';
import { prepareProbes, readProbeResults } from './probes.ts';

/**
 * Builds the profiled `modules` of one program with probes, and passes the executable to `runExecutable`. Returns the
 * modules with the results attached. If no module has a hot site, nothing is run.
 */
export async function recordProbes(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  userLinkFlags: readonly string[] | undefined,
  runExecutable: (executable: string) => Promise<void>,
): Promise<readonly IrFile[]> {
  const tablePath = toolchain.createTempPath('probes');
  const probedModules = prepareProbes(modules, tablePath, { recounts: false });
  if (!probedModules) return modules;
  const objectPaths: string[] = [];
  for (const { instrumented } of probedModules) {
    toolchain.options.progress?.(`Building ${instrumented.name} with probes`);
    objectPaths.push(await compileModule(toolchain, instrumented));
  }
  const runtime = await compileProbeRuntime(toolchain, tablePath, getNewestMajor(modules), getAbiFlags(modules));
  const linkFlags = await getLinkFlags(toolchain, modules, userLinkFlags);
  await runExecutable(await linkProgram(toolchain, modules, [...objectPaths, runtime, ...linkFlags]));
  return probedModules.map(readProbeResults);
}
