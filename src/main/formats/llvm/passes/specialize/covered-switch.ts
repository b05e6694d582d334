import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { INSTRUCTION_COSTS } from '../../analysis/machine-cost.ts';
import { makeUnreachable } from '../../ir/build.ts';
import { makeIntConstant, getUnsignedValue } from '../../ir/constants.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge } from '../../../../core/ir/edge.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import type { SpecializationState } from './state.ts';

const MAX_VALUES = 256;
/** With fewer successors, the back end emits bit tests or compares instead of a jump table. */
const MIN_SUCCESSORS = 8;
const MIN_CASE_DENSITY = 0.25;

/**
 * Adds a case for every possible value of a narrow switch condition, so that the jump table needs no bounds check.
 * Returns whether it did.
 */
export function coverSwitch(state: SpecializationState, block: Block): boolean {
  const missingValues = findMissingCaseValues(block);
  if (missingValues.length === 0) return false;
  const description = 'Covering all switch values to remove the bounds check';
  const estimate = createEstimate({
    removedInstructions: block.count * INSTRUCTION_COSTS.guard,
    codeGrowth: missingValues.length / 16,
  });
  if (!state.tryAcceptCandidate({ anchor: block, code: 'filled-table', description, estimate })) return false;
  addMissingCases(state, block, missingValues);
  return true;
}

function findMissingCaseValues({ terminator, successors }: Block): number[] {
  if (terminator.op !== 'switch' || successors[0].to.firstNonPhi?.op === 'unreachable') return [];
  const [condition, ...cases] = terminator.operands;
  const length = getUpperBound(condition);
  const caseValues = new Set(cases.map(getUnsignedValue));
  if (length > MAX_VALUES || caseValues.size < length * MIN_CASE_DENSITY || caseValues.has(null)) return [];
  if (new Set(successors.map(({ to }) => to)).size < MIN_SUCCESSORS) return [];
  return Array.from({ length }, (_, value) => value).filter((value) => !caseValues.has(BigInt(value)));
}

/** Returns an exclusive upper bound on `value`, interpreted as unsigned. */
function getUpperBound(value: Value): number {
  const typeValueCount = 2 ** value.type.size;
  if (value.kind !== 'instruction') return typeValueCount;
  if (value.op === 'zext') return 2 ** value.operands[0].type.size;
  const mask = value.op === 'and' ? getUnsignedValue(value.operands[1]) : null;
  return mask === null ? typeValueCount : Number(mask) + 1;
}

/** The default edge becomes the first new case and keeps its count. The new default is unreachable. */
function addMissingCases({ func }: SpecializationState, block: Block, missingValues: number[]): void {
  const { terminator } = block;
  const [defaultEdge, ...cases] = block.successors;
  const predecessorIndex = defaultEdge.predecessorIndex;
  const unreachableBlock = func.addBlock(deriveName(block, 'impossible'));
  unreachableBlock.insert(makeUnreachable());
  const newCases = missingValues
    .slice(1)
    .map(() => addEdge(block, defaultEdge.to, (phi) => phi.operands[predecessorIndex]));
  const newDefault = addEdge(block, unreachableBlock);
  for (const edge of [...newCases, newDefault]) {
    edge.weight = edge.count = Number.isNaN(defaultEdge.weight) ? NaN : 0;
    edge.origin = defaultEdge.origin && [];
  }
  block.successors = [newDefault, ...cases, defaultEdge, ...newCases];
  for (const value of missingValues) terminator.addOperand(makeIntConstant(terminator.operands[0].type, value));
}
