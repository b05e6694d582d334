import type { LlvmModule } from '../../module.ts';
import { isHotCount } from '../../profile/thresholds.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { estimateCodeSize } from '../../transform/code-size.ts';
import { tryAcceptCandidate, type Candidate } from '../profitability.ts';
import type { SpecializeContext, SpecializeOptions } from './options.ts';
import type { RemarkCode } from '../../../../core/pass/remark-codes.ts';
import type { AnalysisCache } from '../../../../core/pass/analysis-cache.ts';
import { getTargetInfo } from '../../ir/target-info.ts';

/** Code growth, in instructions, that every function is allowed in addition to `options.growth`. */
const BASE_SIZE_BUDGET = 300;

/** Per-function state of the pass, including the remaining size budget. `func` must have block counts. */
export class SpecializationState {
  readonly func: Func;
  readonly context: SpecializeContext;
  readonly module: LlvmModule;
  readonly options: SpecializeOptions;
  readonly analyses: AnalysisCache;
  readonly hotCountThreshold: number;
  /** Whether to make the edits that LLVM would make by itself. */
  readonly allowsRedundantEdits: boolean;
  #remainingSizeBudget: number;

  constructor(func: Func, context: SpecializeContext, allowsRedundantEdits: boolean) {
    this.allowsRedundantEdits = allowsRedundantEdits;
    this.func = func;
    this.context = context;
    this.module = context.module;
    this.options = context.options;
    this.analyses = context.getAnalyses(func);
    this.hotCountThreshold = context.module.profileThresholds.hot;
    this.#remainingSizeBudget = BASE_SIZE_BUDGET + this.options.growth * estimateCodeSize(func.blocks);
  }

  get isX64Linux(): boolean {
    return getTargetInfo(this.module).isX64Linux;
  }

  isHot({ count }: { count: number }): boolean {
    return isHotCount(this.module.profileThresholds, count);
  }

  getHotBlocks(): Block[] {
    return this.func.blocks.filter((block) => this.isHot(block));
  }

  /** Returns whether `candidate` is profitable and within budget, and if so deducts its code growth. */
  tryAcceptCandidate(candidate: Candidate): boolean {
    if (candidate.isRedundant && !this.allowsRedundantEdits) return false;
    const limits = { minBenefitPerInstruction: this.options.price, remainingSizeBudget: this.#remainingSizeBudget };
    if (!tryAcceptCandidate(this.context, this.func, candidate, limits)) return false;
    this.#remainingSizeBudget -= candidate.estimate.codeGrowth;
    return true;
  }

  emitMissedRemark(anchor: Instruction, code: RemarkCode, reason: string, blocker?: Instruction): void {
    this.context.emitRemark(this.func.name, {
      kind: 'missed',
      code,
      reason,
      weight: anchor.parent.count,
      anchor,
      blocker,
    });
  }
}
