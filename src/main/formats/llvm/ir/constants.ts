import { BOOL, POINTER, type Type } from '../../../core/ir/type.ts';
import { Constant, type Value } from '../../../core/ir/value.ts';

export const TRUE = new Constant(BOOL, 'true');
export const FALSE = new Constant(BOOL, 'false');

/** Truncates `value` to the bit width of `type`. */
export function makeIntConstant(type: Type, value: bigint | number): Constant {
  const wrappedValue = BigInt.asIntN(type.size, BigInt(value));
  if (type === BOOL) return wrappedValue === 0n ? FALSE : TRUE;
  return new Constant(type, String(wrappedValue));
}

/** Returns null unless `value` is a scalar integer constant. */
export function getUnsignedValue(value: Value): bigint | null {
  if (value.kind !== 'constant') return null;
  if (value.cachedInteger === undefined) value.cachedInteger = parseUnsignedValue(value);
  return value.cachedInteger;
}

function parseUnsignedValue({ type, text }: Constant): bigint | null {
  if (type.kind !== 'int') return null;
  if (text === 'true') return 1n;
  if (text === 'false' || text === 'zeroinitializer') return 0n;
  return /^-?\d+$/.test(text) ? BigInt.asUintN(type.size, BigInt(text)) : null;
}

export function getSignedValue(value: Value): bigint | null {
  const unsigned = getUnsignedValue(value);
  return unsigned === null ? null : BigInt.asIntN(value.type.size, unsigned);
}

export function makePoison(type: Type): Constant {
  return new Constant(type, type.kind === 'token' ? 'none' : type.kind === 'metadata' ? '!{}' : 'poison');
}

export function makeSymbolAddress(symbol: string): Constant {
  return new Constant(POINTER, symbol);
}
