import { buildDominatorTree, type DominatorTree } from '../analysis/dominators.ts';
import type { Block } from './block.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import { getLabel, type Local } from './value.ts';

/**
 * Checks these invariants of `func` and returns one message per violation:
 * - every edge is in the edge lists of both endpoints, and both endpoints are in the function;
 * - phis come first and have one input for each predecessor;
 * - every operand is defined in the function, and dominates its executable uses;
 * - use counts agree with the operands;
 * - the format-specific invariants hold.
 */
export function verifyFunction(func: Func): string[] {
  const errors: string[] = [];
  checkEdges(func, errors);
  if (errors.length === 0) checkValues(func, errors);
  return errors.length > 0 ? errors : func.dialect.verifyFunction(func);
}

/** A function that Hotbench edited is invalid. This is an internal error, not an `InputError`. */
export class VerificationError extends Error {}

/** Verifies a function that a pass produced. */
export function assertValid(func: Func): void {
  const errors = verifyFunction(func);
  if (errors.length > 0)
    throw new VerificationError(`${func.name} failed verification: ${errors.slice(0, 5).join('; ')}`);
}

function checkEdges(func: Func, errors: string[]): void {
  let unmatchedEdgeCount = 0;
  for (const block of func.blocks) {
    for (const edge of block.successors) {
      if (edge.from !== block || edge.to.func !== func) errors.push(`block ${block.label} has a dangling successor`);
      edge.isInSuccessorList = true;
      unmatchedEdgeCount++;
    }
  }
  for (const block of func.blocks) {
    for (const edge of block.predecessors) {
      if (edge.to === block && edge.isInSuccessorList) unmatchedEdgeCount--;
      else errors.push(`block ${block.label} has a dangling predecessor`);
      edge.isInSuccessorList = false;
    }
  }
  if (unmatchedEdgeCount !== 0) errors.push('the successor and predecessor lists are inconsistent');
}

function checkValues(func: Func, errors: string[]): void {
  let position = 0;
  let unmatchedUseCount = 0;
  for (const parameter of func.parameters) unmatchedUseCount += parameter.useCount;
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      instruction.mark = position++;
      unmatchedUseCount += instruction.useCount;
    }
  }
  const tree = buildDominatorTree(func);
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (instruction.op === 'phi') checkPhi(instruction, block, errors);
      unmatchedUseCount -= checkOperands(instruction, func, tree, errors);
    }
  }
  if (unmatchedUseCount !== 0 && errors.length === 0)
    errors.push('a value is used by an instruction outside the function');
}

function checkPhi(phi: Instruction, block: Block, errors: string[]): void {
  if (phi.previous && phi.previous.op !== 'phi') errors.push(`phi ${getLabel(phi)} is not at the top of its block`);
  if (phi.operands.length !== block.predecessors.length) {
    errors.push(`phi ${getLabel(phi)} does not have one input for each predecessor of block ${block.label}`);
  }
}

/** Returns the number of non-constant operands of `user`. */
function checkOperands(user: Instruction, func: Func, tree: DominatorTree, errors: string[]): number {
  const { operands, parent } = user;
  let localOperandCount = 0;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (operand.kind === 'constant') continue;
    localOperandCount++;
    if (operand.kind === 'argument') {
      if (!func.parameters.includes(operand))
        errors.push(formatInvalidUse(user, operand, 'a parameter of another function'));
    } else if (operand.block?.func !== func) {
      errors.push(formatInvalidUse(user, operand, 'which is not in the function'));
    } else if (user.role === 'executable') {
      const useBlock = user.op === 'phi' ? parent.predecessors[i]?.from : parent;
      if (!useBlock || (operand.block === useBlock && operand.mark < user.mark) || !tree.isReachable(useBlock))
        continue;
      const canDominate = user.op === 'phi' || operand.block !== useBlock;
      if ((!canDominate || !tree.dominates(operand.block, useBlock)) && !func.dialect.isMetadataUse?.(user, i)) {
        errors.push(formatInvalidUse(user, operand, 'which does not dominate it'));
      }
    }
  }
  return localOperandCount;
}

function formatInvalidUse(user: Instruction, operand: Local, reason: string): string {
  return `the ${user.op} in block ${user.parent.label} uses ${getLabel(operand)}, ${reason}`;
}
