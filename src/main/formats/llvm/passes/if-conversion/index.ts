import { computeBenefit, createEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { FunctionPass, PassContext } from '../../../../core/pass/pass.ts';
import { formatShortPercent } from '../../../../core/view/captions.ts';
import { getAttachment } from '../../ir/attachments.ts';
import type { LlvmModule } from '../../module.ts';
import { getMissRate } from '../../profile/probes.ts';
import { simplifyFunction } from '../../transform/simplify/index.ts';
import { canTransformProbedFunction, hasProbeResults } from '../probed-functions.ts';
import { tryAcceptCandidate } from '../profitability.ts';
import { markUnpredictable, RegionConverter } from './convert.ts';
import { estimateConversion } from './cost-model.ts';
import { findLegalityFailure } from './legality.ts';
import { findRegions, type ConditionalRegion } from './region.ts';
import { ScratchMemory } from './scratch.ts';

type IfConversionOptions = { minMissRate: number; missWeight: number; memory: boolean; selects: boolean };
type IfConversionContext = PassContext<IfConversionOptions, LlvmModule>;

export const ifConversionPass: FunctionPass<IfConversionOptions, LlvmModule> = {
  scope: 'function',
  name: 'if-conversion',
  summary: 'Replace branches that the probes found unpredictable with conditional moves',
  options: {
    minMissRate: { default: 0.05, min: 0, max: 1, help: 'Minimum simulated mispredictions per execution.' },
    missWeight: {
      default: 1,
      min: 0,
      help: 'Mispredictions expected to be saved per simulated one. Higher values convert larger arms.',
      remarkCodes: ['no-gain'],
    },
    memory: { default: true, help: 'Convert arms with loads and stores, by selecting their addresses.' },
    selects: { default: true, help: 'Keep the code generator from turning unpredictable selects into branches.' },
  },
  supportsBlockSelection: true,
  needsProfile: true,
  shouldRunOn: hasProbeResults,
  run: convertUnpredictableBranches,
};

function convertUnpredictableBranches(func: Func, context: IfConversionContext): boolean {
  if (!canTransformProbedFunction(func, context)) return false;
  const analyses = context.getAnalyses(func);
  analyses.ensureCounts();
  const loopHeaders = new Set(analyses.loops.loops.map(({ header }) => header));
  const scratch = new ScratchMemory(context.module, func);
  // Postorder converts a nested branch before the arm that contains it.
  const blocks = analyses.reversePostorder
    .filter((block) => block.count > 0 && context.isBlockInScope(block))
    .reverse();
  const markedCount = context.options.selects ? markUnpredictableSelects(func, blocks, context) : 0;
  const modifiedBlocks: Block[] = [];
  for (const { terminator } of blocks) {
    const region = terminator.op === 'br' ? chooseRegion(func, terminator, context) : null;
    if (region) modifiedBlocks.push(...new RegionConverter(context.module, scratch, region).convert(loopHeaders));
  }
  if (modifiedBlocks.length > 0) simplifyFunction(context.module, func, { blocks: modifiedBlocks });
  return markedCount + modifiedBlocks.length > 0;
}

/** Returns null unless the probes found `conditional` unpredictable. */
function getHighMissRate(conditional: Instruction, { module, options }: IfConversionContext): number | null {
  const missRate = getMissRate(module.metadata, conditional, 'mispredictions');
  return missRate !== null && missRate >= options.minMissRate ? missRate : null;
}

/** Returns the legal region of `branch` with the highest benefit, if that is profitable. Emits the remark. */
function chooseRegion(func: Func, branch: Instruction, context: IfConversionContext): ConditionalRegion | null {
  const { module, options } = context;
  const { successors, count } = branch.parent;
  const missRate = getHighMissRate(branch, context);
  if (missRate === null || successors.length !== 2 || successors[1].kind !== 'flow') return null;
  const regions = findRegions(branch);
  const failures = regions.map((region) => findLegalityFailure(module, region, options.memory));
  const best = regions
    .filter((_, index) => !failures[index])
    .map((region) => ({ region, estimate: estimateConversion(module, region, options.missWeight) }))
    .sort((a, b) => computeBenefit(b.estimate) - computeBenefit(a.estimate))
    .at(0);
  if (!best) {
    const failure = failures.at(0) ?? {
      code: 'no-join',
      reason: 'The arms of the branch do not rejoin within a few blocks.',
    };
    context.emitRemark(func.name, { kind: 'missed', weight: count * missRate, anchor: branch, ...failure });
    return null;
  }
  const description = `If-converting a branch with a simulated miss rate of ${formatShortPercent(missRate)}`;
  const candidate = { anchor: branch, code: 'if-converted', description, estimate: best.estimate } as const;
  return tryAcceptCandidate(context, func, candidate) ? best.region : null;
}

/** The estimate is empty, because the code generator keeps most selects anyway. Returns the number marked. */
function markUnpredictableSelects(func: Func, blocks: readonly Block[], context: IfConversionContext): number {
  let markedCount = 0;
  for (const select of blocks.flatMap((block) => block.getInstructions())) {
    const isUnmarked = select.op === 'select' && !getAttachment(select.attachments, 'unpredictable');
    const missRate = isUnmarked ? getHighMissRate(select, context) : null;
    if (missRate === null) continue;
    context.emitRemark(func.name, {
      kind: 'applied',
      code: 'kept-select',
      reason: `Marked a select as unpredictable. As a branch, its simulated miss rate would be ${formatShortPercent(missRate)}.`,
      weight: 0,
      estimate: createEstimate(),
      anchor: select,
    });
    markUnpredictable(context.module, select);
    markedCount++;
  }
  return markedCount;
}
