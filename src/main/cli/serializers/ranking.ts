import type { FunctionStats } from '../../../shared/api/functions.ts';
import type { FunctionCost } from '../../core/samples/function-costs.ts';

/** An element of `functions --json`. */
export interface RankedFunctionJson {
  name: string;
  entryCount: number | null;
  weight: number | null;
  blocks: number;
  /** Omitted if it equals `name`. */
  demangled?: string;
}

export function serializeRankedFunction(func: FunctionStats, demangledName: string): RankedFunctionJson {
  return {
    name: func.name,
    entryCount: func.entryCount,
    weight: func.weight,
    blocks: func.blockCount,
    demangled: demangledName === func.name ? undefined : demangledName,
  };
}

export function serializeFunctionCost({ name, self, total }: FunctionCost): object {
  return { name, self, total };
}
