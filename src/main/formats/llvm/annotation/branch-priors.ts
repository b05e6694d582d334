import { LoopForest } from '../../../core/analysis/loops.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import { isExceptionPad } from '../ir/details.ts';

const UNLIKELY_WEIGHT = 1e-3;
const LOOP_EXIT_WEIGHT = 1 / 8;

/** Returns the relative weight that an edge of `func` has without a profile: its hint, or else a static heuristic. */
export function createBranchPriors(func: Func): (edge: Edge) => number {
  const loops = new LoopForest(func);
  return ({ from, to, weight }) => {
    if (weight > 0) return weight;
    const { firstNonPhi, terminator } = to;
    if (weight === 0 || terminator.op === 'unreachable' || (firstNonPhi && isExceptionPad(firstNonPhi)))
      return UNLIKELY_WEIGHT;
    const loop = loops.getInnermostLoop(from);
    return loop && !loops.contains(loop, to) ? LOOP_EXIT_WEIGHT : 1;
  };
}
