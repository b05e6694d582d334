import fs from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { getTargetInfo, passesWideVectors } from '../../formats/llvm/ir/target-info.ts';
import { parseIr } from '../llvm/ir-files.ts';
import type { Artifact } from './artifacts.ts';
import { disassembleModule } from './compile-units.ts';
import type { LtoInput } from './lto-build.ts';
import type { Project } from './project.ts';

/** x86-64-v3 without FMA, which would change the rounding of floating-point results. */
const FEATURES_FLAG = '-mattr=+avx2,+bmi,+bmi2,+lzcnt,+popcnt,+movbe';

/** Adds the features to each function's attributes, which override the link's `-march`. */
export async function enableAvx2(project: Project, { name }: Artifact, input: LtoInput): Promise<LtoInput> {
  const { cache } = project;
  const flags = [FEATURES_FLAG, ...(input.kind === 'thin' ? ['-module-summary'] : [])];
  const rewriteModule = (bitcode: string): Promise<string> =>
    cache.getOrCreate([bitcode, flags], 'o', async (outputPath) => {
      const module = parseIr({
        name,
        bytes: fs.readFileSync(cache.getPath(await disassembleModule(project, bitcode))),
      });
      const hint = 'Build it without the option avx2.';
      if (!getTargetInfo(module).isX64Linux) throw new InputError({ cause: `${name} is not an x86-64 program`, hint });
      if (passesWideVectors(module))
        throw new InputError({ cause: `${name} passes vectors whose calling convention AVX changes`, hint });
      await project.runTool('opt', [...flags, cache.getPath(bitcode), '-o', outputPath], `enable AVX2 in ${name}`);
    });
  return { ...input, modules: await Promise.all(input.modules.map(rewriteModule)) };
}
