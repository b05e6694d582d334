import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getAttachment, withAttachment } from './attachments.ts';
import { getFunctionHeader, getPredicate, type Header } from './details.ts';
import { parseNumberOperand, makeTuple, type MetadataTable } from './metadata.ts';

/*
 * Hotbench passes keep every fallback valid for all inputs. External optimizers preserve guard metadata, but may swap
 * the successors or simplify the fallback using the failed condition. A CFG checksum detects such edits.
 */

const CHECKSUM_ATTACHMENT = 'hotbench.shape';
const EXTERNALLY_EDITED_ATTACHMENT = 'hotbench.unsealed';

/** Attaches the CFG checksum to `func` if `hasGuards` is true, and removes it otherwise. */
export function writeCfgChecksum(metadata: MetadataTable, func: Func, hasGuards: boolean): void {
  const header = getFunctionHeader(func);
  if (!hasGuards && !header.attachments.includes(CHECKSUM_ATTACHMENT)) return;
  const node = hasGuards ? metadata.add(makeTuple([`i32 ${computeCfgChecksum(func)}`])) : null;
  func.detail = {
    ...header,
    attachments: withAttachment(header.attachments, CHECKSUM_ATTACHMENT, node),
  } satisfies Header;
}

/** Marks `guards` as externally edited if the checksum of `func` does not match. Clones inherit the attachment. */
export function verifyCfgChecksum(metadata: MetadataTable, func: Func, guards: readonly Instruction[]): void {
  const recordedChecksum = metadata.get(getAttachment(getFunctionHeader(func).attachments, CHECKSUM_ATTACHMENT))
    ?.operands[0];
  if (recordedChecksum && parseNumberOperand(recordedChecksum) === computeCfgChecksum(func)) return;
  for (const guard of guards)
    guard.attachments = withAttachment(guard.attachments, EXTERNALLY_EDITED_ATTACHMENT, '!{}');
}

export function hasValidCfgChecksum(guard: Instruction): boolean {
  return !guard.attachments.includes(EXTERNALLY_EDITED_ATTACHMENT);
}

/** Ignores names and phi operand order, which change when LLVM only parses and prints a module. */
function computeCfgChecksum(func: Func): number {
  let checksum = 0;
  const updateChecksum = (number: number): void => void (checksum = (Math.imul(checksum, 31) + number) | 0);
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (instruction.role !== 'executable') continue;
      const opcode = instruction.op === 'icmp' ? getPredicate(instruction) : instruction.op;
      for (let i = 0; i < opcode.length; i++) updateChecksum(opcode.charCodeAt(i));
      updateChecksum(instruction.executableUseCount);
    }
    updateChecksum(block.predecessors.length);
  }
  for (const parameter of func.parameters) updateChecksum(parameter.executableUseCount);
  return checksum;
}
