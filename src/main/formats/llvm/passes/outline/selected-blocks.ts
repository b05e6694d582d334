import { computeReversePostorder } from '../../../../core/analysis/order.ts';
import { InputError, UsageError } from '../../../../core/errors.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { extractRegion } from '../../transform/extract/extract-region.ts';
import { analyzeRegion, getRegionEntryCount, isExtractionFailure } from '../../transform/extract/region.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import type { PassContext } from '../../../../core/pass/pass.ts';
import { findColdBlocks } from './cold-blocks.ts';
import type { OutlineOptions } from './options.ts';
import { formatExtractionRemark } from './remarks.ts';

export function outlineSelectedBlocks(context: PassContext<OutlineOptions, LlvmModule>): void {
  const { module, onlyFunction, options } = context;
  if (onlyFunction === null)
    throw new UsageError('outline.blocks applies to one function. Specify it with --function.');
  const func = module.load(onlyFunction);
  const labels = options.blocks.split(',').map((label) => label.trim().replace(/^%/, ''));
  const blocks = resolveSelectedBlocks(module, func, [...(context.blockLabels ?? labels.filter(Boolean))]);
  context.getAnalyses(func).ensureCounts();
  const region = analyzeRegion(module, blocks);
  const remarkFields = { anchor: blocks[0], weight: getRegionEntryCount(blocks) };
  if (isExtractionFailure(region)) {
    context.emitWarning(`The selected blocks of ${onlyFunction} were not outlined. ${region.reason}`);
    return context.emitRemark(onlyFunction, { kind: 'missed', ...region, ...remarkFields });
  }
  const isCold = findColdBlocks(module, func).includes(blocks[0]);
  const name = module.makeUniqueName(`${onlyFunction}.${isCold ? 'cold' : 'outlined'}`);
  context.emitRemark(onlyFunction, {
    kind: 'applied',
    code: 'chosen-blocks',
    reason: formatExtractionRemark(region, name),
    ...remarkFields,
  });
  module.save(extractRegion(module, blocks, { name, isCold }));
  module.save(func);
}

/** Resolves `labels` to blocks, header first, for `analyzeRegion`. Removes unreachable blocks from `func`. */
export function resolveSelectedBlocks(module: LlvmModule, func: Func, labels: readonly string[]): Block[] {
  const throwInputError = (cause: string): never => {
    const hint = 'Use the block labels that `hotbench graph` shows.';
    throw new InputError({ file: module.fileName, cause, hint });
  };
  const blocksByLabel = new Map(func.blocks.map((block) => [block.label, block]));
  const selectedBlocks = new Set(
    labels.map((label) => blocksByLabel.get(label) ?? throwInputError(`${func.name} has no block "${label}"`)),
  );
  removeUnreachableBlocks(func);
  const blocks = computeReversePostorder(func).filter((block) => selectedBlocks.has(block));
  return blocks.length > 0 ? blocks : throwInputError(`no selected block of ${func.name} is reachable`);
}
