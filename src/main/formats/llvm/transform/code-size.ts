import { getCalleeSymbol, getCallSite, isCall } from '../ir/details.ts';
import { isScalable } from '../ir/types.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

const FREE_OPS = new Set<Opcode>([
  'phi',
  'alloca',
  'bitcast',
  'ptrtoint',
  'inttoptr',
  'trunc',
  'freeze',
  'extractvalue',
  'unreachable',
]);
const MARKER_INTRINSIC_PATTERN =
  /^@llvm\.(lifetime|invariant|assume|expect|experimental\.noalias|sideeffect|donothing|pseudoprobe)/;
const LIBCALL_INTRINSIC_PATTERN = /^@llvm\.mem(cpy|move|set)/;

/** Returns a target-independent estimate in machine instructions, or NaN if the size is unknown. */
export function estimateBlockSize(block: Block): number {
  let size = 0;
  for (let instruction = block.first; instruction; instruction = instruction.next)
    size += estimateInstructionSize(instruction);
  return size;
}

export function estimateCodeSize(blocks: readonly Block[]): number {
  return blocks.reduce((size, block) => size + estimateBlockSize(block), 0);
}

/** Whether `instruction` is likely to be lowered to a call. Most intrinsics are not. */
export function isMachineCall(instruction: Instruction): boolean {
  const callee = getCalleeSymbol(instruction) ?? '';
  return isCall(instruction) && (!callee.startsWith('@llvm.') || LIBCALL_INTRINSIC_PATTERN.test(callee));
}

export function estimateInstructionSize(instruction: Instruction): number {
  const { op, operands, type } = instruction;
  if (instruction.role !== 'executable' || FREE_OPS.has(op)) return 0;
  if (op === 'getelementptr') return operands.every(({ kind }, i) => i === 0 || kind === 'constant') ? 0.5 : 1;
  if (op === 'switch') return operands.length;
  if (!isCall(instruction)) return 1;
  if (isMachineCall(instruction)) return 1 + getCallSite(instruction).argumentAttributes.length;
  if (MARKER_INTRINSIC_PATTERN.test(getCalleeSymbol(instruction) ?? '')) return 0;
  // A target may scalarize an intrinsic on scalable vectors, whose element count is unknown.
  return isScalable(type) || operands.some((operand) => isScalable(operand.type)) ? NaN : 1;
}
