/*
 * Comparing two integers has five outcomes: equal, or any combination of unsigned below/above and signed less/greater.
 * A predicate is the bit set of the outcomes for which it is true, so implication is set inclusion.
 */
export type Orderings = number;

export const EQUAL = 1;
const BELOW_LESS = 2;
const BELOW_GREATER = 4;
const ABOVE_LESS = 8;
const ABOVE_GREATER = 16;

export const BELOW = BELOW_LESS | BELOW_GREATER;
export const ABOVE = ABOVE_LESS | ABOVE_GREATER;
export const LESS = BELOW_LESS | ABOVE_LESS;
export const GREATER = BELOW_GREATER | ABOVE_GREATER;
export const UNEQUAL = BELOW | ABOVE;
export const ANY = EQUAL | UNEQUAL;

export const ORDERINGS: Record<string, Orderings> = {
  eq: EQUAL,
  ne: UNEQUAL,
  ult: BELOW,
  ule: BELOW | EQUAL,
  ugt: ABOVE,
  uge: ABOVE | EQUAL,
  slt: LESS,
  sle: LESS | EQUAL,
  sgt: GREATER,
  sge: GREATER | EQUAL,
};

/** Returns the equivalent of `orderings` for swapped operands. */
export function swapOrderings(orderings: Orderings): Orderings {
  const swapBits = (from: number, to: number): number => (orderings & from ? to : 0) | (orderings & to ? from : 0);
  return (orderings & EQUAL) | swapBits(BELOW_LESS, ABOVE_GREATER) | swapBits(BELOW_GREATER, ABOVE_LESS);
}

export function getOrdering(bitWidth: number, a: bigint, b: bigint): Orderings {
  if (a === b) return EQUAL;
  return (a < b ? BELOW : ABOVE) & (BigInt.asIntN(bitWidth, a) < BigInt.asIntN(bitWidth, b) ? LESS : GREATER);
}

/** Returns the result of the predicate `expected` if only the `possible` orderings can occur, or null if unknown. */
export function evaluatePredicate(expected: Orderings, possible: Orderings): boolean | null {
  if ((possible & expected) === 0) return false;
  return (possible & ~expected) === 0 ? true : null;
}
