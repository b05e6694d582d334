import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import type { InputFile } from '../../../src/main/formats/format.ts';
import { detectCodeKind } from '../../../src/main/formats/input-kind.ts';
import { openModule } from '../../../src/main/formats/registry.ts';
import { findLlvm } from '../../../src/main/toolchain/discovery.ts';
import { Toolchain } from '../../../src/main/toolchain/toolchain.ts';
import { planCompileCommands, prepareCode, prepareWithProfile } from '../../../src/main/services/llvm/prepare.ts';
import { readProfileFiles } from '../../../src/main/services/llvm/profiles.ts';
import { rankFunctions } from '../../../src/main/services/ranking.ts';

const installations = await findLlvm({});
const toolchain = new Toolchain(installations, tmpdir(), {});
/** Fixes the LLVM directory, so that installations are not searched for again on each input. */
const options = { llvmDirectory: dirname(realpathSync(toolchain.findTool('opt'))) };

/** Reads inputs that require LLVM's tools. Commands from a compilation database are planned but never executed. */
export async function exerciseToolchain(code: InputFile, profile?: string): Promise<unknown[]> {
  if (detectCodeKind(code) === 'compile-database') return planCompileCommands(code, options);
  const modules = profile
    ? (await prepareWithProfile(code, await readProfileFiles([profile]), options)).modules.map(
        (prepared) => prepared.annotated,
      )
    : await prepareCode(code, options);
  return modules.map((file) => rankFunctions(openModule(file)));
}
