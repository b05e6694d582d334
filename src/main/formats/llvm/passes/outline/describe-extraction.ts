import type { Extraction, ExtractionError } from '../../../../../shared/api/regions.ts';
import { countExecutableInstructions, toNullableCount } from '../../../../core/analysis/counts.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { getLabel } from '../../../../core/ir/value.ts';
import { sumCounts } from '../../../../core/view/layout-graph.ts';
import type { LlvmModule } from '../../module.ts';
import {
  analyzeRegion,
  getRegionEntryCount,
  isExtractionFailure,
  type RegionInput,
} from '../../transform/extract/region.ts';
import { resolveSelectedBlocks } from './selected-blocks.ts';

export function describeExtraction(module: LlvmModule, func: Func, labels: string[]): Extraction | ExtractionError {
  const blocks = resolveSelectedBlocks(module, func, labels);
  const region = analyzeRegion(module, blocks);
  if (isExtractionFailure(region)) {
    return { reason: region.reason, blocker: region.blocker && func.dialect.formatInstruction(region.blocker) };
  }
  const formatValue = (value: RegionInput): string => `${value.type.text} %${getLabel(value)}`;
  const mergePhis = region.exits.flatMap((exit) => exit.merges.map(({ phi }) => phi));
  const exits = region.exits.map(({ target, edges }) => ({
    block: target.label,
    count: toNullableCount(sumCounts(edges)),
  }));
  const returns = region.returns.length > 0 ? [{ block: null, count: toNullableCount(sumCounts(region.returns)) }] : [];
  return {
    entry: blocks[0].label,
    entryCount: toNullableCount(getRegionEntryCount(blocks)),
    instructionCount: blocks.reduce((sum, block) => sum + countExecutableInstructions(block), 0),
    inputs: region.inputs.map(formatValue),
    outputs: region.outputs.concat(mergePhis).map(formatValue),
    exits: [...exits, ...returns],
  };
}
