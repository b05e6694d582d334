import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getLabel } from '../../../core/ir/value.ts';
import { getBlockDetail, getFrames, getInstructionDetail, NONE_TYPE, getOperands, getResumeDetail } from './details.ts';
import { getOperationName } from '../reader/snapshot.ts';

/** Formats `value` as opcode text references it, such as `Add#12`. */
export function formatValueName(value: Instruction): string {
  return `${getOperationName(getInstructionDetail(value).opcode)}#${getLabel(value)}`;
}

/** Returns the display text of `instruction`, updated with its current operands and successors. */
export function formatOpcode(instruction: Instruction): string {
  const { opcode, json } = getInstructionDetail(instruction);
  const operands = getOperands(instruction);
  if (instruction.op === 'phi') return `${getOperationName(opcode)} <- ${operands.map(formatValueName).join(', ')}`;
  const operandByOriginalId = new Map(json?.inputs.map((id, i) => [id, operands[i]]));
  const text = opcode.replace(/\b\w+#(\d+)/g, (name, id: string) => {
    const operand = operandByOriginalId.get(Number(id));
    return operand && getLabel(operand) !== id ? formatValueName(operand) : name;
  });
  if (instruction.next || !instruction.block) return text;
  const targets = instruction.block.successors.map((edge) => `block ${edge.to.label}`);
  return text.replace(/-> block \d+(, block \d+)*/, () => `-> ${targets.join(', ')}`);
}

export function formatInstruction(instruction: Instruction): string {
  if (instruction.role === 'resume') return formatResumePoint(instruction);
  const { type, flags, number } = instruction;
  const memoryDependencies = getInstructionDetail(instruction).memoryInputs.filter((input) => input.block);
  return [
    number >= 0 && `#${getLabel(instruction)}`,
    formatOpcode(instruction),
    type !== NONE_TYPE && `: ${type.text}`,
    memoryDependencies.length > 0 && `(after ${memoryDependencies.map(formatValueName).join(', ')})`,
    flags && `{${flags}}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function formatFunction(func: Func): string {
  return `function ${func.name}\n${func.blocks.map((block) => `\n${formatBlockLines(block).join('\n')}\n`).join('')}`;
}

/** Prints slots in ascending order, and each callee frame before its caller. */
function formatResumePoint(resumePoint: Instruction): string {
  const frames = getFrames(resumePoint).map((frame) => `[${frame.map((value) => `#${getLabel(value)}`).join(' ')}]`);
  return `resume ${getResumeDetail(resumePoint).mode} ${frames.join(' in ')}`;
}

function formatBlockLines(block: Block): string[] {
  const { attributes, loopDepth, lir } = getBlockDetail(block);
  const annotations = [
    ...attributes,
    loopDepth > 0 && `depth ${loopDepth}`,
    block.predecessors.length > 0 && `from ${block.predecessors.map((edge) => edge.from.label).join(', ')}`,
    block.label !== String(block.number) && `id ${block.number} in this snapshot`,
  ].filter(Boolean);
  return [
    `block ${block.label}:${annotations.length > 0 ? `  ; ${annotations.join('; ')}` : ''}`,
    ...block.getInstructions().map((instruction) => `  ${formatInstruction(instruction)}`),
    ...(lir?.instructions ?? []).map(({ id, opcode }) => `  lir ${id} ${opcode}`),
  ];
}
