import type { CallTarget } from '../ir/dialect.ts';
import type { Func } from '../ir/function.ts';

export interface CallEdge extends CallTarget {
  caller: string;
  block: string;
}

/** Returns one edge per call site and known target. Requires counts. */
export function collectCallEdges(func: Func): CallEdge[] {
  return func.blocks.flatMap((block) =>
    block
      .getInstructions()
      .flatMap((instruction) => func.dialect.getCallTargets?.(instruction) ?? [])
      .map((target) => ({ ...target, caller: func.name, block: block.label })),
  );
}
