import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import { getUnsignedValue } from '../../../ir/constants.ts';
import type { HelperFunction } from '../helper-functions.ts';
import { canCallLibrary, type FastPathFinder } from './fast-path.ts';
import { canUseGlibc, formatDecimalPointCheck, NL_LANGINFO } from './glibc.ts';

const INTEGER_FUNCTION = /^(__isoc23_)?strtou?ll?$/;

/** A number with more digits may overflow an i64, or have no exact double. */
const MAX_DIGIT_COUNTS = { integer: 18, double: 15 };
/** Executed instructions for about five digits. */
const COSTS = {
  integer: { library: 150, inline: 55, codeGrowth: 35 },
  double: { library: 650, inline: 110, codeGrowth: 70 },
};

export const findNumberParsingFastPath: FastPathFinder = ({ module }, { name, argumentValues, count }) => {
  const isDecimalInteger =
    INTEGER_FUNCTION.test(name) && argumentValues.length === 3 && getUnsignedValue(argumentValues[2]) === 10n;
  const isDouble = name === 'strtod' && canCallLibrary(module, ['@nl_langinfo']);
  if (!(isDecimalInteger || isDouble) || !canUseGlibc(module)) return null;
  const { library, inline, codeGrowth } = COSTS[isDouble ? 'double' : 'integer'];
  return {
    code: 'inline-strto',
    description: `An inline ${name} for short decimal numbers`,
    helper: isDouble ? DOUBLE_HELPER : createIntegerHelper(name),
    estimate: createEstimate({ removedInstructions: count * library, addedInstructions: count * inline, codeGrowth }),
  };
};

/** Adds the digits at `%start.ID` to `initialValue`, and stops at the first other byte, `%byte.ID` at `%cursor.ID`. */
function formatDigitLoop(id: string, predecessor: string, initialValue: string): string {
  return `
  br label %scan.${id}
scan.${id}:
  %cursor.${id} = phi ptr [ %start.${id}, ${predecessor} ], [ %next.${id}, %digit.${id} ]
  %number.${id} = phi i64 [ ${initialValue}, ${predecessor} ], [ %sum.${id}, %digit.${id} ]
  %power.${id} = phi i64 [ 1, ${predecessor} ], [ %next.power.${id}, %digit.${id} ]
  %byte.${id} = load i8, ptr %cursor.${id}, align 1
  %code.${id} = zext i8 %byte.${id} to i64
  %value.${id} = sub i64 %code.${id}, 48
  %is.digit.${id} = icmp ult i64 %value.${id}, 10
  br i1 %is.digit.${id}, label %digit.${id}, label %scanned.${id}
digit.${id}:
  %scaled.${id} = mul i64 %number.${id}, 10
  %sum.${id} = add i64 %scaled.${id}, %value.${id}
  %next.power.${id} = mul i64 %power.${id}, 10
  %next.${id} = getelementptr i8, ptr %cursor.${id}, i64 1
  br label %scan.${id}
scanned.${id}:
  %start.address.${id} = ptrtoint ptr %start.${id} to i64
  %end.address.${id} = ptrtoint ptr %cursor.${id} to i64
  %count.${id} = sub i64 %end.address.${id}, %start.address.${id}`;
}

/** Skips spaces, tabs and newlines, which are white space in every locale, and reads a minus sign and the digits. */
const WHOLE_PART = `
entry:
  br label %skip
skip:
  %first = phi ptr [ %text, %entry ], [ %second, %skip.again ]
  %leading = load i8, ptr %first, align 1
  %second = getelementptr i8, ptr %first, i64 1
  switch i8 %leading, label %sign [ i8 32, label %skip.again i8 9, label %skip.again i8 10, label %skip.again ]
skip.again:
  br label %skip
sign:
  %is.negative = icmp eq i8 %leading, 45
  %start.whole = select i1 %is.negative, ptr %second, ptr %first${formatDigitLoop('whole', '%sign', '0')}`;

function formatReturn(name: string, type: string, parameters: string, stop: string): string {
  return `
  %has.end = icmp ne ptr %end, null
  br i1 %has.end, label %report, label %done
report:
  store ptr ${stop}, ptr %end, align 8
  br label %done
done:
  ret ${type} %parsed
general:
  %result = call ${type} @${name}(${parameters})
  ret ${type} %result`;
}

/** `strtoul` negates too. */
function createIntegerHelper(name: string): HelperFunction {
  const parameters = 'ptr %text, ptr %end, i32 %base';
  return {
    name,
    returnType: 'i64',
    parameters,
    body: `${WHOLE_PART}
  %excess = sub i64 %count.whole, 1
  %fits = icmp ult i64 %excess, ${MAX_DIGIT_COUNTS.integer}
  br i1 %fits, label %convert, label %general, LIKELY
convert:
  %negated = sub i64 0, %number.whole
  %parsed = select i1 %is.negative, i64 %negated, i64 %number.whole${formatReturn(name, 'i64', parameters, '%cursor.whole')}`,
  };
}

/**
 * The digits and the power of ten are exact doubles, so their quotient is correctly rounded. An `e` or `x` after the
 * digits may continue the number.
 */
const DOUBLE_HELPER: HelperFunction = {
  name: 'strtod',
  returnType: 'double',
  parameters: 'ptr %text, ptr %end',
  declarations: [NL_LANGINFO],
  body: `${WHOLE_PART}
  %has.point = icmp eq i8 %byte.whole, 46
  %point.length = zext i1 %has.point to i64
  %start.fraction = getelementptr i8, ptr %cursor.whole, i64 %point.length${formatDigitLoop('fraction', '%scanned.whole', '%number.whole')}
  %count = add i64 %count.whole, %count.fraction
  %excess = sub i64 %count, 1
  %fits = icmp ult i64 %excess, ${MAX_DIGIT_COUNTS.double}
  %letter = or i8 %byte.fraction, 32
  %is.not.exponent = icmp ne i8 %letter, 101
  %is.not.hexadecimal = icmp ne i8 %letter, 120
  %is.complete = and i1 %is.not.exponent, %is.not.hexadecimal
  %is.simple = and i1 %fits, %is.complete
  br i1 %is.simple, label %simple, label %general, LIKELY
simple:${formatDecimalPointCheck('point')}
  %magnitude = sitofp i64 %number.fraction to double
  %negated = fneg double %magnitude
  %dividend = select i1 %is.negative, double %negated, double %magnitude
  %divisor = sitofp i64 %power.fraction to double
  %parsed = fdiv double %dividend, %divisor${formatReturn('strtod', 'double', 'ptr %text, ptr %end', '%cursor.fraction')}`,
};
