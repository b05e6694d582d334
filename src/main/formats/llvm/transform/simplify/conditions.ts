import type { DominatorTree } from '../../../../core/analysis/dominators.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import { getCalleeSymbol, getPredicate } from '../../ir/details.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL } from '../../../../core/ir/type.ts';
import { removeCases } from './branches.ts';
import type { Editor } from './editor.ts';
import { Facts } from './facts.ts';
import { EQUAL, ORDERINGS } from './orderings.ts';
import { toBoolConstant, matchInstruction } from './patterns.ts';

/** Folds the conditions in `scope` that are implied by known bits, ranges, assumptions or dominating branches. */
export function foldImpliedConditions(editor: Editor, tree: DominatorTree, scope: ReadonlySet<Block> | null): void {
  const facts = new Facts();
  const infeasibleEdges = new Set<Edge>();
  const blocksToVisit = scope && includeDominators(tree, scope);
  const path: { block: Block; factCount: number }[] = [];
  for (const block of tree.getPreorder()) {
    if (blocksToVisit && !blocksToVisit.has(block)) continue;
    const parent = tree.getImmediateDominator(block);
    for (let top = path.at(-1); top && top.block !== parent; top = path.at(-1)) {
      facts.truncate(top.factCount);
      path.pop();
    }
    path.push({ block, factCount: facts.size });
    const entryEdge = getUniqueEntryEdge(tree, block);
    if (entryEdge) facts.assumeEdge(entryEdge);
    if (scope && !scope.has(block)) continue;
    for (let instruction = block.first, next; instruction; instruction = next) {
      next = instruction.next;
      foldUsingFacts(editor, facts, instruction);
      if (getCalleeSymbol(instruction) === '@llvm.assume') facts.assumeTrue(instruction.operands[1]);
    }
    for (const edge of findInfeasibleCases(facts, block)) infeasibleEdges.add(edge);
  }
  for (const block of new Set([...infeasibleEdges].map((edge) => edge.from))) {
    if (block.last?.op === 'switch') removeCases(editor, block.last, (edge) => infeasibleEdges.has(edge));
  }
}

function includeDominators(tree: DominatorTree, scope: ReadonlySet<Block>): Set<Block> {
  const blocks = new Set(scope);
  for (const block of blocks) blocks.add(tree.getImmediateDominator(block) ?? block);
  return blocks;
}

/** Returns the only incoming edge of `block` that is not a back edge, or null if there is not exactly one. */
function getUniqueEntryEdge(tree: DominatorTree, block: Block): Edge | null {
  let entryEdge: Edge | null = null;
  for (const edge of block.predecessors) {
    if (tree.dominates(block, edge.from)) continue;
    if (entryEdge) return null;
    entryEdge = edge;
  }
  return entryEdge;
}

function foldUsingFacts(editor: Editor, facts: Facts, instruction: Instruction): void {
  const { op, operands } = instruction;
  if (op === 'icmp') {
    const truthValue =
      instruction.type === BOOL
        ? facts.evaluateCompare(operands[0], ORDERINGS[getPredicate(instruction)], operands[1])
        : null;
    if (truthValue !== null) editor.replace(instruction, toBoolConstant(truthValue));
    return;
  }
  if (op === 'phi' || instruction.role !== 'executable') return;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if ((operand.type !== BOOL && op !== 'switch') || operand.kind === 'constant') continue;
    // An `icmp` in the same block was already evaluated with the same facts.
    if (matchInstruction(operand, 'icmp')?.block === instruction.block) continue;
    const constant = facts.getConstantValue(operand);
    if (constant === null) continue;
    editor.worklist.setOperand(instruction, i, makeIntConstant(operand.type, constant));
    editor.stats.foldedValueCount++;
  }
}

function findInfeasibleCases(facts: Facts, { terminator, successors }: Block): Edge[] {
  const { op, operands } = terminator;
  if (op !== 'switch' || operands[0].kind === 'constant') return [];
  return successors.filter((_, i) => i > 0 && facts.evaluateCompare(operands[0], EQUAL, operands[i]) === false);
}
