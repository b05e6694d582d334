import { makeBitMask } from './integers.ts';
import { ABOVE, BELOW, EQUAL, GREATER, LESS, type Orderings } from './orderings.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

/** Known bits and value ranges of a non-poison integer. In unreachable code a range may be empty. */
export interface Bounds {
  readonly bitWidth: number;
  /** Masks of the bits known to be 0 and known to be 1. */
  readonly zeros: bigint;
  readonly ones: bigint;
  /** Inclusive unsigned range. */
  readonly min: bigint;
  readonly max: bigint;
  /** Inclusive signed range. */
  readonly signedMin: bigint;
  readonly signedMax: bigint;
}

const minBigInt = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const maxBigInt = (a: bigint, b: bigint): bigint => (a > b ? a : b);
const fullRangeCache = new Map<number, Bounds>();

export function getFullRange(bitWidth: number): Bounds {
  let bounds = fullRangeCache.get(bitWidth);
  if (!bounds) {
    const signedMax = makeBitMask(bitWidth - 1);
    fullRangeCache.set(
      bitWidth,
      (bounds = {
        bitWidth,
        zeros: 0n,
        ones: 0n,
        min: 0n,
        max: makeBitMask(bitWidth),
        signedMin: ~signedMax,
        signedMax,
      }),
    );
  }
  return bounds;
}

export function makeConstantBounds(bitWidth: number, value: bigint): Bounds {
  const signed = BigInt.asIntN(bitWidth, value);
  return {
    bitWidth,
    zeros: getFullRange(bitWidth).max ^ value,
    ones: value,
    min: value,
    max: value,
    signedMin: signed,
    signedMax: signed,
  };
}

/** Intersects `bounds` with `limits`, then propagates between the known bits and the unsigned and signed ranges. */
export function intersectBounds(bounds: Bounds, limits: Partial<Bounds>): Bounds {
  const { bitWidth } = bounds;
  const fullRange = getFullRange(bitWidth);
  const modulus = fullRange.max + 1n;
  const zeros = bounds.zeros | ((limits.zeros ?? 0n) & fullRange.max);
  const ones = bounds.ones | ((limits.ones ?? 0n) & fullRange.max);
  let min = maxBigInt(maxBigInt(bounds.min, limits.min ?? 0n), ones);
  let max = minBigInt(minBigInt(bounds.max, limits.max ?? fullRange.max), fullRange.max ^ zeros);
  let signedMin = maxBigInt(bounds.signedMin, limits.signedMin ?? fullRange.signedMin);
  let signedMax = minBigInt(bounds.signedMax, limits.signedMax ?? fullRange.signedMax);
  if (max <= fullRange.signedMax || signedMin >= 0n || max < signedMin + modulus) {
    signedMin = min = maxBigInt(min, signedMin);
    signedMax = max = minBigInt(max, signedMax);
  } else if (min > signedMax) {
    min = maxBigInt(min, signedMin + modulus);
    max = minBigInt(max, signedMax + modulus);
    signedMin = min - modulus;
    signedMax = max - modulus;
  }
  return { bitWidth, zeros, ones, min, max, signedMin, signedMax };
}

export function unionBounds(a: Bounds, b: Bounds): Bounds {
  return {
    bitWidth: a.bitWidth,
    zeros: a.zeros & b.zeros,
    ones: a.ones & b.ones,
    min: minBigInt(a.min, b.min),
    max: maxBigInt(a.max, b.max),
    signedMin: minBigInt(a.signedMin, b.signedMin),
    signedMax: maxBigInt(a.signedMax, b.signedMax),
  };
}

export function getPossibleOrderings(a: Bounds, b: Bounds): Orderings {
  const unsigned = (a.min < b.max ? BELOW : 0) | (a.max > b.min ? ABOVE : 0);
  const signed = (a.signedMin < b.signedMax ? LESS : 0) | (a.signedMax > b.signedMin ? GREATER : 0);
  const hasRangeOverlap = a.min <= b.max && b.min <= a.max && a.signedMin <= b.signedMax && b.signedMin <= a.signedMax;
  return (unsigned & signed) | (hasRangeOverlap && ((a.ones & b.zeros) | (a.zeros & b.ones)) === 0n ? EQUAL : 0);
}

/** Refines `a`, assuming that its comparison with `b` yields one of `orderings`. */
export function refineByComparison(a: Bounds, orderings: Orderings, b: Bounds): Bounds {
  if (orderings === EQUAL) return intersectBounds(a, b);
  const strictOffset = orderings & EQUAL ? 0n : 1n;
  if (!(orderings & ABOVE)) return intersectBounds(a, { max: b.max - strictOffset });
  if (!(orderings & BELOW)) return intersectBounds(a, { min: b.min + strictOffset });
  if (!(orderings & GREATER)) return intersectBounds(a, { signedMax: b.signedMax - strictOffset });
  if (!(orderings & LESS)) return intersectBounds(a, { signedMin: b.signedMin + strictOffset });
  if (b.min !== b.max) return a;
  const getAdjustment = (limit: bigint, excludedValue: bigint): bigint => (limit === excludedValue ? strictOffset : 0n);
  return intersectBounds(a, {
    min: a.min + getAdjustment(a.min, b.min),
    max: a.max - getAdjustment(a.max, b.min),
    signedMin: a.signedMin + getAdjustment(a.signedMin, b.signedMin),
    signedMax: a.signedMax - getAdjustment(a.signedMax, b.signedMin),
  });
}

/** Marks the common leading bits of `bounds.min` and `bounds.max` as known. */
function inferPrefixBits(bounds: Bounds): Bounds {
  if (bounds.min === bounds.ones && bounds.max === (bounds.zeros ^ getFullRange(bounds.bitWidth).max)) return bounds;
  const differingBits = bounds.min ^ bounds.max;
  const prefixMask = differingBits === 0n ? -1n : -1n << BigInt(differingBits.toString(2).length);
  return intersectBounds(bounds, { zeros: ~bounds.min & prefixMask, ones: bounds.min & prefixMask });
}

export function computeBinaryBounds(op: Opcode, flags: string, left: Bounds, right: Bounds): Bounds {
  const fullRange = getFullRange(left.bitWidth);
  if (op === 'add') return computeSumBounds(flags, left, right);
  if (op === 'urem') return intersectBounds(fullRange, { max: minBigInt(left.max, right.max - 1n) });
  if (op === 'udiv') return intersectBounds(fullRange, { max: left.max / maxBigInt(right.min, 1n) });
  const [a, b] = [inferPrefixBits(left), inferPrefixBits(right)];
  if (op === 'and')
    return intersectBounds(fullRange, {
      zeros: a.zeros | b.zeros,
      ones: a.ones & b.ones,
      max: minBigInt(a.max, b.max),
    });
  if (op === 'or')
    return intersectBounds(fullRange, {
      zeros: a.zeros & b.zeros,
      ones: a.ones | b.ones,
      min: maxBigInt(a.min, b.min),
    });
  if (op === 'xor') {
    const knownMask = (a.zeros | a.ones) & (b.zeros | b.ones);
    return intersectBounds(fullRange, { zeros: ~(a.ones ^ b.ones) & knownMask, ones: (a.ones ^ b.ones) & knownMask });
  }
  const shiftAmount = b.min;
  if (shiftAmount !== b.max || shiftAmount < 0n || shiftAmount >= a.bitWidth) return fullRange;
  if (op === 'shl')
    return intersectBounds(fullRange, { zeros: ~(~a.zeros << shiftAmount), ones: a.ones << shiftAmount });
  if (op === 'ashr')
    return intersectBounds(fullRange, { signedMin: a.signedMin >> shiftAmount, signedMax: a.signedMax >> shiftAmount });
  return intersectBounds(fullRange, {
    zeros: a.zeros >> shiftAmount,
    ones: a.ones >> shiftAmount,
    min: a.min >> shiftAmount,
    max: a.max >> shiftAmount,
  });
}

/** The sum has a range only if both endpoints wrap equally, or if `flags` makes a wrapping sum poison. */
function computeSumBounds(flags: string, a: Bounds, b: Bounds): Bounds {
  const { bitWidth } = a;
  const computeRange = (from: bigint, to: bigint, flag: string, wrap: typeof BigInt.asIntN): bigint[] => {
    if (flags.includes(flag)) return [from, to];
    return wrap(bitWidth, to) - wrap(bitWidth, from) === to - from ? [wrap(bitWidth, from), wrap(bitWidth, to)] : [];
  };
  const [min, max] = computeRange(a.min + b.min, a.max + b.max, 'nuw', BigInt.asUintN);
  const [signedMin, signedMax] = computeRange(
    a.signedMin + b.signedMin,
    a.signedMax + b.signedMax,
    'nsw',
    BigInt.asIntN,
  );
  return intersectBounds(getFullRange(bitWidth), { min, max, signedMin, signedMax });
}

/** `op` is `zext`, `sext` or `trunc`. */
export function computeCastBounds(op: Opcode, source: Bounds, bitWidth: number): Bounds {
  const fullRange = getFullRange(bitWidth);
  const { zeros, ones, min, max, signedMin, signedMax } = inferPrefixBits(source);
  if (op === 'zext') return intersectBounds(fullRange, { zeros, ones, min, max });
  const preservesSignedRange = op === 'sext' || (signedMin >= fullRange.signedMin && signedMax <= fullRange.signedMax);
  const result = intersectBounds(
    fullRange,
    preservesSignedRange ? { zeros, ones, signedMin, signedMax } : { zeros, ones },
  );
  return op === 'trunc' && max <= fullRange.max ? intersectBounds(result, { min, max }) : result;
}

/** Refines `operand`, given that `op(operand, constant)` is within `result`. Casts ignore `constant`. */
export function inferOperandBounds(op: Opcode, result: Bounds, operand: Bounds, constant: bigint): Bounds {
  const { bitWidth } = operand;
  if (op === 'add')
    return intersectBounds(
      operand,
      computeSumBounds('', result, makeConstantBounds(bitWidth, BigInt.asUintN(bitWidth, -constant))),
    );
  const { zeros, ones, min, max, signedMin, signedMax } = inferPrefixBits(result);
  if (op === 'and') return intersectBounds(operand, { zeros: zeros & constant, ones, min });
  if (op === 'zext') return intersectBounds(operand, { zeros, ones, min, max });
  return intersectBounds(operand, op === 'sext' ? { zeros, ones, signedMin, signedMax } : { zeros, ones });
}
