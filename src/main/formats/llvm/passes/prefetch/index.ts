import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, POINTER, VOID } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import type { FunctionPass, PassContext } from '../../../../core/pass/pass.ts';
import { getFractionAtMost } from '../../../../core/profile/probes.ts';
import { formatShortPercent } from '../../../../core/view/captions.ts';
import { makeCall, makeFreeze } from '../../ir/build.ts';
import { makeIntConstant, makeSymbolAddress } from '../../ir/constants.ts';
import { declareFunction } from '../../ir/declarations.ts';
import type { LlvmModule } from '../../module.ts';
import { getHistogram, getMissRate, setSiteProbes } from '../../profile/probes.ts';
import { canTransformProbedFunction, hasProbeResults } from '../probed-functions.ts';
import { tryAcceptCandidate } from '../profitability.ts';
import { Emitter } from '../specialize/emitter.ts';
import { emitFutureAddress, findAddressSlice } from './look-ahead.ts';
import { CACHE_LINE_BYTES, findStream } from './streams.ts';

type PrefetchOptions = { distance: number; minMissRate: number; strides: boolean; indirect: boolean };
type PrefetchContext = PassContext<PrefetchOptions, LlvmModule>;

/** Far below a full miss: many simulated misses hit the last-level cache, or overlap with others. */
const SAVED_CYCLES_PER_MISS = 20;
/** Computing whether the later iteration exists, and selecting its counter. */
const BOUND_CHECK_COST = 4;

export const prefetchPass: FunctionPass<PrefetchOptions, LlvmModule> = {
  scope: 'function',
  name: 'prefetch',
  summary: 'Prefetch for loads that miss the simulated cache, by their recorded strides or a later loop iteration',
  options: {
    distance: { default: 32, min: 1, max: 256, help: 'How many executions of a load ahead to prefetch.' },
    minMissRate: { default: 0.2, min: 0, max: 1, help: 'Minimum simulated cache misses per execution.' },
    strides: { default: true, help: 'Prefetch for large strides, and for linked objects that lie in address order.' },
    indirect: { default: true, help: 'Prefetch for computed addresses in loops, such as a[b[i]].' },
  },
  supportsBlockSelection: true,
  needsProfile: true,
  shouldRunOn: hasProbeResults,
  run: insertPrefetches,
};

interface PrefetchPlan {
  description: string;
  /** The fraction of the load's misses that it prevents. */
  coverage: number;
  instructionCount: number;
  emitAddresses(emitter: Emitter): Value[];
}

function insertPrefetches(func: Func, context: PrefetchContext): boolean {
  const { module, options } = context;
  if (module.layout.getIndexBits(POINTER) !== 64 || !canTransformProbedFunction(func, context)) return false;
  context.getAnalyses(func).ensureCounts();
  let changed = false;
  for (const load of func.blocks.flatMap((block) => (context.isBlockInScope(block) ? block.getInstructions() : []))) {
    const isCandidate = load.op === 'load' && load.flags === '' && load.operands[0].type === POINTER;
    const missRate = isCandidate ? getMissRate(module.metadata, load, 'cacheMisses') : null;
    if (missRate === null || missRate < options.minMissRate) continue;
    const plan = planPrefetch(func, load, missRate, context);
    if (!plan) continue;
    const { count } = load.parent;
    const estimate = createEstimate({
      addedInstructions: count * plan.instructionCount,
      savedStallCycles: count * missRate * plan.coverage * SAVED_CYCLES_PER_MISS,
      codeGrowth: plan.instructionCount,
    });
    const description = `Prefetching for a load with ${plan.description} and a simulated miss rate of ${formatShortPercent(missRate)}`;
    if (!tryAcceptCandidate(context, func, { anchor: load, code: 'prefetched', description, estimate })) continue;
    const emitter = new Emitter(load, load);
    for (const address of plan.emitAddresses(emitter)) emitPrefetch(module, emitter, address);
    // The misses are no longer those that were recorded, and a second run of the pass must not repeat the prefetch.
    setSiteProbes(module.metadata, load, null);
    changed = true;
  }
  return changed;
}

/** Returns null if there is no plan, with a missed remark unless the hardware prefetches the load. */
function planPrefetch(func: Func, load: Instruction, missRate: number, context: PrefetchContext): PrefetchPlan | null {
  const { module, options } = context;
  const stream = options.strides ? findStream(module.metadata, load, options.distance) : null;
  if (stream) {
    return {
      description: stream.description,
      coverage: stream.regularFraction,
      instructionCount: stream.offsets.length,
      emitAddresses: (emitter) =>
        stream.offsets.map((offset) => emitter.emitOffset(load.operands[0], makeIntConstant(getIntType(64), offset))),
    };
  }
  if (isSequential(module, load)) return null;
  const slice = options.indirect ? findAddressSlice(module, context.getAnalyses(func), load) : null;
  if (slice && 'instructions' in slice) {
    return {
      description: 'an address that a later iteration computes',
      coverage: 1,
      instructionCount: slice.instructions.length + 2 + (slice.countedLoop ? BOUND_CHECK_COST : 0),
      emitAddresses: (emitter) => [emitter.add(makeFreeze(emitFutureAddress(slice, load, options.distance)))],
    };
  }
  const failure = slice ?? {
    code: 'unknown-address',
    reason: 'Neither its strides nor its loop predict the address of this load.',
  };
  context.emitRemark(func.name, { kind: 'missed', weight: load.parent.count * missRate, anchor: load, ...failure });
  return null;
}

function isSequential({ metadata }: LlvmModule, load: Instruction): boolean {
  const histograms = (['stride', 'backwardStride'] as const).flatMap(
    (kind) => getHistogram(metadata, load, kind) ?? [],
  );
  const total = histograms.reduce((sum, histogram) => sum + histogram.total, 0);
  return histograms.some(
    (histogram) => getFractionAtMost(histogram, 8 * CACHE_LINE_BYTES - 1) * histogram.total > 0.9 * total,
  );
}

/** A read prefetch of data into every cache level. It has no effect on any address, even an unmapped one. */
function emitPrefetch(module: LlvmModule, emitter: Emitter, address: Value): void {
  declareFunction(module, 'void @llvm.prefetch.p0(ptr, i32, i32, i32) nofree nosync nounwind willreturn');
  const modes = [0, 3, 1].map((mode) => makeIntConstant(getIntType(32), mode));
  emitter.add(makeCall(VOID, makeSymbolAddress('@llvm.prefetch.p0'), [address, ...modes]));
}
