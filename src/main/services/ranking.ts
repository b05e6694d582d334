import type { FunctionStats } from '../../shared/api/functions.ts';
import { computeDynamicInstructionCount, toNullableCount } from '../core/analysis/counts.ts';
import { InputError } from '../core/errors.ts';
import type { Func } from '../core/ir/function.ts';
import type { FunctionInfo, Module } from '../core/ir/module.ts';
import type { TaskContext } from './task-context.ts';

type WarningHandler = (message: string) => void;
/** Called for each function that is parsed to compute its weight. */
type FunctionVisitor = (func: Func) => void;

export function rankFunctions(
  module: Module,
  { warn, progress }: Pick<TaskContext, 'warn' | 'progress'> = {},
  visit?: FunctionVisitor,
): FunctionStats[] {
  const rows = module.listFunctions().map((info, index, { length }) => {
    progress?.({ label: 'Ranking functions', fraction: index / length });
    return computeFunctionHotness(module, info, warn, visit);
  });
  return rows.sort(compareByHotness);
}

/** Order: executed functions by weight, then functions without a profile (possibly hot), then unexecuted functions. */
export function compareByHotness(a: FunctionStats, b: FunctionStats): number {
  return (b.weight ?? 0.5) - (a.weight ?? 0.5);
}

/** Like `computeFunctionHotness`, for a function whose `weight` is known. */
export function toFunctionStats(info: FunctionInfo, weight: number): FunctionStats {
  return {
    name: info.name,
    entryCount: toNullableCount(info.entryCount),
    weight: toNullableCount(info.samples ?? (info.entryCount > 0 ? weight : info.entryCount)),
    blockCount: info.blockCount,
  };
}

export function computeFunctionHotness(
  module: Module,
  info: FunctionInfo,
  warn?: WarningHandler,
  visit?: FunctionVisitor,
): FunctionStats {
  const needsWeight = (info.samples ?? null) === null && info.entryCount > 0;
  return toFunctionStats(info, needsWeight ? computeWeight(module, info.name, warn, visit) : NaN);
}

function computeWeight(module: Module, name: string, warn?: WarningHandler, visit?: FunctionVisitor): number {
  try {
    const func = loadWithCounts(module, name);
    visit?.(func);
    return computeDynamicInstructionCount(func);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn?.(`Cannot compute the weight of ${name}: ${error.message}`);
    return NaN;
  }
}

export function loadWithCounts(module: Module, name: string): Func {
  const func = module.load(name);
  module.computeCounts(func);
  return func;
}
