import { computeReversePostorder } from '../../../../core/analysis/order.ts';
import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { makePoison } from '../../ir/constants.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { collectUses } from '../../../../core/transform/repair-ssa.ts';
import { getTakenEdge } from './branches.ts';
import type { Editor } from './editor.ts';
import { foldInstruction } from './fold.ts';
import { canThreadEdge, getFirstNonPhiOrDebug, hasOnlyLocalPhiUses, threadEdge } from './simplify-cfg.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

const CONDITION_OPS = new Set<Opcode>(['icmp', 'trunc', 'zext', 'sext', 'and', 'xor', 'freeze']);
const MAX_CONDITION_INSTRUCTIONS = 3;

/** Jump threading: if a block only branches on a phi, redirects each predecessor with a constant input past it. */
export function threadJumps(editor: Editor, blocks: Iterable<Block>): void {
  let cachedOrder: Map<Block, number> | undefined;
  for (const block of blocks) {
    const conditionChain = block.func && !block.addressTaken ? matchPhiCondition(block) : null;
    if (!conditionChain || !hasOnlyLocalPhiUses(block)) continue;
    // Threading across a loop header could make the loop irreducible.
    const order = (cachedOrder ??= new Map(computeReversePostorder(editor.func).map((member, i) => [member, i])));
    if (block.predecessors.some(({ from }) => !((order.get(from) ?? NaN) < (order.get(block) ?? NaN)))) continue;
    const previousEditCount = editor.editCount;
    for (const edge of block.predecessors.toReversed()) {
      const outgoingEdge = evaluateBranchOnEdge(editor, conditionChain, edge);
      if (!outgoingEdge || !canThreadEdge(edge, outgoingEdge)) continue;
      subtractThreadedCount(editor, edge, outgoingEdge);
      threadEdge(editor, edge, outgoingEdge);
      editor.stats.simplifiedBranchCount++;
    }
    if (editor.editCount === previousEditCount) continue;
    for (const instruction of [...block.getPhis(), ...conditionChain]) dropNonLocalDebugUses(instruction);
    editor.removeDeadTargets([block]);
  }
}

/** Returns the def-use chain from a phi to the branch condition; null if `block` has any other non-phi instruction. */
function matchPhiCondition(block: Block): Instruction[] | null {
  const { terminator } = block;
  if (block.first?.op !== 'phi' || (terminator.op !== 'br' && terminator.op !== 'switch')) return null;
  if (terminator.operands.length === 0 || terminator.attachments.includes('llvm.loop')) return null;
  const conditionChain: Instruction[] = [];
  for (
    let instruction = getFirstNonPhiOrDebug(block);
    instruction && instruction !== terminator;
    instruction = instruction.next
  ) {
    if (instruction.role === 'debug') continue;
    if (
      !CONDITION_OPS.has(instruction.op) ||
      instruction.executableUseCount !== 1 ||
      conditionChain.push(instruction) > MAX_CONDITION_INSTRUCTIONS
    )
      return null;
  }
  const [phi] = (conditionChain[0] ?? terminator).operands;
  if (phi.kind !== 'instruction' || phi.op !== 'phi' || phi.block !== block) return null;
  const isChain = conditionChain.every(
    (instruction, i) => (conditionChain[i + 1] ?? terminator).operands[0] === instruction,
  );
  return isChain && phi.operands.some((input) => input.kind === 'constant') ? [phi, ...conditionChain] : null;
}

function evaluateBranchOnEdge({ module }: Editor, [phi, ...conditionChain]: Instruction[], edge: Edge): Edge | null {
  let value: Value | null = phi.operands[edge.predecessorIndex];
  for (const instruction of conditionChain)
    value =
      value?.kind === 'constant' ? foldInstruction(module, instruction, instruction.operands.with(0, value)) : null;
  return value && getTakenEdge(edge.to.terminator, value);
}

/** Subtracts the count of `edge`, which is about to be threaded, from the branch weight of `outgoingEdge`. */
function subtractThreadedCount(editor: Editor, edge: Edge, outgoingEdge: Edge): void {
  const block = outgoingEdge.from;
  if (!(sumSuccessorWeights(block) > 0)) return;
  if (!editor.hasCounts) editor.module.computeCounts(editor.func);
  editor.hasCounts = true;
  if (!(edge.count > 0 && outgoingEdge.count > 0)) return;
  outgoingEdge.count = Math.max(0, outgoingEdge.count - edge.count);
  for (const successor of block.successors) successor.weight = successor.count;
}

function dropNonLocalDebugUses(value: Instruction): void {
  if (value.useCount === value.executableUseCount) return;
  for (const { user, index } of collectUses(value)) {
    if (user.role === 'debug' && user.block !== value.block) user.setOperand(index, makePoison(value.type));
  }
}
