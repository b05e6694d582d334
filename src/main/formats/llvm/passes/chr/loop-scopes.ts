import { countExecutableInstructions } from '../../../../core/analysis/counts.ts';
import { SafeLoadAnalysis } from '../../analysis/dereferenceable.ts';
import type { Loop } from '../../../../core/analysis/loops.ts';
import { isExceptionPad } from '../../ir/details.ts';
import { getMemoryEffects } from '../../analysis/effects.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { Hoister } from './hoister.ts';
import type { HoistedCondition, ChrScope } from './scope.ts';
import type { FunctionAnalyses } from './function-analyses.ts';
import { isOneOf } from '../../../../core/ir/opcode.ts';

export interface LoopScope extends ChrScope {
  /** The loop entry edge on which the merged test is inserted. */
  entry: Edge;
}

/** Returns scopes for the loops that contain hot, biased, loop-invariant conditions. The scopes do not nest. */
export function findLoopScopes(analyses: FunctionAnalyses): LoopScope[] {
  const forest = analyses.cache.loops;
  const scopes: LoopScope[] = [];
  const loopSizes = new Map<Loop, number>();
  // Visit inner loops first: they have the highest counts and the smallest size.
  for (const loop of forest.loops.toReversed()) {
    let size = loop.directBlocks.reduce((sum, block) => sum + countExecutableInstructions(block), 0);
    for (const child of loop.children) size += loopSizes.get(child) ?? 0;
    const isCandidate = size <= analyses.context.options.maxSize && analyses.isHot(loop.header);
    const scope = isCandidate ? createLoopScope(analyses, forest.getLoopBlocks(loop)) : null;
    if (scope) scopes.push(scope);
    loopSizes.set(loop, scope ? Infinity : size);
  }
  return scopes.sort((a, b) => analyses.getRpoIndex(a.entry.to) - analyses.getRpoIndex(b.entry.to));
}

function createLoopScope(analyses: FunctionAnalyses, blocks: Block[]): LoopScope | null {
  const { module } = analyses.context;
  const loopBlocks = new Set(blocks);
  const entryEdges = blocks[0].predecessors.filter((edge) => !loopBlocks.has(edge.from));
  const entry = entryEdges.reduce((a, b) => (b.count > a.count ? b : a));
  const entryCount = entryEdges.reduce((sum, edge) => sum + edge.count, 0);
  const instructions = blocks.flatMap((block) => block.getInstructions());
  const candidates = instructions.flatMap((instruction) =>
    analyses.isHot(instruction.parent) ? (analyses.getCandidateCondition(instruction) ?? []) : [],
  );
  if (candidates.length === 0 || !(entry.count > 0) || !canRedirectToClone(entry)) return null;
  if (instructions.some((instruction) => analyses.findCloneFailure(instruction))) return null;

  const writes = instructions.filter((instruction) => getMemoryEffects(module, instruction).writes);
  let safeLoads: SafeLoadAnalysis | undefined;
  const hoister = new Hoister(module, {
    getWritesBefore: (instruction) => (loopBlocks.has(instruction.parent) ? writes : null),
    resolveOperand: () => null,
    getSafeLoads: () =>
      (safeLoads ??= new SafeLoadAnalysis(module, analyses.func, entry.from.terminator, analyses.cache.dominatorTree)),
  });
  const conditions: HoistedCondition[] = [];
  for (const condition of candidates) {
    const operand = hoister.hoistValue(condition.conditional.operands[0]);
    const isLikelyEdgeInLoop = !condition.likelyEdge || loopBlocks.has(condition.likelyEdge.to);
    if ('kind' in operand && isLikelyEdgeInLoop)
      conditions.push({ ...condition, operand, relativeFrequency: condition.conditional.parent.count / entryCount });
  }
  if (conditions.length === 0 || analyses.computeGain(conditions) < analyses.getMinGain('loop', entry.count)) {
    hoister.eraseDeadInstructions();
    return null;
  }
  const sortedBlocks = blocks.sort((a, b) => analyses.getRpoIndex(a) - analyses.getRpoIndex(b));
  const blockFrequencies = new Map(sortedBlocks.map((block) => [block, block.count / entryCount]));
  return { conditions, hoister, entry, blocks: blockFrequencies, count: entry.count };
}

function canRedirectToClone({ from, to }: Edge): boolean {
  const firstNonPhi: Instruction | null = to.firstNonPhi;
  return isOneOf(from.terminator.op, ['br', 'switch']) && !(firstNonPhi && isExceptionPad(firstNonPhi));
}
