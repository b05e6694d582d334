import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { withDebugLocation, makeBranch } from '../../ir/build.ts';
import { markGuard } from '../../ir/guards.ts';
import type { LlvmModule } from '../../module.ts';
import { setWeights } from '../../profile/weights.ts';
import { scaleCallCounts } from '../../profile/value-profile.ts';
import { printValue } from '../../writer/instruction.ts';
import { assertDefined } from '../../../../core/errors.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge, type Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName, foldBranch, splitBlock, splitEdge } from '../../../../core/transform/blocks.ts';
import { cloneBlocks, type CloneMap } from '../../../../core/transform/clone.ts';
import { repairClonedValues } from '../../../../core/transform/repair-ssa.ts';
import { getLikelyOutcomes } from './biased-conditions.ts';
import type { LoopScope } from './loop-scopes.ts';
import { emitMergedTest } from './merged-test.ts';
import { computeJointProbability, type HoistedCondition, type ChrScope } from './scope.ts';
import { isStaticAlloca } from './function-analyses.ts';

/**
 * Inserts the merged test before `scope`. Its true edge leads to a clone of the hot blocks with the biased conditions
 * folded, and its false edge to the original code. Returns the blocks to simplify.
 */
export function versionScope(module: LlvmModule, func: Func, scope: ChrScope | LoopScope): Block[] {
  const { conditions: biasedConditions, hoister } = scope;
  const sourceKey = `${func.name}:${('entry' in scope ? scope.entry.to : biasedConditions[0].conditional.parent).label}`;
  const conditions = biasedConditions.map(
    ({ conditional, expected }) => `${printValue(conditional.operands[0])} == ${printValue(expected)}`,
  );
  const { entry, blockFrequencies } = 'entry' in scope ? isolateLoop(scope) : isolatePath(func, scope);
  const head = entry.from;

  const condition = emitMergedTest(biasedConditions, (instruction) => hoister.appendInstruction(instruction));
  hoister.eraseDeadInstructions(condition);
  head.terminator.erase();
  for (const instruction of hoister.instructions) head.insert(instruction);
  const branch = head.insert(withDebugLocation(biasedConditions[0].conditional, makeBranch(condition)));

  // The clone keeps the original `noalias` scopes: only one version executes, and later code may reference them.
  const clones = cloneBlocks([...blockFrequencies.keys()], { destination: func, before: head.next, tag: 'fast' });
  if (!('entry' in scope)) getClone(clones.blocks, entry.to).name = deriveName(head, 'fast');
  const phiInputs = entry.to.getPhis().map((phi) => phi.operands[entry.predecessorIndex]);
  const fastEdge = addEdge(head, getClone(clones.blocks, entry.to), () =>
    assertDefined(phiInputs.shift(), 'phi input'),
  );
  head.successors.reverse();
  markGuard(module.metadata, branch, { pass: 'chr', sourceKey, conditions });

  const jointProbability = computeJointProbability(biasedConditions);
  fastEdge.weight = fastEdge.count = scope.count * jointProbability;
  fastEdge.origin = getLikelyOutcomes(biasedConditions);
  entry.weight = entry.count = scope.count * (1 - jointProbability);
  entry.origin = null;
  distributeCounts(module, biasedConditions, clones, (block) =>
    Math.min(block.count, fastEdge.count * (blockFrequencies.get(block) ?? 0)),
  );

  for (const { likelyEdge } of biasedConditions) if (likelyEdge) foldBranch(getClone(clones.edges, likelyEdge));
  repairClonedValues(clones);
  foldValues(scope, clones);
  const exitBlocks = [...clones.blocks.values()].flatMap((clone) => clone.successors.map((edge) => edge.to));
  return [head, ...clones.blocks.values(), ...exitBlocks];
}

interface IsolatedScope {
  /** The only successor edge of a block that ends in an unconditional branch. */
  entry: Edge;
  blockFrequencies: Map<Block, number>;
}

function isolateLoop({ entry, blocks }: LoopScope): IsolatedScope {
  return { entry: splitEdge(entry, deriveName(entry.to, 'test')).successors[0], blockFrequencies: blocks };
}

/** Splits the first and last blocks, so that the scope starts at its first conditional and ends at its last. */
function isolatePath(func: Func, { conditions: biasedConditions, blocks }: ChrScope): IsolatedScope {
  const firstConditional = biasedConditions[0].conditional;
  const lastConditional = biasedConditions[biasedConditions.length - 1].conditional;
  const head = firstConditional.parent;
  // Keep static allocas in the entry block. In any other block they would become dynamic allocations.
  const entryInstructions = head === func.entry ? head.getInstructions() : [];
  for (const instruction of entryInstructions.slice(entryInstructions.indexOf(firstConditional)))
    if (isStaticAlloca(instruction)) head.insert(instruction, firstConditional);
  if (lastConditional.next) splitBlock(lastConditional.next, deriveName(lastConditional.parent, 'rest'));
  const slowBlock = splitBlock(firstConditional, deriveName(head, 'slow'));
  const blockFrequencies = new Map(
    Array.from(blocks, ([block, frequency]) => [block === head ? slowBlock : block, frequency]),
  );
  return { entry: head.successors[0], blockFrequencies };
}

/** Moves the fast path's counts to the clone. All counts of unlikely outcomes remain in the original blocks. */
function distributeCounts(
  module: LlvmModule,
  biasedConditions: HoistedCondition[],
  clones: CloneMap,
  getFastPathCount: (block: Block) => number,
): void {
  for (const { conditional, likelyEdge, likelyArmIndex, bias } of biasedConditions) {
    const block = conditional.parent;
    const weightSum = likelyEdge ? sumSuccessorWeights(block) : 1;
    const probabilities = likelyEdge
      ? block.successors.map(({ weight }) => weight / weightSum)
      : likelyArmIndex
        ? [1 - bias, bias]
        : [bias, 1 - bias];
    const remainingCounts = probabilities.map((fraction, i) =>
      Math.max(0, block.count * fraction - (i === likelyArmIndex ? getFastPathCount(block) : 0)),
    );
    if (remainingCounts.every((count) => count < 1e-6)) continue;
    if (likelyEdge) block.successors.forEach((successor, i) => (successor.weight = remainingCounts[i]));
    else setWeights(module.metadata, conditional, remainingCounts);
  }
  for (const [block, clone] of clones.blocks) {
    const fraction = block.count > 0 ? getFastPathCount(block) / block.count : 0;
    scaleCallCounts(module.metadata, [clone], fraction);
    scaleCallCounts(module.metadata, [block], 1 - fraction);
    clone.count = block.count * fraction;
    block.count -= clone.count;
  }
}

/** In the clone, folds biased selects and replaces hoisted instructions with the values of the merged test. */
function foldValues({ conditions: biasedConditions, hoister }: ChrScope, clones: CloneMap): void {
  const replaceClone = (original: Instruction, getReplacement: (clone: Instruction) => Value): void => {
    const clone = clones.values.get(original);
    if (clone?.kind !== 'instruction' || !clone.block) return;
    clone.replaceUses(getReplacement(clone));
    clone.erase();
  };
  for (const { conditional, likelyEdge, likelyArmIndex } of biasedConditions)
    if (!likelyEdge) replaceClone(conditional, (clone) => clone.operands[likelyArmIndex + 1]);
  const hoistedInstructions = new Set<Value>(hoister.instructions);
  for (const [original, hoistedValue] of hoister.hoistedValues) {
    // Keep the clone's `getelementptr`: it has flags that were dropped from the hoisted one.
    if (hoistedInstructions.has(hoistedValue) && original.op !== 'getelementptr')
      replaceClone(original, () => hoistedValue);
  }
}

function getClone<T>(clones: ReadonlyMap<T, T>, original: T): T {
  return assertDefined(clones.get(original), 'copy');
}
