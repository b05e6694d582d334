import type { Region } from './region.ts';

/** On common targets, further arguments and results are passed in memory. */
const ARGUMENT_REGISTER_COUNT = 6;
const RESULT_REGISTER_COUNT = 3;

/** Estimates the instructions that replace `region`: the call, its arguments, its results and the exit dispatch. */
export function estimateCallSize(region: Region): number {
  const { inputs, exits, returns } = region;
  const resultCount = countRegionResults(region);
  const exitCount = exits.length + Math.min(returns.length, 1);
  const memoryValueCount =
    Math.max(0, inputs.length - ARGUMENT_REGISTER_COUNT) + Math.max(0, resultCount - RESULT_REGISTER_COUNT);
  return 1 + inputs.length + resultCount + memoryValueCount + (exitCount > 1 ? exitCount + 1 : exitCount);
}

export function countRegionResults({ outputs, exits, returns }: Region): number {
  const mergeCount = exits.reduce((maxCount, exit) => Math.max(maxCount, exit.merges.length), 0);
  return outputs.length + mergeCount + (returns.at(0)?.terminator.operands.length ?? 0);
}
