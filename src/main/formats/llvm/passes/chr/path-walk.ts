import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { SafeLoadAnalysis } from '../../analysis/dereferenceable.ts';
import { getMemoryEffects } from '../../analysis/effects.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import type { BiasedCondition } from './biased-conditions.ts';
import { Hoister, type HoistRegion } from './hoister.ts';
import type { HoistedCondition, ChrScope } from './scope.ts';
import { TOLERANCE, type FunctionAnalyses } from './function-analyses.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';
import type { RemarkCode } from '../../../../core/pass/remark-codes.ts';

/** Minimum probability that the fast path reaches a conditional, since the merged test always evaluates it. */
const MIN_REACH_PROBABILITY = 0.8;
/** Blocks reached with a lower probability are not cloned: the fast path exits to the original code instead. */
const MIN_BLOCK_PROBABILITY = 0.01;

interface IncomingFlow {
  probability: number;
  edges: Edge[];
}

/**
 * Walks the hot path from `firstConditional` and collects the biased conditions that can be hoisted to it. At unbiased
 * branches it follows all successors. Rare edges, and edges into loops or exception pads, exit to the original code.
 */
export class PathWalk implements HoistRegion {
  readonly conditions: HoistedCondition[] = [];
  readonly hoister: Hoister;
  stopReason: LegalityFailure = { code: 'alone', reason: 'none follows on the hot path' };
  readonly #analyses: FunctionAnalyses;
  readonly #firstConditional: Instruction;
  readonly #isClaimed: (block: Block) => boolean;
  readonly #visitedBlocks = new Map<Block, IncomingFlow>();
  readonly #pendingBlocks = new Map<Block, IncomingFlow>();
  readonly #writes: Instruction[] = [];
  readonly #writeCountBefore = new Map<Instruction, number>();
  #safeLoads: SafeLoadAnalysis | null = null;
  #instructionCount = 0;

  constructor(analyses: FunctionAnalyses, firstConditional: Instruction, isClaimed: (block: Block) => boolean) {
    this.#analyses = analyses;
    this.#firstConditional = firstConditional;
    this.#isClaimed = isClaimed;
    this.hoister = new Hoister(analyses.context.module, this);
    this.#pendingBlocks.set(firstConditional.parent, { probability: 1, edges: [] });
    while (this.#visitNextBlock());
  }

  /** Builds the scope that ends at the last of `conditions`. */
  buildScope(conditions: HoistedCondition[]): ChrScope {
    const requiredBlocks = new Set([conditions[conditions.length - 1].conditional.parent]);
    for (const block of requiredBlocks)
      for (const edge of this.#visitedBlocks.get(block)?.edges ?? []) requiredBlocks.add(edge.from);
    const blocks = new Map<Block, number>();
    for (const [block, { probability }] of this.#visitedBlocks)
      if (requiredBlocks.has(block)) blocks.set(block, probability);
    return { conditions, hoister: this.hoister, blocks, count: this.#firstConditional.parent.count };
  }

  getWritesBefore(instruction: Instruction): readonly Instruction[] | null {
    const writeCount = this.#writeCountBefore.get(instruction);
    return writeCount === undefined ? null : this.#writes.slice(0, writeCount);
  }

  resolveOperand(phiOrSelect: Instruction): Value | null {
    const condition = this.conditions.find(({ conditional }) => conditional === phiOrSelect);
    if (condition) return phiOrSelect.operands[condition.likelyArmIndex + 1];
    if (phiOrSelect.op !== 'phi') return null;
    const inputs =
      this.#visitedBlocks.get(phiOrSelect.parent)?.edges.map((edge) => phiOrSelect.operands[edge.predecessorIndex]) ??
      [];
    return inputs.every((input) => isSameValue(input, inputs[0])) ? inputs[0] : null;
  }

  getSafeLoads(): SafeLoadAnalysis {
    const { context, func, cache } = this.#analyses;
    return (this.#safeLoads ??= new SafeLoadAnalysis(
      context.module,
      func,
      this.#firstConditional,
      cache.dominatorTree,
    ));
  }

  /** Visits the pending block that is first in reverse postorder. Returns false when the walk is complete. */
  #visitNextBlock(): boolean {
    let nextEntry: [Block, IncomingFlow] | undefined;
    let pendingProbability = 0;
    for (const entry of this.#pendingBlocks) {
      pendingProbability += entry[1].probability;
      if (!nextEntry || this.#analyses.getRpoIndex(entry[0]) < this.#analyses.getRpoIndex(nextEntry[0]))
        nextEntry = entry;
    }
    if (!nextEntry || pendingProbability < MIN_REACH_PROBABILITY) return false;
    const [block, incoming] = nextEntry;
    this.#pendingBlocks.delete(block);
    if (incoming.probability < MIN_BLOCK_PROBABILITY) return true;
    this.#visitedBlocks.set(block, incoming);
    const start = block === this.#firstConditional.block ? this.#firstConditional : block.first;
    for (let instruction = start; instruction; instruction = instruction.next) {
      if (!this.#visitInstruction(instruction, incoming.probability)) return false;
    }
    const likelyEdge = this.conditions.at(-1)?.likelyEdge;
    const weightSum = sumSuccessorWeights(block);
    if (likelyEdge?.from === block) this.#followEdge(likelyEdge, incoming.probability);
    else if (block.terminator.op === 'invoke') this.#followEdge(block.successors[0], incoming.probability);
    else {
      for (const edge of block.successors) {
        this.#followEdge(
          edge,
          incoming.probability * (weightSum > 0 ? edge.weight / weightSum : 1 / block.successors.length),
        );
      }
    }
    return true;
  }

  #followEdge(edge: Edge, probability: number): void {
    const { to } = edge;
    const existingFlow = this.#pendingBlocks.get(to);
    if (existingFlow) {
      existingFlow.probability += probability;
      existingFlow.edges.push(edge);
    } else if (this.#analyses.canExtendPathTo(to) && !this.#isClaimed(to)) {
      this.#pendingBlocks.set(to, { probability, edges: [edge] });
    }
  }

  /** Returns whether the scope can extend past `instruction`. */
  #visitInstruction(instruction: Instruction, probability: number): boolean {
    const { module, options } = this.#analyses.context;
    this.#writeCountBefore.set(instruction, this.#writes.length);
    if (instruction.role !== 'executable') return true;
    const legalityFailure = this.#analyses.findCloneFailure(instruction);
    if (legalityFailure)
      return this.#stopWalk('not-copyable', `${legalityFailure} that follows cannot be cloned`, instruction);
    if (++this.#instructionCount > options.maxSize) {
      return this.#stopWalk('too-large', `none follows within ${options.maxSize} instructions`);
    }
    if (getMemoryEffects(module, instruction).writes) this.#writes.push(instruction);
    const condition = probability >= MIN_REACH_PROBABILITY ? this.#analyses.getCandidateCondition(instruction) : null;
    return !condition || this.#tryAddCondition(condition, probability);
  }

  #tryAddCondition(condition: BiasedCondition, probability: number): boolean {
    const block = condition.conditional.parent;
    const operand = this.hoister.hoistValue(condition.conditional.operands[0]);
    if (!('kind' in operand)) {
      const reason = `the next one, in block ${block.label}, depends on ${operand.reason}`;
      return this.#stopWalk(operand.code, reason, operand.blocker);
    }
    // `block` is also reached from outside this path. Assume that every execution of the unlikely arm comes from this
    // path, which gives a lower bound on `bias`.
    const pathFraction = Math.min(1, (this.#firstConditional.parent.count * probability) / block.count);
    const bias = 1 - (1 - condition.bias) / pathFraction;
    if (
      bias < this.#analyses.context.options.bias - TOLERANCE ||
      (operand.kind === 'constant' && !isSameValue(operand, condition.expected))
    ) {
      return this.#stopWalk(
        'other-paths',
        `the bias of the next one, in block ${block.label}, may not hold on this path`,
      );
    }
    this.conditions.push({
      ...condition,
      bias: operand.kind === 'constant' ? 1 : bias,
      operand,
      relativeFrequency: probability,
    });
    return true;
  }

  #stopWalk(code: RemarkCode, reason: string, blocker?: Instruction): false {
    this.stopReason = { code, reason, blocker };
    return false;
  }
}
