import { readFileSync } from 'node:fs';
import { openModule } from '../../src/main/formats/registry.ts';
import type { Module } from '../../src/main/core/ir/module.ts';
import type { CorpusProgram } from '../corpus/corpus.ts';
import { runStep } from '../../src/main/services/run-step.ts';

export interface PrunedProgram {
  ir: Buffer;
  /** The number of functions with a continuation. The block counts cover only these functions. */
  functionCount: number;
  originalBlockCount: number;
  hotBlockCount: number;
}

export function pruneProgram(program: CorpusProgram): PrunedProgram {
  const before = openModule({ name: program.name, bytes: readFileSync(program.profiledPath) });
  const prunedNames = new Set<string>();
  const after = runStep(
    before,
    { passes: ['prune'] },
    { onRemark: (remark) => remark.code === 'pruned' && prunedNames.add(remark.function) },
  );
  const countBlocks = (module: Module): number =>
    module.listFunctions().reduce((sum, { name, blockCount }) => sum + (prunedNames.has(name) ? blockCount : 0), 0);
  const ir = Buffer.concat([...after.write()]);
  return {
    ir,
    functionCount: prunedNames.size,
    originalBlockCount: countBlocks(before),
    hotBlockCount: countBlocks(after),
  };
}
