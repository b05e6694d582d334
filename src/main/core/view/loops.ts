import { DominatorTree } from '../analysis/dominators.ts';
import { LoopForest } from '../analysis/loops.ts';
import type { Func } from '../ir/function.ts';

/** Returns the source-level loops. An OSR entry makes a loop nest irreducible, so this also tries ignoring it. */
export function findDisplayLoops(func: Func, tree?: DominatorTree): LoopForest {
  const naturalLoops = new LoopForest(func, tree);
  if (func.secondaryEntries.length === 0) return naturalLoops;
  const mainEntryLoops = new LoopForest(func, new DominatorTree(func, [func.entry], true));
  return mainEntryLoops.loops.length > naturalLoops.loops.length ? mainEntryLoops : naturalLoops;
}
