import { formatPlural } from '../../../../../shared/plural.ts';
import { toListing } from '../../ir/graph.ts';
import { getBlockDetail, getListingDetail } from '../../ir/links.ts';
import type { HhvmModule } from '../../module.ts';
import { NameAllocator } from '../../ir/name-allocator.ts';
import { groupBy } from '../../../../core/group-by.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { MIN_BLOCK_PERCENT } from '../region-support.ts';
import type { ModulePass, PassContext } from '../../../../core/pass/pass.ts';
import { pruneInfeasibleArcs } from '../prune.ts';
import type { SelectOptions } from './hot-cfg.ts';
import { formRegions, type SelectedRegion } from './form-regions.ts';
import type { RemarkCode } from '../../../../core/pass/remark-codes.ts';

type Context = PassContext<SelectOptions, HhvmModule>;

export const selectRegionsPass: ModulePass<SelectOptions, HhvmModule> = {
  scope: 'module',
  name: 'select-regions',
  summary: "Replace a function's TransCFG with regions that cover its hot translations",
  options: {
    minBlockPercent: MIN_BLOCK_PERCENT,
    minArcProbability: {
      default: 0,
      help: "Minimum count of an included arc, as a fraction of its source block's count",
      min: 0,
      max: 1,
    },
    maxInstructions: {
      default: 3000,
      help: 'Maximum number of bytecode instructions per region',
      min: 1,
      remarkCodes: ['too-long'],
    },
  },
  run: runRegionSelection,
};

function runRegionSelection(context: Context): void {
  const { module, onlyFunction } = context;
  const listings = module.getListings();
  const listingsByFunction = groupBy(listings, ([, { detail }]) => detail.function);
  const nameAllocator = new NameAllocator(listings.map(([name]) => name));
  const cfgs = listings.filter(([, { detail }]) => detail.kind === 'cfg');
  const processedNames = new Set<string>();
  cfgs.forEach(([name, { detail, blocks }], index) => {
    context.reportProgress(index, cfgs.length);
    const ids = new Set(blocks.map((block) => block.detail.id));
    // The regions that HHVM itself selected from this graph.
    const regions = (listingsByFunction.get(detail.function) ?? []).filter(
      ([otherName, otherListing]) =>
        !processedNames.has(otherName) &&
        otherListing.detail.kind === 'region' &&
        ids.has(otherListing.blocks[0].detail.id),
    );
    const replacedNames = [name, ...regions.map(([regionName]) => regionName)];
    if (onlyFunction !== null && !replacedNames.includes(onlyFunction)) return;
    for (const replacedName of replacedNames) processedNames.add(replacedName);
    replaceWithRegions(module.load(name), replacedNames, nameAllocator, context);
  });
  if (processedNames.size === 0) {
    const reason = 'The dump contains no TransCFG. HHVM dumps one with -vEval.DumpRegion=2.';
    context.emitRemark(onlyFunction ?? '', { kind: 'missed', code: 'no-trans-cfg', reason, weight: NaN });
  }
}

function replaceWithRegions(cfg: Func, replacedNames: string[], nameAllocator: NameAllocator, context: Context): void {
  const { module, options } = context;
  module.computeCounts(cfg);
  pruneInfeasibleArcs(cfg, context);
  const selections = formRegions(cfg, options);
  reportExcludedNodes(cfg, selections, context);
  if (selections.length === 0) return;
  for (const name of replacedNames) {
    module.remove(name);
    nameAllocator.release(name);
  }
  const { position } = getListingDetail(cfg);
  selections.forEach(({ region, nodes }, i) => {
    region.detail = { ...getListingDetail(region), position: position + i / selections.length };
    region.name = nameAllocator.allocate(toListing(region));
    module.save(region);
    const reason = `The region at ${getBlockDetail(region.entry).key} contains ${nodes.length} of the ${cfg.blocks.length} translations.`;
    context.emitRemark(region.name, {
      kind: 'applied',
      code: 'region-selected',
      reason,
      weight: nodes[0].count,
      anchor: region.entry,
    });
  });
}

function reportExcludedNodes(cfg: Func, selections: SelectedRegion[], context: Context): void {
  const selectedNodes = new Set(selections.flatMap(({ nodes }) => nodes));
  for (const node of cfg.blocks.filter((block) => !selectedNodes.has(block))) {
    const [code, explanation]: [RemarkCode, string] =
      node.getInstructions().length > context.options.maxInstructions
        ? ['too-long', `it exceeds max-instructions (${context.options.maxInstructions})`]
        : ['cold-block', `it executed only ${formatPlural(node.count, 'time')}`];
    const reason = `Translation ${node.label} is in no region: ${explanation}.`;
    context.emitRemark(cfg.name, { kind: 'missed', code, reason, weight: node.count, anchor: node });
  }
}
