import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import type { HelperFunction } from '../helper-functions.ts';
import type { FastPathFinder } from './fast-path.ts';

const SLOW_PATHS = new Map([
  ['frem', 'frem double %x, %y'],
  ['fmod', 'call double @fmod(double %x, double %y)'],
]);

/** glibc's loop takes more instructions for a large quotient, and since 2.38 fewer. */
const LIBRARY_INSTRUCTIONS = 130;
const INLINE_INSTRUCTIONS = 28;

export const findRemainderFastPath: FastPathFinder = (_, { name, count }) => {
  const slowPathInstruction = SLOW_PATHS.get(name);
  if (!slowPathInstruction) return null;
  return {
    code: 'shortcut',
    description: 'An integer fast path for the floating-point remainder',
    helper: createHelper(name, slowPathInstruction),
    estimate: createEstimate({
      removedInstructions: count * LIBRARY_INSTRUCTIONS,
      addedInstructions: count * INLINE_INSTRUCTIONS,
      codeGrowth: INLINE_INSTRUCTIONS,
    }),
  };
};

/** Integers below 2^53 are exactly representable as doubles, and so is their remainder. */
const createHelper = (name: string, slowPathInstruction: string): HelperFunction => ({
  name,
  returnType: 'double',
  parameters: 'double %x, double %y',
  declarations: ['double @llvm.fabs.f64(double)', 'double @llvm.copysign.f64(double, double)'],
  body: `
entry:
  %left = freeze double %x
  %right = freeze double %y
  %magnitude = call double @llvm.fabs.f64(double %left)
  %left.fits = fcmp olt double %magnitude, 0x4340000000000000
  %right.fits = fcmp olt double %right, 0x4340000000000000
  %right.positive = fcmp ogt double %right, 0.0
  %both.fit = and i1 %left.fits, %right.fits
  %fits = and i1 %both.fit, %right.positive
  br i1 %fits, label %convert, label %general, LIKELY
convert:
  %dividend = fptosi double %magnitude to i64
  %divisor = fptosi double %right to i64
  %left.again = sitofp i64 %dividend to double
  %right.again = sitofp i64 %divisor to double
  %left.whole = fcmp oeq double %left.again, %magnitude
  %right.whole = fcmp oeq double %right.again, %right
  %whole = and i1 %left.whole, %right.whole
  br i1 %whole, label %divide, label %general, LIKELY
divide:
  %rest = urem i64 %dividend, %divisor
  %unsigned = sitofp i64 %rest to double
  %signed = call double @llvm.copysign.f64(double %unsigned, double %left)
  ret double %signed
general:
  %result = ${slowPathInstruction}
  ret double %result`,
});
