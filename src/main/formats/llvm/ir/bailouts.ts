import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Translation } from '../../../core/ir/translation.ts';
import { getAttachment, withAttachment } from './attachments.ts';
import { getCalleeSymbol } from './details.ts';
import { allocateTranslationNumber } from './guards.ts';
import { parseNumberOperand, parseStringOperand, makeTuple, type MetadataTable } from './metadata.ts';
import { encodeString } from './names.ts';

/*
 * A pruned function and its continuation form a two-member chain, encoded as `!hotbench.bailout` on the continuation
 * call. Every edge into the block of that call is a retranslation edge. LLVM ignores the attachment.
 */
const BAILOUT = 'hotbench.bailout';

/** Marks `call`, the last instruction before the terminator of its block, as the continuation call of `func`. */
export function markContinuationCall(metadata: MetadataTable, func: Func, call: Instruction): void {
  const node = makeTuple([`i32 ${allocateTranslationNumber(metadata)}`, `!"${encodeString(func.name)}"`]);
  call.attachments = withAttachment(call.attachments, BAILOUT, metadata.add(node));
  markBailoutEdges(func);
}

export function markBailoutEdges(func: Func): void {
  for (const block of func.blocks) {
    if (findContinuationCall(block)) for (const edge of block.predecessors) edge.kind = 'retranslation';
  }
}

export function findContinuationCall({ successors, last }: Block): Instruction | null {
  let call = successors.length === 0 ? last?.previous : null;
  while (call?.role === 'debug') call = call.previous;
  return call && hasBailoutMetadata(call.attachments) ? call : null;
}

/** Ignores continuation calls that were copied into `func` from another function, as by inlining. Requires counts. */
export function collectBailoutChains(metadata: MetadataTable, func: Func): Translation[] {
  const chains = new Map<number, Translation[]>();
  for (const block of func.blocks) {
    const call = findContinuationCall(block);
    const operands = call && metadata.get(getAttachment(call.attachments, BAILOUT))?.operands;
    if (!call || operands?.length !== 2 || parseStringOperand(operands[1]) !== func.name) continue;
    const number = parseNumberOperand(operands[0]);
    const sourceKey = `entry, continued in ${getCalleeSymbol(call)}`;
    const bailoutCount = block.predecessors.length;
    const guards = [bailoutCount === 1 ? 'the bailout is not taken' : `none of ${bailoutCount} bailouts is taken`];
    const count = Math.max(0, func.entry.count - block.count);
    chains.set(number, [
      { localId: String(number), sourceKey, guards, count, next: `${number}f`, block: func.entry },
      { localId: `${number}f`, sourceKey, guards: [], count: block.count, next: null, block },
    ]);
  }
  return [...chains.values()].flat();
}

export function hasBailoutMetadata(text: string): boolean {
  return text.includes(BAILOUT);
}
