import { withDebugLocation, makeBranch } from '../../ir/build.ts';
import { FALSE, TRUE } from '../../ir/constants.ts';
import { isSpeculatable } from '../../analysis/effects.ts';
import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge, type Edge } from '../../../../core/ir/edge.ts';
import { isSameValue } from '../../../../core/ir/value.ts';
import { foldBranch, mergeIntoPredecessor } from '../../../../core/transform/blocks.ts';
import type { EqualityTest } from './constraints.ts';
import { emitMergedTest } from './merged-test.ts';
import type { FunctionAnalyses } from './function-analyses.ts';

/** One biased branch in a chain. `continueEdge` leads to the next branch, and `exitEdge` to the common exit block. */
interface ChainedBranch {
  continueEdge: Edge;
  exitEdge: Edge;
}

/**
 * Merges chains of biased branches in zero-count blocks that have a common exit and only speculatable instructions
 * between them. This needs no cloning, so it also reduces code size. Returns the modified blocks.
 */
export function mergeColdBranchChains(analyses: FunctionAnalyses): Block[] {
  const modifiedBlocks: Block[] = [];
  for (const block of analyses.blocksInRpo) {
    const isColdArm = block.func && block.count === 0 && block.predecessors.some(({ from }) => analyses.isHot(from));
    const branches = isColdArm
      ? block.successors.map((edge) => findBranchChain(analyses, edge)).find(({ length }) => length > 1)
      : null;
    if (!branches) continue;
    const reason = `Merged ${branches.length} cold biased branches with a common exit block into one test.`;
    analyses.emitRemark({
      kind: 'applied',
      code: 'collapsed',
      reason,
      value: branches.length,
      threshold: 2,
      weight: 0,
      anchor: block,
    });
    mergeBranchChain(block, branches);
    modifiedBlocks.push(block);
  }
  return modifiedBlocks;
}

function findBranchChain(analyses: FunctionAnalyses, firstExitEdge: Edge): ChainedBranch[] {
  const { module } = analyses.context;
  const exitBlock = firstExitEdge.to;
  const branches: ChainedBranch[] = [];
  for (
    let block = firstExitEdge.from;
    block.terminator.op === 'br' && analyses.getCandidateCondition(block.terminator);
  ) {
    const exitEdge = block.successors.find(({ to }) => to === exitBlock);
    const continueEdge = block.successors.find(({ to }) => to !== exitBlock);
    const hasSamePhiInputs = (edge: Edge): boolean =>
      exitBlock
        .getPhis()
        .every(({ operands }) =>
          isSameValue(operands[edge.predecessorIndex], operands[firstExitEdge.predecessorIndex]),
        );
    if (!exitEdge || !continueEdge || !hasSamePhiInputs(exitEdge)) break;
    branches.push({ continueEdge, exitEdge });
    block = continueEdge.to;
    const body = block.getInstructions().slice(0, -1);
    const isBodySpeculatable = body.every(
      (instruction) => instruction.op !== 'call' && isSpeculatable(module, instruction),
    );
    if (block.predecessors.length > 1 || block.addressTaken || !isBodySpeculatable) break;
  }
  return branches;
}

function mergeBranchChain(head: Block, branches: ChainedBranch[]): void {
  const tests = branches.map(({ continueEdge }): EqualityTest => ({
    operand: continueEdge.from.terminator.operands[0],
    expected: continueEdge.from.successors[0] === continueEdge ? TRUE : FALSE,
  }));
  const passProbability = branches.reduce(
    (probability, { continueEdge, exitEdge }) =>
      (probability * continueEdge.weight) / (continueEdge.weight + exitEdge.weight),
    1,
  );
  const weightSum = sumSuccessorWeights(head);
  const exitBlock = branches[0].exitEdge.to;
  const phiInputs = new Map(
    exitBlock.getPhis().map((phi) => [phi, phi.operands[branches[0].exitEdge.predecessorIndex]]),
  );
  for (const { continueEdge } of branches) foldBranch(continueEdge);
  for (const { continueEdge } of branches.slice(0, -1)) mergeIntoPredecessor(continueEdge.to);

  const jump = head.terminator;
  const condition = emitMergedTest(tests, (instruction) => head.insert(instruction, jump));
  head.insert(withDebugLocation(jump, makeBranch(condition)));
  jump.erase();
  head.successors[0].weight = weightSum * passProbability;
  addEdge(head, exitBlock, (phi) => phiInputs.get(phi) ?? phi).weight = weightSum * (1 - passProbability);
}
