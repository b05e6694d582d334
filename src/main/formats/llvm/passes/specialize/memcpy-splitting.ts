import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { getAttachment } from '../../ir/attachments.ts';
import { getAttributeArgument } from '../../ir/attributes.ts';
import { makeInstruction } from '../../ir/build.ts';
import { makeIntConstant, getUnsignedValue } from '../../ir/constants.ts';
import { getCalleeSymbol, getCallSite } from '../../ir/details.ts';
import { getNonDuplicableReason } from '../../analysis/effects.ts';
import { RECORD_COPY_STALL_CYCLES } from '../../analysis/machine-cost.ts';
import { parseNumberOperand } from '../../ir/metadata.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, VOID } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { getFunctionAttributes } from '../../transform/function-attributes.ts';
import { Emitter } from './emitter.ts';
import type { SpecializationState } from './state.ts';
import { defineStage } from './stage.ts';

const WORD_BYTES = 8;
const MAX_COPY_BYTES = 16;

export const memcpySplittingStage = defineStage(
  [
    {
      name: 'memcpy-splitting',
      summary: 'Split hot copies of small structs into one load and store per field',
      enabledBy: ['copies'],
    },
  ],
  splitMemoryCopies,
);

/**
 * Splits small struct copies into one load and store per field, because a wide load after narrower stores to the same
 * bytes causes a store forwarding stall. Returns the modified blocks.
 */
function splitMemoryCopies(state: SpecializationState): Block[] {
  // A sanitizer copies its shadow state for a `memcpy`, but checks a load as a use of the value.
  const attributes = getFunctionAttributes(state.module, state.func);
  if ([...attributes.keys()].some((name) => name.startsWith('sanitize_'))) return [];
  const copies = state
    .getHotBlocks()
    .flatMap((block) => block.getInstructions().filter((call) => isSmallCopy(state, call)));
  const layouts = copies.map((call) => getFieldBoundaries(state, call));
  return copies.flatMap((call, i) => {
    // A `memmove` within an array has no field metadata. Use the layout of another copy of the same size.
    const isMove = getCalleeSymbol(call)?.startsWith('@llvm.memmove');
    const boundaries = isMove ? layouts.find((layout) => layout?.at(-1) === getCopySize(call)) : layouts[i];
    const block = call.parent;
    const description = 'Splitting the memory copy by field';
    if (!boundaries) return [];
    // A load and a store for each field replace one vector load and store.
    const codeGrowth = 2 * (boundaries.length - 2);
    const estimate = createEstimate({
      addedInstructions: block.count * codeGrowth,
      savedStallCycles: block.count * RECORD_COPY_STALL_CYCLES,
      codeGrowth,
    });
    if (!state.tryAcceptCandidate({ anchor: call, code: 'split-copy', description, estimate })) return [];
    splitMemoryCopy(state, call, boundaries);
    return [block];
  });
}

const getCopySize = (copy: Instruction): number => Number(getUnsignedValue(copy.operands[3]) ?? NaN);

function isSmallCopy({ module }: SpecializationState, call: Instruction): boolean {
  if (call.op !== 'call' || !/^@llvm\.mem(cpy|move)\.p0\.p0/.test(getCalleeSymbol(call) ?? '')) return false;
  if (getNonDuplicableReason(module, call) || getCallSite(call).bundles.length > 0) return false;
  return (
    getCopySize(call) > WORD_BYTES && getCopySize(call) <= MAX_COPY_BYTES && getUnsignedValue(call.operands[4]) === 0n
  );
}

/** Returns the sorted byte offsets of the field boundaries, or null if a field is larger than `WORD_BYTES`. */
function getFieldBoundaries({ module }: SpecializationState, call: Instruction): number[] | null {
  const size = getCopySize(call);
  const fields = module.metadata.get(getAttachment(call.attachments, 'tbaa.struct'))?.operands ?? [];
  const boundaries = new Set([0, size]);
  for (let i = 0; i < fields.length; i += 3)
    boundaries
      .add(parseNumberOperand(fields[i]))
      .add(parseNumberOperand(fields[i]) + parseNumberOperand(fields[i + 1]));
  const sortedBoundaries = [...boundaries].sort((a, b) => a - b);
  const areFieldsWordSized = sortedBoundaries.every(
    (boundary, i) =>
      Number.isInteger(boundary) && (i === 0 ? boundary === 0 : boundary - sortedBoundaries[i - 1] <= WORD_BYTES),
  );
  return areFieldsWordSized && sortedBoundaries.at(-1) === size ? sortedBoundaries : null;
}

/** Emits all loads before the stores, because the source and destination may overlap. */
function splitMemoryCopy({ module, isX64Linux }: SpecializationState, call: Instruction, boundaries: number[]): void {
  const emitter = new Emitter(call, call);
  const emitFieldAddress = (argumentIndex: number, offset: number): { address: Value; alignment: number } => {
    const pointerAttributes = module.attributes.expandGroups(getCallSite(call).argumentAttributes[argumentIndex]);
    const base = call.operands[argumentIndex + 1];
    return {
      address: offset === 0 ? base : emitter.emitOffset(base, makeIntConstant(getIntType(64), offset)),
      alignment: Math.min(Number(getAttributeArgument(pointerAttributes, 'align') ?? 1), offset & -offset || Infinity),
    };
  };
  const offsets = boundaries.slice(0, -1);
  const fields = offsets.map((offset, i) => {
    const size = boundaries[i + 1] - offset;
    const { address, alignment } = emitFieldAddress(1, offset);
    // The back end would merge two plain half-word loads again. On other targets, an atomic load may need a libcall.
    const shouldPreventMerging = isX64Linux && offset % WORD_BYTES === 0 && size === WORD_BYTES / 2;
    const flags = !shouldPreventMerging ? '' : alignment >= size ? 'atomic' : 'volatile';
    const suffix = `${flags === 'atomic' ? ' unordered' : ''}, align ${alignment}`;
    return emitter.add(makeInstruction('load', getIntType(size * 8), [address], flags, suffix));
  });
  offsets.forEach((offset, i) => {
    const { address, alignment } = emitFieldAddress(0, offset);
    emitter.add(makeInstruction('store', VOID, [fields[i], address], '', `, align ${alignment}`));
  });
  call.erase();
}
