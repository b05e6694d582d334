import { createEstimate, type CostEstimate } from '../../../../../shared/cost-estimate.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isOneOf } from '../../../../core/ir/opcode.ts';
import { sumCounts } from '../../../../core/profile/profile.ts';
import { LATENCIES } from '../../analysis/machine-cost.ts';
import type { LlvmModule } from '../../module.ts';
import { getMissRate } from '../../profile/probes.ts';
import { estimateInstructionSize } from '../../transform/code-size.ts';
import { isMemoryAccess, listSelectedPhis, listSpeculatedInstructions } from './legality.ts';
import type { ConditionalRegion } from './region.ts';

/** A conditional move, and usually a copy or an address computation for it. */
const SELECT_COST = 1.5;
/** Materializing the two conditions of a side exit and combining them. */
const SIDE_EXIT_COST = 3;
/** Whatever uses a select must wait for its condition, where the processor would have run ahead of a branch. */
const DEPENDENCE_CYCLES = 0.5;

/** `missWeight` is the fraction of the simulated mispredictions that is expected to disappear. Requires counts. */
export function estimateConversion(module: LlvmModule, region: ConditionalRegion, missWeight: number): CostEstimate {
  const { branch, arms } = region;
  const { count } = branch.parent;
  const getMispredictions = (conditional: Instruction): number =>
    conditional.parent.count * (getMissRate(module.metadata, conditional, 'mispredictions') ?? 0);

  const speculated = listSpeculatedInstructions(arms.flatMap(({ blocks }) => blocks));
  const sideExits = arms.flatMap((arm) => arm.sideExits);
  const sumOverAddedExecutions = (getCost: (instruction: Instruction) => number): number =>
    sumCounts(speculated.map((instruction) => getCost(instruction) * (count - instruction.parent.count)));
  const selectCount = listSelectedPhis(region).length + speculated.filter(isMemoryAccess).length;
  const overhead = selectCount * SELECT_COST + sideExits.length * SIDE_EXIT_COST;

  // A side exit was predicted knowing its arm. Now it may miss whenever it takes its rarer edge.
  const branchMisses = getMispredictions(branch);
  const getAddedMisses = ({ from, count: exitCount }: Edge): number =>
    Math.max(0, Math.min(exitCount, count - exitCount) - getMispredictions(from.terminator));
  const savedMisses = Math.max(0, branchMisses - sumCounts(sideExits.map(getAddedMisses)));

  const isDivision = ({ op }: Instruction): boolean => isOneOf(op, ['fdiv', 'frem']);
  return createEstimate({
    removedInstructions: count,
    addedInstructions:
      count * overhead +
      sumOverAddedExecutions(estimateInstructionSize) +
      sumCounts(sideExits.map(({ from }) => count - from.count)),
    savedMispredictions: savedMisses * missWeight,
    savedStallCycles:
      -count * DEPENDENCE_CYCLES - sumOverAddedExecutions((member) => (isDivision(member) ? LATENCIES.division : 0)),
    codeGrowth: overhead - 1,
  });
}
