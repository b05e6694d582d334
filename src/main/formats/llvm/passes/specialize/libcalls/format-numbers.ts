import { getHelperSymbol, type HelperFunction } from '../helper-functions.ts';
import type { FloatConversion, IntegerConversion, NumberField, PieceCode } from './format-string.ts';
import { formatDecimalPointCheck } from './glibc.ts';

const COUNT_DIGITS: HelperFunction = {
  name: 'count_digits',
  returnType: 'i64',
  parameters: 'i64 %number, i64 %base',
  body: `
entry:
  br label %loop
loop:
  %rest = phi i64 [ %number, %entry ], [ %quotient, %loop ]
  %count = phi i64 [ 1, %entry ], [ %next, %loop ]
  %quotient = udiv i64 %rest, %base
  %next = add i64 %count, 1
  %has.more = icmp uge i64 %rest, %base
  br i1 %has.more, label %loop, label %done
done:
  ret i64 %count`,
};

/** Writes the last `%count` digits, at least one. `%letter.offset` is the code of the digit 10, less 10. */
const WRITE_DIGITS: HelperFunction = {
  name: 'write_digits',
  returnType: 'void',
  parameters: 'ptr %output, i64 %count, i64 %number, i64 %base, i8 %letter.offset',
  body: `
entry:
  br label %loop
loop:
  %rest = phi i64 [ %number, %entry ], [ %quotient, %loop ]
  %end = phi i64 [ %count, %entry ], [ %index, %loop ]
  %quotient = udiv i64 %rest, %base
  %remainder = urem i64 %rest, %base
  %digit = trunc i64 %remainder to i8
  %is.decimal = icmp ult i64 %remainder, 10
  %offset = select i1 %is.decimal, i8 48, i8 %letter.offset
  %character = add i8 %digit, %offset
  %index = sub i64 %end, 1
  %address = getelementptr i8, ptr %output, i64 %index
  store i8 %character, ptr %address, align 1
  %has.more = icmp ne i64 %index, 0
  br i1 %has.more, label %loop, label %done
done:
  ret void`,
};

export const NUMBER_HELPERS = [COUNT_DIGITS, WRITE_DIGITS];

/** Every integer of this many digits is an exact double. */
const EXACT_DIGIT_COUNT = 15;

export function getIntegerCode(conversion: IntegerConversion, id: number): PieceCode {
  const { specifier, bits } = conversion;
  const isSigned = specifier === 'd';
  const extension = bits === 64 ? 'bitcast' : isSigned ? 'sext' : 'zext';
  const field = formatField(conversion, id, specifier);
  return {
    key: `${specifier}${bits}${field.key}`,
    argumentType: `i${bits}`,
    measure: `
  %wide.${id} = ${extension} i${bits} %value.${id} to i64
  %is.negative.${id} = icmp slt i64 ${isSigned ? `%wide.${id}` : 0}, 0
  %negated.${id} = sub i64 0, %wide.${id}
  %magnitude.${id} = select i1 %is.negative.${id}, i64 %negated.${id}, i64 %wide.${id}${field.measure}`,
    write: field.write,
    ...{ libraryInstructions: 290, inlineInstructions: 80, codeGrowth: 34 },
  };
}

/** `%g` prints an integer of at most `precision` digits as `%d` does. The library prints any other value. */
export function getGeneralCode(conversion: FloatConversion, id: number): PieceCode {
  const digitCount = Math.min(Math.max(conversion.precision, 1), EXACT_DIGIT_COUNT);
  const field = formatField(conversion, id);
  return {
    key: `g${digitCount}${field.key}`,
    argumentType: 'double',
    measure: `${formatSignBit(id)}
  %absolute.${id} = call double @llvm.fabs.f64(double %frozen.${id})
  %is.small.${id} = fcmp olt double %absolute.${id}, 1.0e+${digitCount}
  br i1 %is.small.${id}, label %small.${id}, label %general, LIKELY
small.${id}:
  %magnitude.${id} = fptosi double %absolute.${id} to i64
  %truncated.${id} = sitofp i64 %magnitude.${id} to double
  %truncated.bits.${id} = bitcast double %truncated.${id} to i64
  %absolute.bits.${id} = bitcast double %absolute.${id} to i64
  %is.whole.${id} = icmp eq i64 %truncated.bits.${id}, %absolute.bits.${id}
  br i1 %is.whole.${id}, label %whole.${id}, label %general
whole.${id}:${field.measure}`,
    write: field.write,
    // Half of the values are assumed to be integers.
    ...{ libraryInstructions: 900, inlineInstructions: 50, codeGrowth: 44 },
  };
}

/**
 * A double is `significand / 2^shift`. Times `10^precision` that fits 128 bits, and is rounded half to even exactly.
 * Zero takes the largest shift, which rounds it to 0.
 */
export function getFixedCode(conversion: FloatConversion, id: number): PieceCode {
  const { precision } = conversion;
  const scale = 10n ** BigInt(precision);
  const field = formatField(conversion, id, 'd', precision > 0 ? precision + 1 : 0);
  const decimals = `
  %point.${id} = getelementptr i8, ptr %digits.${id}, i64 %digits.length.${id}
  store i8 46, ptr %point.${id}, align 1
  %decimals.${id} = getelementptr i8, ptr %point.${id}, i64 1
  %fraction.${id} = urem i64 %scaled.${id}, ${scale}${formatDigits(`%decimals.${id}`, String(precision), `%fraction.${id}`, 'd')}`;
  return {
    key: `f${precision}${field.key}`,
    argumentType: 'double',
    measure: `${formatSignBit(id)}
  %absolute.${id} = and i64 %bits.${id}, ${2n ** 63n - 1n}
  %is.zero.${id} = icmp eq i64 %absolute.${id}, 0
  %exponent.${id} = lshr i64 %absolute.${id}, 52
  %normal.shift.${id} = sub i64 1075, %exponent.${id}
  %shift.${id} = select i1 %is.zero.${id}, i64 120, i64 %normal.shift.${id}
  %is.moderate.${id} = icmp ule i64 %shift.${id}, 120
  %rounding.${id} = call i32 @llvm.get.rounding()
  %is.nearest.${id} = icmp eq i32 %rounding.${id}, 1
  %is.simple.${id} = and i1 %is.moderate.${id}, %is.nearest.${id}
  br i1 %is.simple.${id}, label %simple.${id}, label %general, LIKELY
simple.${id}:${formatDecimalPointCheck(String(id))}
  %stored.${id} = and i64 %bits.${id}, ${2n ** 52n - 1n}
  %significand.${id} = or i64 %stored.${id}, ${2n ** 52n}
  %wide.${id} = zext i64 %significand.${id} to i128
  %wide.shift.${id} = zext i64 %shift.${id} to i128
  %product.${id} = mul i128 %wide.${id}, ${scale}
  %floor.${id} = lshr i128 %product.${id}, %wide.shift.${id}
  %exact.${id} = shl i128 %floor.${id}, %wide.shift.${id}
  %rest.${id} = sub i128 %product.${id}, %exact.${id}
  %twice.${id} = shl i128 %rest.${id}, 1
  %parity.${id} = and i128 %floor.${id}, 1
  %biased.${id} = or i128 %twice.${id}, %parity.${id}
  %unit.${id} = shl i128 1, %wide.shift.${id}
  %is.up.${id} = icmp ugt i128 %biased.${id}, %unit.${id}
  %increment.${id} = zext i1 %is.up.${id} to i128
  %rounded.${id} = add i128 %floor.${id}, %increment.${id}
  %is.narrow.${id} = icmp ult i128 %rounded.${id}, ${2n ** 64n}
  br i1 %is.narrow.${id}, label %narrow.${id}, label %general, LIKELY
narrow.${id}:
  %scaled.${id} = trunc i128 %rounded.${id} to i64
  %magnitude.${id} = udiv i64 %scaled.${id}, ${scale}${field.measure}`,
    write: field.write + (precision > 0 ? decimals : ''),
    ...{ libraryInstructions: 1200 + 110 * precision, inlineInstructions: 140 + 11 * precision, codeGrowth: 110 },
  };
}

function formatSignBit(id: number): string {
  return `
  %frozen.${id} = freeze double %value.${id}
  %bits.${id} = bitcast double %frozen.${id} to i64
  %is.negative.${id} = icmp slt i64 %bits.${id}, 0`;
}

/**
 * Formats `%is.negative.ID` and `%magnitude.ID` as spaces, a sign and digits with leading zeros, and reserves
 * `suffixLength` bytes after them. A nonnegative number's first digit overwrites the sign.
 */
function formatField(
  { width, padding }: NumberField,
  id: number,
  specifier: IntegerConversion['specifier'] = 'd',
  suffixLength = 0,
): Pick<PieceCode, 'key' | 'measure' | 'write'> {
  const hasSpaces = padding === 'spaces' && width > 0;
  const spaces = `\n  call void @llvm.memset.p0.i64(ptr %output.${id}, i8 32, i64 ${width}, i1 false)`;
  const sign = `\n  store i8 45, ptr %sign.${id}, align 1`;
  return {
    key: `${hasSpaces ? 'w' : 'z'}${width}`,
    measure: `
  %sign.length.${id} = zext i1 %is.negative.${id} to i64
  %affix.length.${id} = add i64 %sign.length.${id}, ${suffixLength}
  %digit.count.${id} = call i64 ${getHelperSymbol(COUNT_DIGITS.name)}(i64 %magnitude.${id}, i64 ${getBase(specifier)})
  %unpadded.${id} = add i64 %digit.count.${id}, %affix.length.${id}
  %length.${id} = call i64 @llvm.umax.i64(i64 %unpadded.${id}, i64 ${width})`,
    write: `${hasSpaces ? spaces : ''}
  %space.count.${id} = sub i64 %length.${id}, ${hasSpaces ? `%unpadded.${id}` : `%length.${id}`}
  %sign.${id} = getelementptr i8, ptr %output.${id}, i64 %space.count.${id}${specifier === 'd' ? sign : ''}
  %digits.${id} = getelementptr i8, ptr %sign.${id}, i64 %sign.length.${id}
  %other.length.${id} = add i64 %space.count.${id}, %affix.length.${id}
  %digits.length.${id} = sub i64 %length.${id}, %other.length.${id}${formatDigits(`%digits.${id}`, `%digits.length.${id}`, `%magnitude.${id}`, specifier)}`,
  };
}

const getBase = (specifier: IntegerConversion['specifier']): number => (specifier.toLowerCase() === 'x' ? 16 : 10);

function formatDigits(
  output: string,
  count: string,
  number: string,
  specifier: IntegerConversion['specifier'],
): string {
  const letterOffset = (specifier === 'X' ? 'A' : 'a').charCodeAt(0) - 10;
  return `
  call void ${getHelperSymbol(WRITE_DIGITS.name)}(ptr ${output}, i64 ${count}, i64 ${number}, i64 ${getBase(specifier)}, i8 ${letterOffset})`;
}
