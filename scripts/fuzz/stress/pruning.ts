import type { LlvmModule } from '../../../src/main/formats/llvm/module.ts';
import type { Edge } from '../../../src/main/core/ir/edge.ts';
import type { Func } from '../../../src/main/core/ir/function.ts';
import { planBailouts } from '../../../src/main/formats/llvm/passes/prune/plan.ts';
import type { StressTest, Trial } from './stress.ts';
import { runStep } from '../../../src/main/services/run-step.ts';

/** A low probability gives late bailouts, deep in loops. Only -O2 exploits lifetime markers and attributes. */
const TRIALS = [
  { zeroProbability: 0.1, level: '-O2' },
  { zeroProbability: 0.5, level: '-O0' },
] as const;

/** Large arrays increase build time without adding control flow. */
const CSMITH_ARGS = ['--max-funcs', '5', '--max-array-dim', '2'];

/** High enough to make every executed function hot. */
const HOT_ENTRY_COUNT = 1e12;

export const pruning: StressTest = {
  program: { csmithArgs: CSMITH_ARGS, profiled: true },
  createTrials: (loadModule, random) =>
    TRIALS.map(({ zeroProbability, level }) => ({
      level,
      roundCount: 1,
      ...pruneWithFalseProfile(loadModule(), () => random.nextBoolean(zeroProbability)),
    })),
};

/** Prunes with a profile that marks executed edges as cold. Each such edge that is pruned forces a bailout. */
function pruneWithFalseProfile(module: LlvmModule, shouldZero: () => boolean): Pick<Trial, 'ir' | 'events'> {
  const events: string[] = [];
  for (const { name } of module.listFunctions().filter(({ entryCount }) => entryCount > 0)) {
    const func = module.load(name);
    const zeroedEdges = zeroEdgeWeights(func, shouldZero);
    module.computeCounts(func);
    const { bailouts } = planBailouts(module, func, { threshold: 0, minSaving: 0 });
    if (bailouts.some((edge) => zeroedEdges.has(edge))) events.push('functions that bailed out');
    module.save(func);
  }
  const prunedModule = runStep(module, { passes: ['prune'], settings: { 'prune.minSaving': 0 } });
  return { ir: Buffer.concat([...prunedModule.write()]), events };
}

/** Moves the weight of the executed edges selected by `shouldZero` to a sibling edge. Returns the zeroed edges. */
function zeroEdgeWeights(func: Func, shouldZero: () => boolean): Set<Edge> {
  const zeroedEdges = new Set<Edge>();
  func.entryCount = HOT_ENTRY_COUNT;
  for (const { successors } of func.blocks) {
    successors.forEach((edge, i) => {
      if (!(edge.weight > 0) || !shouldZero()) return;
      const sibling = successors[(i + 1) % successors.length];
      sibling.weight += edge.weight;
      edge.weight = 0;
      zeroedEdges.add(edge).delete(sibling);
    });
  }
  return zeroedEdges;
}
