import { getUnsignedValue, getSignedValue } from '../ir/constants.ts';
import { getSourceElementType, getAccessSuffix } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { Constant, type Value } from '../../../core/ir/value.ts';

/** A pointer expressed as `base` plus a constant byte `offset`. */
export interface Address {
  base: Value;
  offset: number;
  /** True if every `getelementptr` from `base` is `inbounds`, so both pointers are in the same object. */
  inBounds: boolean;
}

/** The memory range that a load or store accesses. */
export interface Access extends Address {
  /** In bytes; NaN if the type has no fixed size. */
  size: number;
  alignment: number;
}

const MAX_GEP_DEPTH = 8;
/** Larger offsets could overflow on a 16-bit target. */
const MAX_OFFSET = 2 ** 15;
const CONSTANT_GEP = /^getelementptr (inbounds )?(?:nuw )?\(i8, ptr (@[-\w$.]+), i\d+ (\d+)\)$/;

export function decomposeAddress(module: LlvmModule, pointer: Value): Address {
  const address = { base: pointer, offset: 0, inBounds: true };
  for (let depth = 0; depth < MAX_GEP_DEPTH; depth++) {
    const { base } = address;
    const step = base.kind === 'instruction' && base.op === 'getelementptr' ? computeConstantOffset(module, base) : NaN;
    if (base.kind !== 'instruction' || !(Math.abs(address.offset + step) < MAX_OFFSET)) break;
    address.offset += step;
    address.inBounds &&= base.hasFlag('inbounds');
    address.base = base.operands[0];
  }
  const { base } = address;
  const step = base.kind === 'constant' ? CONSTANT_GEP.exec(base.text) : null;
  if (!step) return address;
  const global = new Constant(base.type, step[2]);
  return { base: global, offset: address.offset + Number(step[3]), inBounds: address.inBounds && !!step[1] };
}

/** Returns the range that the load or store `instruction` accesses, optionally through a different `pointer`. */
export function getMemoryAccess(
  module: LlvmModule,
  instruction: Instruction,
  pointer = getPointerOperand(instruction),
): Access {
  const type = instruction.op === 'load' ? instruction.type : instruction.operands[0].type;
  const alignment = Number(/align (\d+)/.exec(getAccessSuffix(instruction))?.[1] ?? module.layout.getAlignment(type));
  const { base, offset, inBounds } = decomposeAddress(module, pointer);
  return { base, offset, inBounds, size: module.layout.getStoreSize(type), alignment };
}

export function getPointerOperand(access: Instruction): Value {
  return access.operands[access.op === 'load' ? 0 : 1];
}

/** Strips constant and variable `getelementptr`s from `pointer`. */
export function getUnderlyingObject(module: LlvmModule, pointer: Value): Value {
  let object = pointer;
  for (
    let depth = 0;
    depth < MAX_GEP_DEPTH && object.kind === 'instruction' && object.op === 'getelementptr';
    depth++
  ) {
    object = object.operands[0];
  }
  return object.kind === 'constant' ? decomposeAddress(module, object).base : object;
}

/** Returns the byte offset of `gep`, or NaN unless all of its indices are constant. */
function computeConstantOffset({ layout }: LlvmModule, gep: Instruction): number {
  if (gep.type.kind !== 'pointer') return NaN;
  let type = getSourceElementType(gep);
  let offset = 0;
  for (let i = 1; i < gep.operands.length && !Number.isNaN(offset); i++) {
    if (i > 1 && type.kind === 'struct') {
      const field = Number(getUnsignedValue(gep.operands[i]) ?? NaN);
      offset += layout.getFieldOffset(type, field);
      type = type.members[field];
    } else {
      if (i > 1 && type.kind !== 'array') return NaN;
      if (i > 1) type = type.members[0];
      offset += Number(getSignedValue(gep.operands[i]) ?? NaN) * layout.getAllocationSize(type);
    }
  }
  return offset;
}
