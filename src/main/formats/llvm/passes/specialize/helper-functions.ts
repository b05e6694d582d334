import { makeSymbolAddress } from '../../ir/constants.ts';
import { isFuncletPad } from '../../ir/details.ts';
import { makeTuple } from '../../ir/metadata.ts';
import type { LlvmModule } from '../../module.ts';
import { toSymbol } from '../../ir/names.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Constant } from '../../../../core/ir/value.ts';
import { getFunctionAttributes } from '../../transform/function-attributes.ts';
import { declareFunction, defineFunction, hasGlobal } from '../../ir/declarations.ts';

const HELPER_NAME_PREFIX = 'hotbench.';

/** A small `alwaysinline` function. Its branches have no profile counts, so they are kept out of the caller's CFG. */
export interface HelperFunction {
  name: string;
  returnType: string;
  parameters: string;
  /** IR text. The placeholder `LIKELY` expands to branch weights that favor the first successor. */
  body: string;
  /** Signatures of the functions that `body` may call, such as `double @llvm.fabs.f64(double)`. */
  declarations?: string[];
  /** Other helpers that `body` may call. */
  helpers?: HelperFunction[];
  /** True if `body` may block, or unwind when its thread is cancelled. */
  mayBlock?: boolean;
}

export const getHelperSymbol = (name: string): string => toSymbol(HELPER_NAME_PREFIX + name);

/**
 * A helper would bypass sanitizer instrumentation and ignore `strictfp`. In a funclet, the back end treats a call
 * without a `funclet` operand bundle as unreachable.
 */
export function canCallHelpers(module: LlvmModule, func: Func): boolean {
  const isIncompatibleAttribute = (name: string): boolean => name === 'strictfp' || name.startsWith('sanitize_');
  if (
    func.name.startsWith(HELPER_NAME_PREFIX) ||
    [...getFunctionAttributes(module, func).keys()].some(isIncompatibleAttribute)
  )
    return false;
  return !func.blocks.some(({ firstNonPhi }) => firstNonPhi && isFuncletPad(firstNonPhi));
}

/** Defines the helper in `module` if it is not yet defined. Returns its address. */
export function defineHelper(
  module: LlvmModule,
  { name, returnType, parameters, body, declarations = [], helpers = [], mayBlock }: HelperFunction,
): Constant {
  const symbol = getHelperSymbol(name);
  if (hasGlobal(module, symbol)) return makeSymbolAddress(symbol);
  const isCalled = (callee: string): boolean => body.includes(`${callee}(`);
  for (const signature of declarations)
    if (isCalled(signature.slice(signature.indexOf('@'), signature.indexOf('(')))) declareFunction(module, signature);
  for (const helper of helpers) if (isCalled(getHelperSymbol(helper.name))) defineHelper(module, helper);
  const likelyWeights = module.metadata.add(makeTuple(['!"branch_weights"', 'i32 15', 'i32 1']));
  const attributes = module.attributes.internGroup(['alwaysinline', ...(mayBlock ? [] : ['nounwind', 'willreturn'])]);
  const bodyText = body.replaceAll('LIKELY', `!prof ${likelyWeights}`);
  defineFunction(
    module,
    HELPER_NAME_PREFIX + name,
    `define internal ${returnType} ${symbol}(${parameters}) ${attributes} {${bodyText}\n}`,
  );
  return makeSymbolAddress(symbol);
}
