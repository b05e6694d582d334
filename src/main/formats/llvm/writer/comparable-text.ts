import type { Func } from '../../../core/ir/function.ts';
import { printMetadataNode } from '../ir/metadata.ts';
import type { LlvmModule } from '../module.ts';
import { omitProbes } from '../profile/probes.ts';

/**
 * Prints `func` for diffing. Replaces each `!prof` reference with its node, and omits probe results. It also omits the
 * predecessor comments and the CFG checksum, which change only as a consequence of other differences.
 */
export function printWithInlineWeights(module: LlvmModule, func: Func): string {
  return omitProbes(module.printFunction(func))
    .replace(/(?<=:) +; preds = .*/g, '')
    .replace(/ !hotbench\.shape !\d+/, '')
    .replace(/(?<=!prof )!\d+/g, (name) => {
      const node = module.metadata.get(name);
      return node ? printMetadataNode(node) : name;
    });
}
