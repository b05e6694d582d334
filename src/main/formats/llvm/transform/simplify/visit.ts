import { makeInstruction } from '../../ir/build.ts';
import { getCalleeSymbol, getCallSite, getPredicate } from '../../ir/details.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { ensureDirectCallLocation } from '../debug-info.ts';
import { simplifyBranch } from './branches.ts';
import type { Editor } from './editor.ts';
import { foldInstruction } from './fold.ts';
import { simplifyInvoke } from './invokes.ts';
import { ANY, ORDERINGS } from './orderings.ts';
import { isConstantText, matchInstruction, matchNegation } from './patterns.ts';

const MAX_DEAD_CYCLE_SIZE = 12;

/** Applies the first simplification rule that matches `instruction`. */
export function simplifyInstruction(editor: Editor, instruction: Instruction): void {
  const { op } = instruction;
  if (op === 'call' || op === 'invoke') ensureDirectCallLocation(editor.module, instruction);
  if (op === 'br' || op === 'switch') {
    if (instruction.operands.length > 0) simplifyBranch(editor, instruction);
  } else if (op === 'invoke') {
    simplifyInvoke(editor, instruction);
  } else if (instruction.executableUseCount === 0 && !editor.func.dialect.hasSideEffects(instruction)) {
    editor.erase(instruction);
  } else if (op === 'call') {
    simplifyCall(editor, instruction);
  } else {
    const value =
      foldInstruction(editor.module, instruction) ?? (op === 'xor' ? invertCompare(editor, instruction) : null);
    if (value && value !== instruction) editor.replace(instruction, value);
    else if (op === 'phi') eraseDeadCycle(editor, instruction);
  }
}

function simplifyCall(editor: Editor, call: Instruction): void {
  if (getCalleeSymbol(call) === '@llvm.assume') {
    if (isConstantText(call.operands[1], 'true') && getCallSite(call).bundles.length === 0) editor.erase(call);
    return;
  }
  let { next } = call;
  while (next?.role === 'debug') next = next.next;
  if (next?.op !== 'unreachable' && editor.func.dialect.isUnconditionalBailout(call)) editor.truncateAfter(call);
}

/** If `negation` is the only user of an `icmp`, inserts and returns an `icmp` with the inverse predicate. */
function invertCompare(editor: Editor, negation: Instruction): Instruction | null {
  const condition = matchNegation(negation);
  const compare = condition && matchInstruction(condition, 'icmp');
  if (compare?.executableUseCount !== 1) return null;
  const inverseOrderings = ORDERINGS[getPredicate(compare)] ^ ANY;
  const predicate = Object.keys(ORDERINGS).find((name) => ORDERINGS[name] === inverseOrderings);
  const inverse = makeInstruction('icmp', compare.type, [...compare.operands], compare.flags, predicate);
  const { name, number, attachments } = negation;
  return editor.worklist.insert(Object.assign(inverse, { name, number, attachments }), negation);
}

/** Erases `phi` and its transitive users if they are used only by each other and have no side effects. */
function eraseDeadCycle(editor: Editor, phi: Instruction): void {
  const cycle = [phi];
  for (const member of cycle) {
    if (member.executableUseCount > MAX_DEAD_CYCLE_SIZE) return;
    for (const user of member.users) {
      if (user.role !== 'executable' || cycle.includes(user)) continue;
      if (user.op === 'call' || editor.func.dialect.hasSideEffects(user) || cycle.push(user) > MAX_DEAD_CYCLE_SIZE)
        return;
    }
  }
  for (const member of cycle) editor.erase(member);
}
