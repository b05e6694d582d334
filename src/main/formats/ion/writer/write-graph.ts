import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import {
  getBlockDetail,
  getEntryResumePoint,
  getFrames,
  getFuncDetail,
  getInstructionDetail,
  getOperands,
  getResumeDetail,
} from '../ir/details.ts';
import type { BlockJson, InstructionJson, ResumePointJson } from '../ir/schema.ts';
import { formatOpcode } from '../ir/text.ts';

/** Serializes `func`, assigning IDs to new instructions. Parsed nodes keep their `id`, `ptr` and unknown keys. */
export function writeGraph(func: Func): BlockJson[] {
  const instructions = func.blocks.flatMap(getExecutableInstructions);
  for (const instruction of instructions)
    if (instruction.number < 0) instruction.number = getFuncDetail(func).nextValueId++;
  const usedPtrs = new Set(instructions.map((instruction) => getInstructionDetail(instruction).json?.ptr));
  for (const block of func.blocks) usedPtrs.add(getBlockDetail(block).json?.ptr);
  // Allocate downwards from 2^32 - 1. In version 0 a `ptr` equals the ID, so low values may belong to removed nodes.
  const allocatePtr = (id: number): number => {
    let ptr = 0xffffffff - id;
    while (usedPtrs.has(ptr)) ptr--;
    usedPtrs.add(ptr);
    return ptr;
  };
  return func.blocks.map((block) => writeBlock(block, allocatePtr));
}

function getExecutableInstructions(block: Block): Instruction[] {
  return block.getInstructions().filter((instruction) => instruction.role === 'executable');
}

function writeBlock(block: Block, allocatePtr: (id: number) => number): BlockJson {
  const { json, attributes, loopDepth } = getBlockDetail(block);
  return {
    ...json,
    ptr: json?.ptr ?? allocatePtr(block.number),
    id: block.number,
    loopDepth,
    attributes: [...attributes],
    predecessors: block.predecessors.map((edge) => edge.from.number),
    successors: block.successors.map((edge) => edge.to.number),
    instructions: getExecutableInstructions(block).map((instruction) => writeInstruction(instruction, allocatePtr)),
    resumePoint: writeResumePoint(getEntryResumePoint(block)),
  };
}

function writeInstruction(instruction: Instruction, allocatePtr: (id: number) => number): InstructionJson {
  const { json, memoryInputs, resumePoint } = getInstructionDetail(instruction);
  const dependencies = memoryInputs.filter((input) => input.block).map((input) => input.number);
  return {
    ...json,
    ptr: json?.ptr ?? allocatePtr(instruction.number),
    id: instruction.number,
    opcode: formatOpcode(instruction),
    attributes: instruction.flags ? instruction.flags.split(' ') : [],
    inputs: getOperands(instruction).map((operand) => operand.number),
    uses: writeUses(instruction, json?.uses ?? []),
    memInputs: json && !json.memInputs ? undefined : dependencies,
    type: instruction.type.text,
    resumePoint: writeResumePoint(resumePoint),
  };
}

/** Returns `originalUses` if only the order differs, so that an unmodified instruction serializes identically. */
function writeUses(instruction: Instruction, originalUses: number[]): number[] {
  const uses = instruction.users.filter((user) => user.role === 'executable').map((user) => user.number);
  const compareDescending = (a: number, b: number): number => b - a;
  return String(uses.sort(compareDescending)) === String(originalUses.toSorted(compareDescending))
    ? originalUses
    : uses;
}

function writeResumePoint(resumePoint: Instruction | null): ResumePointJson | undefined {
  if (!resumePoint) return undefined;
  const { caller, mode } = getResumeDetail(resumePoint);
  const frames = getFrames(resumePoint).map((frame) => frame.reverse().map((value) => value.number));
  const operands = frames.flatMap<number | '|'>((frame, i) => (i === 0 ? frame : ['|', ...frame]));
  return { caller: caller?.number, mode, operands };
}
