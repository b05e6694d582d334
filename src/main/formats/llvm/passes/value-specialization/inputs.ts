import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Constant, Value } from '../../../../core/ir/value.ts';
import { listEntries, listFrequentValues, type FrequentValue } from '../../../../core/profile/probes.ts';
import { getSoleVariableOperand } from '../../analysis/loop-inputs.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import type { LlvmModule } from '../../module.ts';
import { getSiteProbes, setSiteProbes } from '../../profile/probes.ts';
import { foldInstruction } from '../../transform/simplify/fold.ts';

/** The assumption that a variable has one of its recorded values. */
export interface Assumption {
  variable: Exclude<Value, Constant>;
  constant: Constant;
  fraction: number;
}

/** A larger value is probably a size or an address of the training run. */
export function isStableValue(value: bigint): boolean {
  return -65536n <= value && value <= 65536n;
}

/** Returns the assumptions for each probed variable of `func`, most frequent first. */
export function collectAssumptions({ metadata }: LlvmModule, func: Func, minFraction: number): Assumption[][] {
  const assumptionsByVariable = new Map<Value, Assumption[]>();
  const isUsable = ({ value, fraction }: FrequentValue): boolean => fraction >= minFraction && isStableValue(value);
  for (const user of func.blocks.flatMap((block) => block.getInstructions())) {
    for (const [kind, histogram] of listEntries(getSiteProbes(metadata, user)?.histograms ?? {})) {
      const variable = kind.startsWith('operand') ? user.operands.at(Number(kind.slice('operand'.length))) : undefined;
      if (!variable || variable.kind === 'constant' || variable.type.kind !== 'int') continue;
      const assumptions = listFrequentValues(histogram)
        .filter(isUsable)
        .map(({ value, fraction }) => ({ variable, constant: makeIntConstant(variable.type, value), fraction }));
      if (assumptions.length > 0) assumptionsByVariable.set(variable, assumptions);
    }
  }
  return [...assumptionsByVariable.values()];
}

/** Erases the recorded values of `variable`, which no longer describe the generic code. */
export function forgetRecordedValues({ metadata }: LlvmModule, variable: Assumption['variable']): void {
  for (const user of variable.users) {
    const probes = getSiteProbes(metadata, user);
    if (!probes) continue;
    const describesVariable = (kind: string): boolean =>
      user.operands.some((operand, index) => operand === variable && kind === `operand${index}`);
    const histograms = Object.fromEntries(listEntries(probes.histograms).filter(([kind]) => !describesVariable(kind)));
    setSiteProbes(metadata, user, { ...probes, histograms });
  }
}

/** Maps each assumed variable, and each value that `isOutside` the region and is computed from it alone, to a constant. */
export function propagateAssumptions(
  module: LlvmModule,
  assumptions: readonly Assumption[],
  isOutside: (instruction: Instruction) => boolean,
): Map<Value, Value> {
  const constants = new Map<Value, Value>(assumptions.map(({ variable, constant }) => [variable, constant]));
  for (const [value, constant] of constants) {
    for (const user of value.kind === 'constant' ? [] : value.users) {
      if (constants.has(user) || !isOutside(user) || getSoleVariableOperand(module, user) !== value) continue;
      const operands = user.operands.map((operand) => (operand === value ? constant : operand));
      const folded = foldInstruction(module, user, operands);
      if (folded?.kind === 'constant') constants.set(user, folded);
    }
  }
  return constants;
}
