import { findOrderDependentInstructions } from '../../analysis/address-compares.ts';
import { isExceptionPad } from '../../ir/details.ts';
import { getNonDuplicableReason } from '../../analysis/effects.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { RemarkInput } from '../../../../core/pass/pass.ts';
import { getBiasedCondition, type BiasedCondition } from './biased-conditions.ts';
import type { GainModel } from './cost-model.ts';
import type { HoistedCondition } from './scope.ts';
import type { ChrContext } from './options.ts';
import type { AnalysisCache } from '../../../../core/pass/analysis-cache.ts';

/** Tolerance for floating-point rounding errors in derived counts and probabilities. */
export const TOLERANCE = 1e-9;
/** In a function with a hot entry count, a block is hot if its count is at least this fraction of the entry count. */
const HOT_FRACTION_OF_ENTRY_COUNT = 0.1;

/** Queries on `func` for one phase of `chr`. Any edit of `func` invalidates them. */
export class FunctionAnalyses {
  readonly func: Func;
  readonly context: ChrContext;
  readonly gainModel: GainModel;
  readonly cache: AnalysisCache;
  readonly blocksInRpo: readonly Block[];
  readonly hotCountThreshold: number;
  readonly #minTotalGain: number;
  readonly #rpoIndexByBlockId: Int32Array;
  #orderDependentInstructions: Set<Instruction> | undefined;

  constructor(func: Func, context: ChrContext, gainModel: GainModel) {
    this.gainModel = gainModel;
    this.func = func;
    this.context = context;
    this.cache = context.getAnalyses(func);
    this.cache.ensureCounts();
    this.#minTotalGain = gainModel.computeMinTotalGain(func);
    this.blocksInRpo = this.cache.reversePostorder;
    this.#rpoIndexByBlockId = new Int32Array(func.blockIdLimit);
    this.blocksInRpo.forEach((block, i) => (this.#rpoIndexByBlockId[block.id] = i));
    const { hot } = context.module.profileThresholds;
    this.hotCountThreshold =
      func.entryCount >= hot ? Math.min(hot, func.entryCount * HOT_FRACTION_OF_ENTRY_COUNT) : hot;
  }

  computeGain(conditions: readonly HoistedCondition[]): number {
    return this.gainModel.computeGain(conditions, this.context.options);
  }

  /** Returns the minimum gain per execution of a merged test that executes `count` times. */
  getMinGain(kind: keyof GainModel['minGains'], count: number): number {
    return Math.max(this.gainModel.minGains[kind], this.#minTotalGain / count);
  }

  getRpoIndex(block: Block): number {
    return this.#rpoIndexByBlockId[block.id];
  }

  isHot(block: Block): boolean {
    return block.count >= this.hotCountThreshold * (1 - TOLERANCE);
  }

  hasHotCycle(): boolean {
    const isHeader = (block: Block): boolean =>
      block.predecessors.some(({ from }) => this.getRpoIndex(from) >= this.getRpoIndex(block));
    return this.blocksInRpo.some((block) => this.isHot(block) && isHeader(block));
  }

  /** Whether `conditional` depends on a comparison with a symbol that the linker may make equal to another one. */
  isOrderDependent(conditional: Instruction): boolean {
    this.#orderDependentInstructions ??= findOrderDependentInstructions(this.context.module, this.func);
    const [condition] = conditional.operands;
    return condition.kind === 'instruction' && this.#orderDependentInstructions.has(condition);
  }

  /** Returns null unless `conditional` is in scope, is movable, is not constant, and has a bias of at least `options.bias`. */
  getCandidateCondition(conditional: Instruction): BiasedCondition | null {
    const condition = getBiasedCondition(this.context.module, conditional);
    const isEligible =
      condition && conditional.operands[0].kind !== 'constant' && this.context.isBlockInScope(conditional.parent);
    const isBiased = isEligible && condition.bias >= this.context.options.bias - TOLERANCE;
    return isBiased && !this.isOrderDependent(conditional) ? condition : null;
  }

  /** Returns a noun phrase that describes why `instruction` cannot be cloned, or null if it can. */
  findCloneFailure(instruction: Instruction): string | null {
    if (instruction.op === 'alloca')
      return instruction.block === this.func.entry && isStaticAlloca(instruction) ? null : 'a stack allocation';
    return getNonDuplicableReason(this.context.module, instruction);
  }

  /** Returns whether `block` is neither the target of a back edge nor an exception pad. */
  canExtendPathTo(block: Block): boolean {
    const rpoIndex = this.getRpoIndex(block);
    const firstNonPhi = block.firstNonPhi;
    return (
      block.predecessors.every(({ from }) => this.getRpoIndex(from) < rpoIndex) &&
      !(firstNonPhi && isExceptionPad(firstNonPhi))
    );
  }

  emitRemark(remarkInput: RemarkInput): void {
    this.context.emitRemark(this.func.name, remarkInput);
  }
}

export function isStaticAlloca(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  return op === 'alloca' && !instruction.hasFlag('inalloca') && operands.every(({ kind }) => kind === 'constant');
}

export function formatProbability(probability: number): string {
  return `${Number((probability * 100).toFixed(probability > 0.99 && probability < 1 ? 3 : 1))}%`;
}
