import { assertDefined } from '../../../../core/errors.ts';
import { computeBenefit, createEstimate } from '../../../../../shared/cost-estimate.ts';
import { isInlinedByLlvm, isSelfRecursive } from '../../analysis/llvm-inliner.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { toFunctionName, toSymbol } from '../../ir/names.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { createTemporaryClone } from '../../transform/clone-function.ts';
import { extractRegion } from '../../transform/extract/extract-region.ts';
import { inlineCall } from '../../transform/inline/inline-call.ts';
import { checkCalleeInlinable, checkCallSiteInlinable } from '../../transform/inline/legality.ts';
import { setEntryCount } from '../../transform/scale-profile.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import type { PassContext } from '../../../../core/pass/pass.ts';
import { groupBy } from '../../../../core/group-by.ts';
import { estimateCodegenNoise } from '../profitability.ts';
import type { PartialInlineOptions } from './options.ts';
import {
  estimatePartialInlining,
  planPartialInlining,
  type ProfitabilityFailure,
  type PartialInlinePlan,
} from './plan.ts';
import { toLegalityFailure } from '../../../../core/pass/legality.ts';

type Context = PassContext<PartialInlineOptions, LlvmModule>;

/** A call costs several instructions, so a call site is hot at this fraction of the hot count threshold. */
const HOT_CALL_FRACTION = 1 / 8;

export class PartialInliner {
  readonly #context: Context;
  readonly #module: LlvmModule;
  readonly #isRecursiveOnly: boolean;
  readonly #minCallCount: number;
  readonly #loadedFunctions = new Map<string, Func | null>();
  /** The hot direct calls in the loaded functions, by callee. */
  readonly #hotCallsByCallee = new Map<string, Instruction[]>();
  readonly #modifiedFunctions = new Set<Func>();
  /** The callees that lost unreachable blocks, which alone is no reason to save them. */
  readonly #prunedCallees = new Set<Func>();
  readonly #growthByCaller = new Map<Func, number>();

  constructor(context: Context, { isRecursiveOnly }: { isRecursiveOnly: boolean }) {
    this.#isRecursiveOnly = isRecursiveOnly;
    this.#context = context;
    this.#module = context.module;
    const { hot, cold } = context.module.profileThresholds;
    this.#minCallCount = Math.max(hot * HOT_CALL_FRACTION, cold + 1);
  }

  run(): void {
    const module = this.#module;
    const executedFunctions = module.listFunctions().filter(({ entryCount }) => entryCount > 0);
    const callees = executedFunctions
      .filter(({ entryCount, blockCount }) => entryCount >= this.#minCallCount && blockCount > 1)
      .sort((a, b) => b.entryCount - a.entryCount);
    if (callees.length === 0) return;
    const hotFunctions = executedFunctions.filter(
      (info) => info.entryCount >= this.#minCallCount || module.getBlockCountUpperBound(info) >= this.#minCallCount,
    );
    const callers = module.symbols.collectUsers(hotFunctions.map(({ name }) => toSymbol(name)));
    callees.forEach(({ name }, index) => {
      this.#context.reportProgress(index, callees.length);
      this.#processCallee(name, callers.get(toSymbol(name))?.map(toFunctionName) ?? []);
    });
    for (const func of this.#modifiedFunctions) {
      removeUnreachableBlocks(func);
      module.save(func);
    }
    for (const func of this.#loadedFunctions.values())
      if (func && !this.#modifiedFunctions.has(func) && !this.#prunedCallees.has(func))
        this.#context.releaseFunction(func);
  }

  /** If `context.onlyFunction` is set, only calls from and to that function are considered. */
  #processCallee(name: string, callers: string[]): void {
    const { onlyFunction } = this.#context;
    if (this.#isRecursiveOnly && !callers.includes(name)) return;
    const allowedCallers =
      onlyFunction === null || onlyFunction === name ? callers : callers.filter((caller) => caller === onlyFunction);
    const callee = allowedCallers.length > 0 ? this.#loadFunction(name) : null;
    if (!callee || !(callee.entryCount >= this.#minCallCount)) return;
    if (this.#isRecursiveOnly && !isSelfRecursive(callee)) return;
    const plan = this.#planCallee(callee);
    if ('code' in plan) {
      return this.#context.emitRemark(name, {
        kind: 'missed',
        ...plan,
        anchor: callee.entry,
        weight: callee.entryCount,
      });
    }
    const isRedundant = isInlinedByLlvm(this.#module, callee);
    for (const caller of allowedCallers) this.#loadFunction(caller);
    const hotCalls = (this.#hotCallsByCallee.get(toSymbol(name)) ?? []).filter(
      ({ block }) =>
        block?.func && (onlyFunction === null || onlyFunction === name || block.func.name === onlyFunction),
    );
    const calls = (this.#isRecursiveOnly ? this.#filterProfitableCallers(hotCalls, callee, plan) : hotCalls)
      .sort((a, b) => b.parent.count - a.parent.count)
      .filter((call) => this.#acceptCallSite(call, callee, plan, isRedundant));
    if (calls.length > 0) this.#inlineHotPart(callee, plan, calls);
  }

  /** Keeps the calls of each caller that gains more from all of them than it may lose in register allocation. */
  #filterProfitableCallers(calls: Instruction[], callee: Func, plan: PartialInlinePlan): Instruction[] {
    const callsByCaller = groupBy(calls, (call) => assertDefined(call.parent.func, 'function'));
    return [...callsByCaller].flatMap(([caller, callerCalls]) => {
      const callCount = callerCalls.reduce((sum, call) => sum + call.parent.count, 0);
      const value = computeBenefit(estimatePartialInlining(callCount, callee, plan));
      const threshold = estimateCodegenNoise(caller);
      if (value > threshold) return callerCalls;
      const reason = `Inlining the hot part of ${callee.name} would save too small a fraction of the caller's instructions.`;
      const remarkFields = { reason, value, threshold, anchor: callerCalls[0], weight: callCount };
      this.#context.emitRemark(caller.name, { kind: 'missed', code: 'no-gain', ...remarkFields });
      return [];
    });
  }

  #planCallee(callee: Func): PartialInlinePlan | ProfitabilityFailure {
    if (removeUnreachableBlocks(callee)) this.#prunedCallees.add(callee);
    const plan = planPartialInlining(this.#module, callee, this.#context.options);
    const failure = 'code' in plan ? null : checkCalleeInlinable(this.#module, callee);
    return failure ? { ...failure, reason: `${callee.name} cannot be inlined: ${failure.reason}.` } : plan;
  }

  #acceptCallSite(call: Instruction, callee: Func, plan: PartialInlinePlan, isRedundant: boolean): boolean {
    const caller = assertDefined(call.parent.func, 'function');
    const savedCallCount = call.parent.count * plan.savedCallFraction;
    const growth = (this.#growthByCaller.get(caller) ?? 0) + plan.size;
    const failure = this.#checkCallSite(call, callee, plan, growth);
    if (failure) {
      this.#context.emitRemark(caller.name, { kind: 'missed', ...failure, anchor: call, weight: call.parent.count });
      return false;
    }
    this.#growthByCaller.set(caller, growth);
    const remainderNote =
      plan.regions.length > 0 ? '' : ' The remainder is smaller than a call, so it was inlined too.';
    this.#context.emitRemark(caller.name, {
      kind: 'applied',
      code: 'inlined-hot-part',
      reason: `Inlined about ${Math.round(plan.size)} instructions of ${callee.name}, which eliminates ${Math.round(plan.savedCallFraction * 100)}% of these calls.${remainderNote}`,
      value: plan.savedCallFraction,
      threshold: this.#context.options.minShare,
      anchor: call,
      weight: savedCallCount,
      estimate: isRedundant ? createEstimate() : estimatePartialInlining(call.parent.count, callee, plan),
    });
    return true;
  }

  #checkCallSite(
    call: Instruction,
    callee: Func,
    plan: PartialInlinePlan,
    growth: number,
  ): ProfitabilityFailure | null {
    const { parent } = call;
    const isRecursive = parent.func === callee && !plan.outlinedBlocks.has(parent);
    const failure = isRecursive
      ? toLegalityFailure('not-inlinable', 'its hot part is recursive')
      : checkCallSiteInlinable(this.#module, call, callee);
    if (failure) return { ...failure, reason: `${callee.name} cannot be inlined here: ${failure.reason}.` };
    const maxGrowth = this.#context.options.maxGrowth;
    if (growth > maxGrowth) {
      const reason = `Inlining ${callee.name} would exceed the caller's growth budget of ${maxGrowth} instructions.`;
      return { code: 'growth-budget', reason, value: growth, threshold: maxGrowth };
    }
    const savedCallCount = parent.count * plan.savedCallFraction;
    const reason = `Inlining the hot part of ${callee.name} would eliminate only ${Math.round(savedCallCount)} calls.`;
    return savedCallCount < this.#minCallCount
      ? { code: 'few-calls', reason, value: savedCallCount, threshold: this.#minCallCount }
      : null;
  }

  /** Splits a temporary clone, so that the body of `callee` is preserved for other direct and indirect callers. */
  #inlineHotPart(callee: Func, plan: PartialInlinePlan, calls: Instruction[]): void {
    const module = this.#module;
    const totalCallCount = calls.reduce((sum, call) => sum + call.parent.count, 0);
    const { clone: stub, copies } = createTemporaryClone(callee);
    setEntryCount(module.metadata, stub, totalCallCount);
    plan.regions.forEach((region, index) => {
      const blocks = region.blocks.map((block) => assertDefined(copies.blocks.get(block), 'cloned block'));
      const name = module.makeUniqueName(`${callee.name}.rest.${index + 1}`);
      const isCold = blocks.every(({ count }) => count <= module.profileThresholds.cold);
      const outlinedFunction = extractRegion(module, blocks, { name, isCold });
      module.save(outlinedFunction);
      this.#recordHotCalls(outlinedFunction.blocks);
    });
    // A recursive call also has a clone in the outlined remainder.
    const clonedCalls = calls.map((call) => copies.values.get(call)).filter((clone) => clone?.kind === 'instruction');
    for (const call of [...calls, ...clonedCalls]) {
      this.#modifiedFunctions.add(assertDefined(call.parent.func, 'function'));
      this.#recordHotCalls(inlineCall(module, call, stub).blocks.values());
    }
    setEntryCount(module.metadata, callee, Math.max(0, callee.entryCount - totalCallCount));
    this.#modifiedFunctions.add(callee);
  }

  #loadFunction(name: string): Func | null {
    let func = this.#loadedFunctions.get(name);
    if (func !== undefined) return func;
    this.#loadedFunctions.set(name, (func = this.#context.tryLoadFunction(name)));
    if (!func) return null;
    this.#module.computeCounts(func);
    this.#recordHotCalls(func.blocks);
    return func;
  }

  #recordHotCalls(blocks: Iterable<Block>): void {
    for (const block of blocks) {
      for (let call = block.count >= this.#minCallCount ? block.first : null; call; call = call.next) {
        const symbol = getCalleeSymbol(call);
        if (symbol && !this.#hotCallsByCallee.get(symbol)?.push(call)) this.#hotCallsByCallee.set(symbol, [call]);
      }
    }
  }
}
