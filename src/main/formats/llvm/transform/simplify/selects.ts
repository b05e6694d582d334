import { withDebugLocation, makeSelect } from '../../ir/build.ts';
import { isSpeculatable } from '../../analysis/effects.ts';
import { hasGuardMetadata } from '../../ir/guards.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isSameValue } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import type { Editor } from './editor.ts';
import { hasJumpTerminator } from './simplify-cfg.ts';

const MAX_SELECTS = 3;
const MAX_SPECULATED_INSTRUCTIONS = 4;
const EXPENSIVE_OP_PATTERN = /call|div|rem/;

/**
 * Converts a triangle or diamond with cheap, speculatable arms into selects. Skips a branch with weights: later passes
 * need it, and a predictable branch is faster than a select.
 */
export function convertBranchToSelects(editor: Editor, headOrArm: Block): void {
  const head = isArm(headOrArm) ? headOrArm.predecessors[0].from : headOrArm;
  const { terminator: branch, successors } = head;
  if (branch.op !== 'br' || successors.length !== 2 || successors[0].weight >= 0) return;
  const [trueEdge, falseEdge] = successors.map(getJoinEdge);
  const join = trueEdge.to;
  if (join !== falseEdge.to || join === head || hasGuardMetadata(branch.attachments)) return;
  const speculatedInstructions = collectSpeculatableInstructions(editor, head, [trueEdge, falseEdge]);
  if (!speculatedInstructions) return;
  const [i, j] = [trueEdge.predecessorIndex, falseEdge.predecessorIndex];
  const phis = join.getPhis().filter(({ operands }) => !isSameValue(operands[i], operands[j]));
  if (phis.length > (join.predecessors.length === 2 ? MAX_SELECTS : 1)) return;

  for (const instruction of speculatedInstructions) {
    // Drop the debug location, which would imply that the arm executed.
    instruction.attachments = '';
    head.insert(instruction, branch);
  }
  const [outcome] = successors[0].origin ?? [];
  for (const phi of phis) {
    const select = withDebugLocation(branch, makeSelect(branch.operands[0], phi.operands[i], phi.operands[j]));
    select.name = deriveName(phi, 'select');
    select.origin = outcome?.arm === 0 && successors[0].origin?.length === 1 ? outcome.site : null;
    phi.setOperand(i, editor.worklist.insert(select, branch));
    phi.setOperand(j, select);
  }
  // Erase the debug records of the arms, which are valid on only one path.
  for (const { from } of [trueEdge, falseEdge]) {
    while (from !== head && from.first?.next) editor.worklist.erase(from.first);
  }
  editor.foldToEdge(successors[trueEdge.from === head ? 0 : 1]);
}

/** Returns the outgoing edge of `edge.to` if that block is an arm, otherwise `edge`. */
function getJoinEdge(edge: Edge): Edge {
  return isArm(edge.to) ? edge.to.successors[0] : edge;
}

function isArm(block: Block): boolean {
  return block.predecessors.length === 1 && hasJumpTerminator(block) && !block.addressTaken;
}

function collectSpeculatableInstructions({ module }: Editor, head: Block, joinEdges: Edge[]): Instruction[] | null {
  const speculatedInstructions: Instruction[] = [];
  for (const { from } of joinEdges) {
    if (from.terminator.attachments.includes('llvm.loop')) return null;
    for (let instruction = from === head ? null : from.first; instruction?.next; instruction = instruction.next) {
      if (instruction.role === 'debug') continue;
      if (
        EXPENSIVE_OP_PATTERN.test(instruction.op) ||
        !isSpeculatable(module, instruction) ||
        speculatedInstructions.push(instruction) > MAX_SPECULATED_INSTRUCTIONS
      )
        return null;
    }
  }
  return speculatedInstructions;
}
