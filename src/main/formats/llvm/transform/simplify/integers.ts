import type { Opcode } from '../../../../core/ir/opcode.ts';

/* LLVM's integer operations at any bit width. Values are represented as unsigned. */

export const makeBitMask = (bitWidth: number): bigint => (1n << BigInt(bitWidth)) - 1n;

/** Returns `poison` if the operation violates `flags` or has undefined behaviour. */
export function evaluateBinary(op: Opcode, flags: string, bitWidth: number, a: bigint, b: bigint): bigint | 'poison' {
  const signedA = BigInt.asIntN(bitWidth, a);
  const signedB = BigInt.asIntN(bitWidth, b);
  const wrapResult = (unsigned: bigint, signed: bigint): bigint | 'poison' => {
    const wrappedValue = BigInt.asUintN(bitWidth, unsigned);
    if (flags.includes('nuw') && wrappedValue !== unsigned) return 'poison';
    return flags.includes('nsw') && BigInt.asIntN(bitWidth, signed) !== signed ? 'poison' : wrappedValue;
  };
  const checkExact = (result: bigint, remainder: bigint): bigint | 'poison' =>
    remainder !== 0n && flags.includes('exact') ? 'poison' : BigInt.asUintN(bitWidth, result);
  if (/div|rem/.test(op) && b === 0n) return 'poison';
  if (/sdiv|srem/.test(op) && signedB === -1n && a === 1n << BigInt(bitWidth - 1)) return 'poison';
  if (op.includes('sh') && b >= bitWidth) return 'poison';
  switch (op) {
    case 'add':
      return wrapResult(a + b, signedA + signedB);
    case 'sub':
      return wrapResult(a - b, signedA - signedB);
    case 'mul':
      return wrapResult(a * b, signedA * signedB);
    case 'shl':
      return wrapResult(a << b, signedA << b);
    case 'udiv':
      return checkExact(a / b, a % b);
    case 'sdiv':
      return checkExact(signedA / signedB, signedA % signedB);
    case 'urem':
      return a % b;
    case 'srem':
      return BigInt.asUintN(bitWidth, signedA % signedB);
    case 'lshr':
      return checkExact(a >> b, a & makeBitMask(Number(b)));
    case 'ashr':
      return checkExact(signedA >> b, a & makeBitMask(Number(b)));
    case 'and':
      return a & b;
    case 'or':
      return (a & b) !== 0n && flags.includes('disjoint') ? 'poison' : a | b;
    case 'xor':
      return a ^ b;
    default:
      throw new Error(`${op} is not an integer operation`);
  }
}

/** `op` is `trunc`, `zext` or `sext`. */
export function evaluateCast(
  op: Opcode,
  flags: string,
  sourceWidth: number,
  targetWidth: number,
  value: bigint,
): bigint | 'poison' {
  const signed = BigInt.asIntN(sourceWidth, value);
  const result = BigInt.asUintN(targetWidth, op === 'sext' ? signed : value);
  const violatesFlag =
    (flags.includes('nneg') && signed < 0n) ||
    (flags.includes('nuw') && result !== value) ||
    (flags.includes('nsw') && BigInt.asIntN(targetWidth, result) !== signed);
  return violatesFlag ? 'poison' : result;
}
