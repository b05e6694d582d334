import { Instruction } from '../../../core/ir/instruction.ts';
import { BOOL, VOID, type Type } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';
import { filterAttachments } from './attachments.ts';
import type { CallSite } from './details.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

/* Factories for detached instructions. The caller adds a terminator's edges with `addEdge`. */

export function makeInstruction(
  op: Opcode,
  type: Type,
  operands: Value[],
  flags = '',
  detail: unknown = null,
): Instruction {
  const instruction = new Instruction(op, type, operands);
  instruction.flags = flags;
  instruction.detail = detail;
  return instruction;
}

export const makeJump = (): Instruction => makeInstruction('br', VOID, []);
export const makeBranch = (condition: Value): Instruction => makeInstruction('br', VOID, [condition]);
export const makeUnreachable = (): Instruction => makeInstruction('unreachable', VOID, []);
export const makeReturn = (value?: Value): Instruction => makeInstruction('ret', VOID, value ? [value] : []);
export const makePhi = (type: Type, inputs: Value[] = []): Instruction => makeInstruction('phi', type, inputs);
export const makeFreeze = (value: Value): Instruction => makeInstruction('freeze', value.type, [value]);

export function makeBinary(op: Opcode, left: Value, right: Value, flags = ''): Instruction {
  return makeInstruction(op, left.type, [left, right], flags);
}

/** `left` and `right` must be scalars. */
export function makeCompare(predicate: string, left: Value, right: Value): Instruction {
  return makeInstruction('icmp', BOOL, [left, right], '', predicate);
}

export function makeSelect(condition: Value, ifTrue: Value, ifFalse: Value): Instruction {
  return makeInstruction('select', ifTrue.type, [condition, ifTrue, ifFalse]);
}

export function makeLoad(type: Type, address: Value): Instruction {
  return makeInstruction('load', type, [address], '', '');
}

export function makeStore(value: Value, address: Value): Instruction {
  return makeInstruction('store', VOID, [value, address], '', '');
}

export function makeCall(result: Type, callee: Value, values: Value[], site: Partial<CallSite> = {}): Instruction {
  return makeInstruction('call', result, [callee, ...values], '', {
    tail: '',
    convention: '',
    returnAttributes: '',
    signature: null,
    argumentAttributes: values.map(() => ''),
    forwardsVarargs: false,
    attributes: '',
    bundles: [],
    ...site,
  } satisfies CallSite);
}

export function withName(name: string, instruction: Instruction): Instruction {
  instruction.name = name;
  return instruction;
}

/** Copies the `!dbg` attachment of `source` to the new `instruction`. */
export function withDebugLocation(source: Instruction, instruction: Instruction): Instruction {
  instruction.attachments += filterAttachments(source.attachments, (kind) => kind === 'dbg');
  return instruction;
}
