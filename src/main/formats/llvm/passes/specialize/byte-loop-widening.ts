import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { makeCall, makeCompare, makeFreeze, makeSelect } from '../../ir/build.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { getIntType, POINTER } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName, splitEdge } from '../../../../core/transform/blocks.ts';
import { Emitter } from './emitter.ts';
import { defineHelper, getHelperSymbol, canCallHelpers, type HelperFunction } from './helper-functions.ts';
import type { SpecializationState } from './state.ts';
import { ByteCompareLoop, type LoopBound } from './byte-compare-loop.ts';
import { defineStage } from './stage.ts';

const I64 = getIntType(64);
/** In instructions: the cost of one iteration, the fixed cost per loop entry, and the code growth. */
const ITERATION_COST = 7;
const SETUP_COST = 14;
const CODE_GROWTH = 24;

/** Uses inline assembly, because an IR `load` of out-of-bounds or uninitialized bytes is undefined. */
const formatWordLoad = (address: string): string =>
  `call i64 asm "movq $1, $0", "=r,*m"(ptr elementtype(i64) ${address}) nounwind willreturn memory(argmem: read)`;

/**
 * Returns a lower bound on the length of the common prefix, at most `%limit`. Like `strcmp`, it may read past the first
 * mismatch. It never crosses a page boundary: it stops at the last word of a page, which starts at offset 4088.
 */
const EQUAL_BYTES_HELPER: HelperFunction = {
  name: 'equal_bytes',
  returnType: 'i64',
  parameters: 'ptr %a, ptr %b, i64 %limit',
  declarations: ['i64 @llvm.cttz.i64(i64, i1)', 'i64 @llvm.umin.i64(i64, i64)'],
  body: `
entry:
  br label %next
next:
  %done = phi i64 [ 0, %entry ], [ %further, %equal ]
  %more = icmp ult i64 %done, %limit
  br i1 %more, label %locate, label %end, LIKELY
locate:
  %a.at = getelementptr i8, ptr %a, i64 %done
  %b.at = getelementptr i8, ptr %b, i64 %done
  %a.address = ptrtoint ptr %a.at to i64
  %b.address = ptrtoint ptr %b.at to i64
  %a.offset = and i64 %a.address, 4088
  %b.offset = and i64 %b.address, 4088
  %a.inside = icmp ne i64 %a.offset, 4088
  %b.inside = icmp ne i64 %b.offset, 4088
  %inside = and i1 %a.inside, %b.inside
  br i1 %inside, label %compare, label %end, LIKELY
compare:
  %a.word = ${formatWordLoad('%a.at')}
  %b.word = ${formatWordLoad('%b.at')}
  %bits = xor i64 %a.word, %b.word
  %differs = icmp ne i64 %bits, 0
  br i1 %differs, label %found, label %equal
equal:
  %further = add i64 %done, 8
  br label %next
found:
  %bit = call i64 @llvm.cttz.i64(i64 %bits, i1 true)
  %byte = lshr i64 %bit, 3
  %first = add i64 %done, %byte
  br label %end
end:
  %count = phi i64 [ %done, %next ], [ %done, %locate ], [ %first, %found ]
  %result = call i64 @llvm.umin.i64(i64 %count, i64 %limit)
  ret i64 %result`,
};

export const byteLoopWideningStage = defineStage(
  [
    {
      name: 'byte-loop-widening',
      summary: 'Widen hot byte-compare loops. It reads up to seven bytes past the end of an object',
      enabledBy: ['scans'],
    },
  ],
  widenByteLoops,
);

/** Advances hot byte-compare loops to the first mismatch, found eight bytes at a time. Returns the modified blocks. */
function widenByteLoops(state: SpecializationState): Block[] {
  if (!state.isX64Linux || !canCallHelpers(state.module, state.func)) return [];
  return state.getHotBlocks().flatMap((header) => {
    const loop = ByteCompareLoop.matchHeader(state.module, header);
    if (!loop || isWidened(loop)) return [];
    const benefit = (header.count - loop.entry.count) * ITERATION_COST - loop.entry.count * SETUP_COST;
    const description = 'Widening the byte-compare loop to eight bytes';
    return state.tryAcceptCandidate({
      anchor: header,
      code: 'wide-scan',
      description,
      estimate: createEstimate({ removedInstructions: benefit, codeGrowth: CODE_GROWTH }),
    })
      ? [skipEqualPrefix(state, loop), header]
      : [];
  });
}

function isWidened({ entry }: ByteCompareLoop): boolean {
  return entry.from
    .getInstructions()
    .some((instruction) => getCalleeSymbol(instruction) === getHelperSymbol(EQUAL_BYTES_HELPER.name));
}

/** Adjusts only the initial phi values. The original loop runs the last iteration, so its exit values are unchanged. */
function skipEqualPrefix({ module }: SpecializationState, loop: ByteCompareLoop): Block {
  const [header] = loop.blocks;
  const [{ compare, addresses }] = loop.comparisons;
  const preheader = splitEdge(loop.entry, deriveName(header, 'skip'));
  const entryIndex = loop.entry.predecessorIndex;
  const emitter = new Emitter(preheader.terminator, compare);
  const emitInitialValue = (value: Value): Value => {
    if (!loop.isDefinedInLoop(value)) return value;
    if (value.op === 'phi') return value.operands[entryIndex];
    const clone = value.copy(value.operands.map(emitInitialValue));
    clone.flags = clone.attachments = '';
    return emitter.add(clone);
  };
  const limit = loop.bounds
    .map((bound) => emitTripCount(emitter, { ...bound, counter: emitInitialValue(bound.counter) }))
    .reduce((a, b) => emitter.add(makeSelect(emitter.add(makeCompare('ult', a, b)), a, b)), makeIntConstant(I64, -1));
  const skippedByteCount = emitter.add(
    makeCall(I64, defineHelper(module, EQUAL_BYTES_HELPER), [...addresses.map(emitInitialValue), limit]),
  );
  for (const phi of header.getPhis())
    phi.setOperand(entryIndex, emitter.emitOffset(phi.operands[entryIndex], skippedByteCount));
  return preheader;
}

/** Freezes `counter` and `limit`, which may be poison if the original loop exits before it evaluates the bound. */
function emitTripCount(emitter: Emitter, { counter, predicate, limit }: LoopBound): Value {
  const [from, to] = [counter, limit].map((value) =>
    emitter.add(makeFreeze(value.type === POINTER ? emitter.emitCast('ptrtoint', value, I64) : value)),
  );
  const isInBounds = emitter.add(makeCompare(predicate, from, to));
  const tripCount = emitter.add(
    makeSelect(isInBounds, emitter.emitBinary('sub', to, from), makeIntConstant(from.type, 0)),
  );
  return tripCount.type === I64 ? tripCount : emitter.emitCast('zext', tripCount, I64);
}
