import type { OptionValue } from '../../../../../../src/shared/pass-description.ts';
import { applyPass } from '../../../../../support/modules.ts';

/** Imports `ir`, runs `prune`, and exports the verified result. */
export function runPrune(ir: string, options: Record<string, OptionValue> = {}, functionName?: string) {
  const settings = Object.fromEntries(Object.entries(options).map(([name, value]) => [`prune.${name}`, value]));
  const result = applyPass('prune', ir, { function: functionName, settings });
  const getRemarkCodes = (name: string) =>
    result.remarks.filter((remark) => remark.function === name).map(({ code }) => code);
  return { ...result, codesOf: getRemarkCodes };
}
