import type { FunctionRow } from '../../../shared/api/functions.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { HotBlock, Overview } from '../../../shared/api/overview.ts';
import { computeDynamicInstructionCount, countExecutableInstructions } from '../../core/analysis/counts.ts';
import type { Module } from '../../core/ir/module.ts';
import { getRankedFunctions } from './function-rows.ts';
import { withDisplayName } from './display-names.ts';
import { loadWithCounts } from '../../services/ranking.ts';
import type { Workspace } from '../workspace.ts';

const MAX_LISTED_ROWS = 5;
const COVERAGE_FRACTION = 0.9;

export function getOverview(workspace: Workspace, { step }: Input<'getOverview'>): Overview {
  const rows = getRankedFunctions(workspace, step);
  const executedRows = rows.filter(({ weight }) => (weight ?? 0) > 0);
  let coveredFraction = 0;
  return {
    functionCount: rows.length,
    executedFunctionCount: executedRows.length,
    weight: executedRows.reduce((sum, { weight }) => sum + (weight ?? 0), 0),
    topFunctionCount:
      executedRows.findIndex(({ fraction }) => (coveredFraction += fraction ?? 0) >= COVERAGE_FRACTION) + 1,
    hottestFunctions: executedRows.slice(0, MAX_LISTED_ROWS).map(withDisplayName),
    hottestBlocks: workspace.getOrCompute(step, ['hot blocks'], () =>
      findHottestBlocks(workspace.getRevision(step), executedRows),
    ),
  };
}

function findHottestBlocks(module: Module, rows: FunctionRow[]): HotBlock[] {
  let topBlocks: Omit<HotBlock, 'displayName' | 'signature'>[] = [];
  for (const { name, fraction } of rows) {
    // `rows` is sorted by weight, and a block's weight cannot exceed that of its function.
    if (fraction === null || fraction <= (topBlocks.at(MAX_LISTED_ROWS - 1)?.fraction ?? 0)) break;
    const func = loadWithCounts(module, name);
    const totalWeight = computeDynamicInstructionCount(func);
    const blocks = func.blocks
      .filter(({ count }) => count > 0)
      .map((block) => ({
        name,
        block: block.label,
        count: Math.round(block.count),
        fraction: (fraction * block.count * countExecutableInstructions(block)) / totalWeight,
        source: module.getSourceLocations(block.terminator).at(-1),
      }));
    topBlocks = topBlocks
      .concat(blocks)
      .sort((a, b) => b.fraction - a.fraction)
      .slice(0, MAX_LISTED_ROWS);
  }
  return topBlocks.map(withDisplayName);
}
