import { getCallArguments, getCalleeSymbol } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { getWeights, setWeights } from '../profile/weights.ts';
import { mayContain } from './definitions.ts';

const EXPECT_PREFIX = '@llvm.expect.';

/** Subtracts the 1 that clang adds to each weight, and drops `llvm.expect` so `lower-expect` cannot overwrite it. */
export function restoreExactWeights(module: LlvmModule): void {
  for (const { name, entryCount } of module.listFunctions()) {
    const isExecuted = entryCount > 0;
    if (!mayContain(module, name, EXPECT_PREFIX, ...(isExecuted ? [', !prof '] : []))) continue;
    const func = module.load(name);
    for (const instruction of func.blocks.flatMap((block) => block.getInstructions())) {
      if (getCalleeSymbol(instruction)?.startsWith(EXPECT_PREFIX)) {
        instruction.replaceUses(getCallArguments(instruction)[0]);
        instruction.erase();
        continue;
      }
      const weights = getWeights(module.metadata, instruction);
      if (!isExecuted || !weights || weights.expected) continue;
      const counts = weights.values.map((weight) => Math.max(0, weight - 1));
      const { last, successors } = instruction.parent;
      if (instruction !== last) setWeights(module.metadata, instruction, counts);
      else successors.forEach((edge, arm) => (edge.weight = counts[arm] ?? NaN));
    }
    module.save(func);
  }
}
