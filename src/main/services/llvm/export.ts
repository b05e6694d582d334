import fs from 'node:fs';
import { join } from 'shlex';
import type { InputFile } from '../../formats/format.ts';
import { assembleIr } from '../../toolchain/build.ts';
import { compileModule, listLinkFlags } from './build-program.ts';
import { toIrFile } from './ir-files.ts';
import { withToolchain, type ToolOptions } from '../../toolchain/toolchain.ts';

export function exportBitcode(module: InputFile, options: ToolOptions = {}): Promise<Buffer> {
  return withToolchain(options, (toolchain) => assembleIr(toolchain, toIrFile(module)));
}

/** Compiles textual IR with its stored flags. Returns the object's bytes and the command that links it from `objectPath`. */
export function exportObject(
  module: InputFile,
  objectPath: string,
  options: ToolOptions & { buildFlags?: string[]; linkFlags?: string[] } = {},
): Promise<{ bytes: Buffer; linkCommand: string }> {
  return withToolchain(options, async (toolchain) => {
    const ir = toIrFile(module);
    const bytes = fs.readFileSync(await compileModule(toolchain, ir, options.buildFlags));
    // The command is only shown, so it has every stored flag.
    const libraries = await listLinkFlags(toolchain, [ir], options.linkFlags);
    return {
      bytes,
      linkCommand: join([toolchain.findTool('clang', ir.major), objectPath, ...libraries, '-o', 'program']),
    };
  });
}
