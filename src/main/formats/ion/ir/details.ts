import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import { Instruction } from '../../../core/ir/instruction.ts';
import { Type } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';
import type { BlockJson, InstructionJson, LirBlockJson } from './schema.ts';
import { getOperationName } from '../reader/snapshot.ts';
import type { IonOpcode } from './opcodes.ts';

export interface FuncDetail {
  /** Greater than every ID in the snapshot, so a new block never reuses the ID of a removed one. */
  nextBlockId: number;
  nextValueId: number;
  /** Whether any frame may belong to a derived class constructor, which stores `this` in a local. */
  hasThisLocal: boolean;
}

export interface BlockDetail {
  /** The JSON that the block was parsed from, or null for a block that a pass created. */
  json: BlockJson | null;
  attributes: Set<string>;
  loopDepth: number;
  lir: LirBlockJson | null;
}

export interface InstructionDetail {
  json: InstructionJson | null;
  /** Display text as parsed. The operands and successors that it names may be stale: see `formatOpcode`. */
  opcode: string;
  memoryInputs: Instruction[];
  resumePoint: Instruction | null;
}

/** The operands of a resume point are in dump order: innermost frame first, each in descending slot order. */
export interface ResumeDetail {
  mode: string;
  frameSizes: number[];
  caller: Block | null;
  /** The instruction that the resume point is attached to, or null for the block's entry resume point. */
  owner: Instruction | null;
}

export const NONE_TYPE = new Type('void', 'None');
export const IMPLICITLY_USED = 'ImplicitlyUsed';

export const getFuncDetail = (func: Func): FuncDetail => func.detail as FuncDetail;
export const getBlockDetail = (block: Block): BlockDetail => block.detail as BlockDetail;
export const getInstructionDetail = (instruction: Instruction): InstructionDetail =>
  instruction.detail as InstructionDetail;
export const getResumeDetail = (resumePoint: Instruction): ResumeDetail => resumePoint.detail as ResumeDetail;

/** The instruction's `op` is the first word of `opcode` in lower case, as in version 0 of the format. */
export function makeInstruction(opcode: string, type: Type, json: InstructionJson | null = null): Instruction {
  const instruction = new Instruction(getOperationName(opcode).toLowerCase() as IonOpcode, type, []);
  instruction.detail = { json, opcode, memoryInputs: [], resumePoint: null } satisfies InstructionDetail;
  return instruction;
}

/** In Ion every operand is an instruction, including parameters and constants. */
export function getOperands(instruction: Instruction): readonly Instruction[] {
  return instruction.operands as readonly (Value & Instruction)[];
}

export function getEntryResumePoint(block: Block): Instruction | null {
  const first = block.firstNonPhi;
  return first?.role === 'resume' && getResumeDetail(first).owner === null ? first : null;
}

/** Returns the frames of `resumePoint`, innermost first, each in ascending slot order. */
export function getFrames(resumePoint: Instruction): Instruction[][] {
  let end = 0;
  return getResumeDetail(resumePoint).frameSizes.map((size) =>
    getOperands(resumePoint)
      .slice(end, (end += size))
      .reverse(),
  );
}

/** Also matches the `GuardRangeBailouts` flag. */
export function isGuard(instruction: Instruction): boolean {
  return instruction.flags.includes('Guard');
}
