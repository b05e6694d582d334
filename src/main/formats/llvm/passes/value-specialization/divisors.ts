import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { assertDefined } from '../../../../core/errors.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { listFrequentValues, type Histogram } from '../../../../core/profile/probes.ts';
import { sumCounts } from '../../../../core/profile/profile.ts';
import { deriveName, splitBlock } from '../../../../core/transform/blocks.ts';
import { INSTRUCTION_COSTS, LATENCIES } from '../../analysis/machine-cost.ts';
import { makeBinary, makeCompare, makeJump, makePhi, withName } from '../../ir/build.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import { getHistogram, setSiteProbes } from '../../profile/probes.ts';
import { printValue } from '../../writer/instruction.ts';
import { tryAcceptCandidate } from '../profitability.ts';
import { Emitter } from '../specialize/emitter.ts';
import { insertValueGuard, MAX_HIT_PROBABILITY } from './guard.ts';
import { isStableValue } from './inputs.ts';
import type { ValueSpecializationContext } from './options.ts';

/** The guard is not known to be predictable, so it must rarely fail. */
const MIN_HIT_FRACTION = 0.9;
/** A multiplication by the reciprocal and its corrections, beyond the division and its setup. */
const CONSTANT_DIVISION_COST = 3;

/** A class of divisors for which the division is cheap. */
interface DivisorCase {
  fraction: number;
  condition: string;
  addedInstructionCount: number;
  emitTest(emitter: Emitter): Value;
  emitResult(emitter: Emitter): Value;
}

/** Requires counts, and keeps them. Returns the modified blocks. */
export function specializeDivisors(func: Func, context: ValueSpecializationContext): Block[] {
  const blocks = func.blocks.filter((block) => block.count > 0 && context.isBlockInScope(block));
  return blocks
    .flatMap((block) => block.getInstructions())
    .flatMap((division) => {
      const isDivision = /^[su](div|rem)$/.test(division.op) && division.type.kind === 'int';
      const histogram = isDivision ? getHistogram(context.module.metadata, division, 'divisor') : null;
      const divisorCase =
        histogram && division.operands[1].kind !== 'constant' ? chooseCase(division, histogram) : null;
      if (!divisorCase) return [];
      const { count } = division.parent;
      const hitCount = count * divisorCase.fraction;
      const estimate = createEstimate({
        addedInstructions: count * INSTRUCTION_COSTS.guard + hitCount * divisorCase.addedInstructionCount,
        savedStallCycles: hitCount * (LATENCIES.division - divisorCase.addedInstructionCount),
        savedMispredictions: hitCount - count,
        codeGrowth: INSTRUCTION_COSTS.guard + divisorCase.addedInstructionCount + 2,
      });
      const description = `Specializing a division for the case that ${divisorCase.condition}`;
      if (!tryAcceptCandidate(context, func, { anchor: division, code: 'known-divisor', description, estimate }))
        return [];
      return guardDivision(func, division, divisorCase, context);
    });
}

/** A table that doubles has other sizes on another input, so a test for any power of two is preferred. */
function chooseCase(division: Instruction, histogram: Histogram): DivisorCase | null {
  const { op, type } = division;
  const [dividend, divisor] = division.operands;
  const values = listFrequentValues(histogram);
  const powersOfTwo = values.filter(({ value }) => value > 0n && (value & (value - 1n)) === 0n);
  const powerOfTwoFraction = sumCounts(powersOfTwo.map(({ fraction }) => fraction));
  if (op === 'urem' && powerOfTwoFraction >= MIN_HIT_FRACTION) {
    let mask: Value = divisor;
    return {
      fraction: powerOfTwoFraction,
      condition: `${printValue(divisor)} is a power of two`,
      addedInstructionCount: 0,
      emitTest(emitter) {
        mask = emitter.emitBinary('add', divisor, -1);
        return emitter.add(makeCompare('eq', emitter.emitBinary('and', divisor, mask), makeIntConstant(type, 0)));
      },
      emitResult: (emitter) => emitter.emitBinary('and', dividend, mask),
    };
  }
  const { value = 0n, fraction = 0 } = values.at(0) ?? {};
  if (fraction < MIN_HIT_FRACTION || !isStableValue(value) || BigInt.asIntN(type.size, value) === 0n) return null;
  const constant = makeIntConstant(type, value);
  return {
    fraction,
    condition: `${printValue(divisor)} == ${constant.text}`,
    addedInstructionCount: CONSTANT_DIVISION_COST,
    emitTest: (emitter) => emitter.add(makeCompare('eq', divisor, constant)),
    emitResult: (emitter) => emitter.add(makeBinary(op, dividend, constant, division.flags)),
  };
}

/** The guard needs no `freeze`: a division by zero or poison is already undefined behavior. */
function guardDivision(
  func: Func,
  division: Instruction,
  divisorCase: DivisorCase,
  { module }: ValueSpecializationContext,
): Block[] {
  const head = division.parent;
  const sourceKey = `${func.name}:${head.label} ${division.op}`;
  const rest = splitBlock(assertDefined(division.next, 'instruction after a division'), deriveName(head, 'rest'));
  const generic = splitBlock(division, deriveName(head, 'generic'));
  const version = func.addBlock(deriveName(head, 'version'), generic);
  const jump = version.insert(makeJump());
  const test = divisorCase.emitTest(new Emitter(head.terminator, division));
  const hitProbability = Math.min(divisorCase.fraction, MAX_HIT_PROBABILITY);
  const guard = { test, conditions: [divisorCase.condition], sourceKey, hitProbability, anchor: division };
  insertValueGuard(module, head.successors[0], version, guard);
  const phi = rest.insert(withName(deriveName(division, 'result'), makePhi(division.type)), rest.first);
  division.replaceUses(phi);
  phi.addOperand(division);
  addEdge(version, rest, () => divisorCase.emitResult(new Emitter(jump, division)));
  setSiteProbes(module.metadata, division, null);
  return [head, version, generic, rest];
}
