import { findContinuationCall } from '../../ir/bailouts.ts';
import type { LlvmModule } from '../../module.ts';
import { toSymbol } from '../../ir/names.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { FunctionInfo } from '../../../../core/ir/module.ts';
import { extractRegion } from '../../transform/extract/extract-region.ts';
import { checkBlockExtractable, checkFunctionExtractable } from '../../transform/extract/legality.ts';
import { partitionIntoRegions } from '../../transform/extract/partition.ts';
import { analyzeExtractableBlocks, getRegionEntryCount, isExtractionFailure } from '../../transform/extract/region.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import type { PassContext } from '../../../../core/pass/pass.ts';
import { findColdBlocks } from './cold-blocks.ts';
import type { OutlineOptions } from './options.ts';
import { OutliningCostModel } from './cost-model.ts';
import { formatExtractionRemark } from './remarks.ts';

type Context = PassContext<OutlineOptions, LlvmModule>;

interface SelectedRegion {
  blocks: Block[];
  name: string;
}

/** Attributes of functions that are entirely cold, opt out of outlining, or are instrumented by a sanitizer. */
const EXEMPT_ATTRIBUTES =
  'cold optnone alwaysinline nooutline sanitize_address sanitize_hwaddress sanitize_thread sanitize_memory'.split(' ');

/** Maximum number of times that a rejected region is retried with its header removed. */
const MAX_HEADER_REMOVALS = 3;

export function outlineColdCode(context: Context): void {
  const { module } = context;
  if (!module.listFunctions().some(({ entryCount }) => entryCount >= 0)) {
    context.emitWarning(
      `${module.fileName} has no profile, so outline extracts only code that is marked as unlikely or cold.`,
    );
  }
  const targets = context.getTargetFunctions();
  targets.forEach((info, index) => {
    context.reportProgress(index, targets.length);
    if (context.onlyFunction === null && isEntirelyCold(module, info)) return;
    const exemption = findExemptionReason(module, info);
    if (exemption && context.onlyFunction !== null) {
      const reason = `Skipped ${info.name}: ${exemption}.`;
      context.emitRemark(info.name, { kind: 'missed', code: 'exempt', reason, weight: info.entryCount });
    }
    const func = exemption ? null : context.tryLoadFunction(info.name);
    if (func && outlineFunction(context, func)) module.save(func);
  });
}

function findExemptionReason(module: LlvmModule, { name, entryCount }: FunctionInfo): string | null {
  if (entryCount === 0) return 'its entry count is 0';
  const header = module.symbols.getSignature(toSymbol(name))?.header;
  if (header?.linkage.includes('available_externally')) return 'it has available_externally linkage';
  const attributes = module.attributes.expandGroups(header?.attributes ?? '');
  const exemptAttribute = EXEMPT_ATTRIBUTES.find((attribute) => attributes.has(attribute));
  return exemptAttribute ? `it is marked ${exemptAttribute}` : null;
}

function isEntirelyCold(module: LlvmModule, info: FunctionInfo): boolean {
  const { cold } = module.profileThresholds;
  return info.entryCount <= cold && module.getBlockCountUpperBound(info) <= cold;
}

function outlineFunction(context: Context, func: Func): boolean {
  const { module } = context;
  removeUnreachableBlocks(func);
  context.getAnalyses(func).ensureCounts();
  const coldBlocks = findColdBlocks(module, func);
  if (coldBlocks.length === 0 || coldBlocks.length === func.blocks.length) return false;
  const failure = checkFunctionExtractable(module, func);
  if (failure) {
    context.emitRemark(func.name, { kind: 'missed', ...failure, anchor: func.entry, weight: func.entryCount });
    return false;
  }
  const costModel = new OutliningCostModel(context.options, func, new Set(coldBlocks));
  const selectedRegions = selectRegions(context, func, filterExtractableBlocks(context, func, coldBlocks), costModel);
  for (const { blocks, name } of selectedRegions) module.save(extractRegion(module, blocks, { name, isCold: true }));
  return selectedRegions.length > 0;
}

function filterExtractableBlocks(context: Context, func: Func, coldBlocks: Block[]): Block[] {
  return coldBlocks.filter((block) => {
    // Outlining a block that executes on every call only adds call overhead, even if the entry count is low.
    if (block === func.entry || (block.count > 0 && !block.estimated && block.count >= func.entryCount)) return false;
    // A bailout block from `prune` is already a call to cold code, and holds retranslation chain metadata.
    if (findContinuationCall(block)) return false;
    const failure = checkBlockExtractable(context.module, block);
    if (failure) context.emitRemark(func.name, { kind: 'missed', ...failure, anchor: block, weight: block.count });
    return !failure;
  });
}

function selectRegions(
  context: Context,
  func: Func,
  extractableBlocks: Block[],
  costModel: OutliningCostModel,
): SelectedRegion[] {
  const selectedRegions: SelectedRegion[] = [];
  const worklist = partitionIntoRegions(extractableBlocks).map((blocks) => ({ blocks, removedHeaderCount: 0 }));
  for (const { blocks, removedHeaderCount } of worklist) {
    const remarkFields = { anchor: blocks[0], weight: getRegionEntryCount(blocks) };
    const region = analyzeExtractableBlocks(blocks);
    const evaluation = isExtractionFailure(region) ? region : costModel.evaluateRegion(region);
    if (!isExtractionFailure(region) && evaluation.code === 'cold-region') {
      const name = context.module.makeUniqueName(`${func.name}.cold.${selectedRegions.length + 1}`);
      const reason = `${formatExtractionRemark(region, name)} ${evaluation.reason}`;
      context.emitRemark(func.name, { kind: 'applied', ...evaluation, reason, ...remarkFields });
      selectedRegions.push({ blocks, name });
      continue;
    }
    if (removedHeaderCount === 0) context.emitRemark(func.name, { kind: 'missed', ...evaluation, ...remarkFields });
    if (removedHeaderCount === MAX_HEADER_REMOVALS || blocks.length === 1) continue;
    for (const subregion of partitionIntoRegions(blocks.slice(1)))
      worklist.push({ blocks: subregion, removedHeaderCount: removedHeaderCount + 1 });
  }
  return selectedRegions;
}
