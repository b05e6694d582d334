import type { Block } from '../../../core/ir/block.ts';
import type { Dialect } from '../../../core/ir/dialect.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { BOOL, VOID } from '../../../core/ir/type.ts';
import { getLabel, isSameValue } from '../../../core/ir/value.ts';
import { filterAttachments } from './attachments.ts';
import { makeJump, makeUnreachable } from './build.ts';
import { getUnsignedValue, makePoison } from './constants.ts';
import { getCalleeSymbol, getCallSite, getFunctionHeader, isCall, isExceptionPad } from './details.ts';
import { getCallAttributes, hasSideEffects } from '../analysis/effects.ts';
import { getLlvmCallTargets } from '../analysis/calls.ts';
import { describeEdge, summarizeInstruction } from './summaries.ts';
import { createLlvmSyntax } from './syntax.ts';
import type { LlvmModule } from '../module.ts';
import { getSiteProbes, omitProbes } from '../profile/probes.ts';
import { printInstruction } from '../writer/instruction.ts';
import { TERMINATOR_OPS } from './opcodes.ts';

export function createLlvmDialect(module: LlvmModule): Dialect {
  return {
    syntax: createLlvmSyntax(module),
    getCallTargets: (instruction) => getLlvmCallTargets(module, instruction),
    hasSideEffects: (instruction) => hasSideEffects(module, instruction),
    isUnconditionalBailout: (instruction) =>
      instruction.op === 'call' &&
      getCallSite(instruction).tail !== 'musttail' &&
      (getCallAttributes(module, instruction).has('noreturn') || isUnconditionalDeoptimization(instruction)),
    makeJump(replaced) {
      const jump = makeJump();
      jump.attachments = filterAttachments(
        replaced?.attachments ?? '',
        (kind) => kind === 'dbg' || kind === 'llvm.loop',
      );
      return jump;
    },
    makeUnreachable,
    makeUndefined: makePoison,
    formatInstruction: (instruction) => omitProbes(printInstruction(instruction)).replace(/\s*\n\s*/g, ' '),
    summarizeInstruction: (instruction) => summarizeInstruction(module.metadata, instruction),
    describeEdge,
    getProbes: (instruction) => getSiteProbes(module.metadata, instruction),
    isMetadataUse: (user, index) => isCall(user) && getCallSite(user).argumentAttributes[index - 1] === 'metadata',
    verifyFunction: verifyLlvmFunction,
  };
}

function isUnconditionalDeoptimization(call: Instruction): boolean {
  return (
    getCalleeSymbol(call) === '@llvm.experimental.guard' &&
    call.operands.length > 1 &&
    getUnsignedValue(call.operands[1]) === 0n
  );
}

function verifyLlvmFunction(func: Func): string[] {
  const errors: string[] = [];
  if (func.entry.predecessors.length > 0) errors.push('the entry block has a predecessor');
  for (const block of func.blocks) {
    const error = checkTerminator(block) ?? checkPhis(block) ?? checkExceptionPad(block);
    if (error) errors.push(`block ${block.label} ${error}`);
  }
  return errors;
}

function checkTerminator(block: Block): string | null {
  const { last, successors } = block;
  if (!last || !TERMINATOR_OPS.has(last.op)) return 'has no terminator';
  for (let instruction = last.previous; instruction; instruction = instruction.previous) {
    if (TERMINATOR_OPS.has(instruction.op)) return 'has two terminators';
  }
  if ((getExpectedSuccessorCount(last) ?? successors.length) !== successors.length)
    return `has the wrong successor count for ${last.op}`;
  const operandType = last.operands[0]?.type;
  if (last.op === 'br' && (operandType ?? BOOL) !== BOOL) return 'branches on a value that is not i1';
  const returnsWrongType =
    last.op === 'ret' && block.func && (operandType ?? VOID) !== getFunctionHeader(block.func).returnType;
  return returnsWrongType ? 'returns the wrong type' : null;
}

function getExpectedSuccessorCount({ op, operands }: Instruction): number | null {
  if (op === 'br') return operands.length + 1;
  if (op === 'switch') return operands.length;
  if (op === 'invoke') return 2;
  return op === 'ret' || op === 'resume' || op === 'unreachable' ? 0 : null;
}

function checkPhis(block: Block): string | null {
  if (block.first?.op !== 'phi') return null;
  const lastIndexByBlock = new Map(block.predecessors.map((edge, i) => [edge.from, i]));
  const hasDuplicatePredecessors = lastIndexByBlock.size < block.predecessors.length;
  for (let phi: Instruction | null = block.first; phi?.op === 'phi'; phi = phi.next) {
    const { operands, type } = phi;
    if (operands.some((input) => input.type !== type)) return `has an operand type mismatch in phi ${getLabel(phi)}`;
    const hasConflictingInput = ({ from }: { from: Block }, i: number): boolean =>
      !isSameValue(operands[i], operands[lastIndexByBlock.get(from) ?? i]);
    if (hasDuplicatePredecessors && block.predecessors.some(hasConflictingInput))
      return `has conflicting values for one predecessor in phi ${getLabel(phi)}`;
  }
  return null;
}

function checkExceptionPad(block: Block): string | null {
  const first = block.firstNonPhi;
  for (const edge of block.predecessors) {
    const isUnwindEdge = edge.from.last?.op === 'invoke' && edge.from.successors[1] === edge;
    if (first?.op === 'landingpad' && !isUnwindEdge) return 'is a landing pad but has a non-unwind predecessor';
    if (isUnwindEdge && !(first && isExceptionPad(first))) return 'is an unwind destination but not an exception pad';
  }
  return null;
}
