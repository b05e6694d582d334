import { getUnsignedValue } from '../../ir/constants.ts';
import { hasGuardMetadata } from '../../ir/guards.ts';
import { getWeights } from '../../profile/weights.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import type { Editor } from './editor.ts';
import { matchNegation } from './patterns.ts';

/** Returns the edge that `terminator` takes for the condition `value`; null unless `value` is an integer literal. */
export function getTakenEdge(terminator: Instruction, value: Value): Edge | null {
  const constant = getUnsignedValue(value);
  if (constant === null) return null;
  const { successors } = terminator.parent;
  if (terminator.op === 'br') return successors[constant ? 0 : 1];
  const cases = terminator.operands.map(getUnsignedValue);
  return cases.includes(null, 1) ? null : successors[Math.max(cases.indexOf(constant, 1), 0)];
}

/** `terminator` is a conditional `br` or a `switch`. */
export function simplifyBranch(editor: Editor, terminator: Instruction): void {
  const { successors } = terminator.parent;
  const [condition] = terminator.operands;
  // Keep a `br` to `unreachable`: later passes derive assumptions from its condition.
  const firstLiveIndex =
    terminator.op === 'switch' && successors.length > 1 && successors[0].to.first?.op === 'unreachable' ? 1 : 0;
  const hasSingleTarget = successors.every(
    (edge, i) => i < firstLiveIndex || edge.to === successors[firstLiveIndex].to,
  );
  const takenEdge = hasSingleTarget ? successors[firstLiveIndex] : getTakenEdge(terminator, condition);
  if (takenEdge) return editor.foldToEdge(takenEdge);
  if (terminator.op === 'switch') return removeCases(editor, terminator, (edge) => edge.to === successors[0].to);
  const negatedOperand = matchNegation(condition);
  const isOnlyUse = condition.kind === 'instruction' && condition.executableUseCount === 1;
  if (!negatedOperand || !isOnlyUse || negatedOperand === condition || hasGuardMetadata(terminator.attachments)) return;
  // Rewriting `expected` weights would drop their marker, so they would appear to be measured.
  if (getWeights(editor.module.metadata, terminator)?.expected) return;
  editor.worklist.setOperand(terminator, 0, negatedOperand);
  successors.reverse();
  editor.stats.foldedValueCount++;
}

/** Removes the cases that match `isRedundant`. The default edge gains the weights of those with the same target. */
export function removeCases(
  editor: Editor,
  terminator: Instruction,
  isRedundant: (edge: Edge, value: Value) => boolean,
): void {
  const block = terminator.parent;
  const [defaultEdge] = block.successors;
  const redundantEdges = new Set(
    block.successors.filter((edge, i) => i > 0 && isRedundant(edge, terminator.operands[i])),
  );
  if (redundantEdges.size === 0) return;
  terminator.setOperands(terminator.operands.filter((_, i) => !redundantEdges.has(block.successors[i])));
  for (const edge of [...redundantEdges].reverse()) {
    if (edge.to === defaultEdge.to) {
      defaultEdge.weight += edge.weight;
      defaultEdge.count += edge.count;
      defaultEdge.origin = null;
    }
    editor.removeEdge(edge);
  }
  editor.stats.simplifiedBranchCount++;
  editor.markDirty(block);
  editor.removeDeadTargets([...redundantEdges].map((edge) => edge.to));
}
