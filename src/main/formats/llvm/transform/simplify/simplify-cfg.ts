import { getAttachment, withAttachment } from '../../ir/attachments.ts';
import { getDebugRecord } from '../../ir/details.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import { mergeIntoPredecessor } from '../../../../core/transform/blocks.ts';
import type { Editor } from './editor.ts';
import { matchInstruction } from './patterns.ts';

const LOOP_METADATA = 'llvm.loop';
const MAX_DEBUG_RECORDS = 16;

export function hasJumpTerminator({ last, successors }: Block): boolean {
  return successors.length === 1 && last?.op === 'br';
}

/** Merges the linear block sequence that contains `block`. Starts at its head, so each instruction moves only once. */
export function mergeLinearBlocks(editor: Editor, block: Block): void {
  let head = block;
  while (canMergeIntoPredecessor(head)) {
    head = head.predecessors[0].from;
    if (head === block) return;
  }
  while (hasJumpTerminator(head) && canMergeIntoPredecessor(head.successors[0].to)) {
    const next = head.successors[0].to;
    for (const phi of next.getPhis()) editor.worklist.replace(phi, phi.operands[0]);
    mergeIntoPredecessor(next);
    editor.stats.removedBlockCount++;
    editor.dirtyBlocks.add(head);
  }
}

function canMergeIntoPredecessor({ predecessors, addressTaken }: Block): boolean {
  return predecessors.length === 1 && !addressTaken && hasJumpTerminator(predecessors[0].from);
}

/**
 * Removes the empty blocks that split the edges into `join`. Each incoming edge reuses the predecessor index of the
 * edge that it replaces, so phis are unchanged and the cost is linear in the number of predecessors.
 */
export function unsplitEdges(editor: Editor, join: Block): void {
  if (!join.predecessors.some(({ from }) => from.first === from.last && hasJumpTerminator(from))) return;
  const indexByPredecessor = new Map(join.predecessors.map((edge, i) => [edge.from, i]));
  const phis = join.getPhis();
  join.predecessors.forEach(({ from: splitBlock }, i) => {
    if (splitBlock.predecessors.length !== 1 || splitBlock.first !== splitBlock.last || !hasJumpTerminator(splitBlock))
      return;
    const [edge] = splitBlock.predecessors;
    if (
      splitBlock === join ||
      splitBlock.addressTaken ||
      !canRedirectEdge(edge) ||
      !canRedirectEdge(splitBlock.successors[0])
    )
      return;
    const parallelIndex = indexByPredecessor.get(edge.from) ?? i;
    if (!phis.every(({ operands }) => isSameValue(operands[i], operands[parallelIndex]))) return;
    indexByPredecessor.set(edge.from, i);
    edge.to = join;
    join.predecessors[i] = edge;
    splitBlock.predecessors = [];
    splitBlock.successors = [];
    editor.func.removeBlock(splitBlock);
    editor.stats.removedBlockCount++;
    editor.markDirty(edge.from);
  });
}

/** If `block` contains only an unconditional branch, redirects its predecessors to the branch target. */
export function bypassIfEmpty(editor: Editor, block: Block): void {
  if (!hasJumpTerminator(block) || block.addressTaken || getFirstNonPhiOrDebug(block) !== block.last) return;
  const [outgoingEdge] = block.successors;
  if (outgoingEdge.to === block || block.predecessors.length === 0 || !hasOnlyLocalPhiUses(block)) return;
  const loopMetadata = getAttachment(block.terminator.attachments, LOOP_METADATA);
  if (
    !block.predecessors.every(
      (edge) => canThreadEdge(edge, outgoingEdge) && (!loopMetadata || canTakeLoopMetadata(edge)),
    )
  )
    return;
  for (const edge of block.predecessors.toReversed()) {
    const { terminator } = edge.from;
    if (loopMetadata) terminator.attachments = withAttachment(terminator.attachments, LOOP_METADATA, loopMetadata);
    threadEdge(editor, edge, outgoingEdge);
  }
  editor.removeDeadTargets([block]);
}

/** Returns the first instruction that is neither a phi nor a debug record. */
export function getFirstNonPhiOrDebug(block: Block): Instruction | null {
  let instruction = block.firstNonPhi;
  while (instruction?.role === 'debug') instruction = instruction.next;
  return instruction;
}

/** Whether the phis of `block` are used only within it, or by successor phis along its outgoing edges. */
export function hasOnlyLocalPhiUses(block: Block): boolean {
  const isLocalUse = (user: Instruction, phi: Instruction): boolean =>
    user.op === 'phi'
      ? user.operands.every((input, i) => input !== phi || user.parent.predecessors[i].from === block)
      : user.block === block || user.role === 'debug';
  return block.getPhis().every((phi) => phi.users.every((user) => isLocalUse(user, phi)));
}

/** Whether `edge` can be redirected to `outgoingEdge.to`. `outgoingEdge` must start at `edge.to`. */
export function canThreadEdge(edge: Edge, outgoingEdge: Edge): boolean {
  if (!canRedirectEdge(edge)) return false;
  if (outgoingEdge.to.first?.op !== 'phi') return true;
  const parallelEdge = edge.from.successors.find(({ to }) => to === outgoingEdge.to);
  if (!parallelEdge) return true;
  const index = parallelEdge.predecessorIndex;
  return outgoingEdge.to
    .getPhis()
    .every((phi) => isSameValue(phi.operands[index], getThreadedInput(edge, outgoingEdge, phi)));
}

/** Excludes edges with `llvm.loop` metadata: properties such as `mustprogress` could end up on a different loop. */
function canRedirectEdge({ from }: Edge): boolean {
  const { op, attachments } = from.terminator;
  return (op === 'br' || op === 'switch' || op === 'invoke') && !attachments.includes(LOOP_METADATA);
}

export function threadEdge(editor: Editor, edge: Edge, outgoingEdge: Edge): void {
  if (hasJumpTerminator(edge.from)) copyDebugValuesToPredecessor(edge);
  edge.redirect(outgoingEdge.to, (phi) => getThreadedInput(edge, outgoingEdge, phi));
  editor.markDirty(edge.from);
  editor.markDirty(outgoingEdge.to);
}

function getThreadedInput(edge: Edge, outgoingEdge: Edge, phi: Instruction): Value {
  return translatePhiValue(edge, phi.operands[outgoingEdge.predecessorIndex]);
}

/** Returns the incoming value for `edge` if `value` is a phi of `edge.to`, otherwise `value`. */
function translatePhiValue(edge: Edge, value: Value): Value {
  const phi = matchInstruction(value, 'phi');
  return phi?.block === edge.to ? phi.operands[edge.predecessorIndex] : value;
}

/** Copies the leading `dbg_value` records of `jump.to` to the end of `jump.from`, where they are equally valid. */
function copyDebugValuesToPredecessor(jump: Edge): void {
  const { from, to } = jump;
  let record = to.firstNonPhi;
  for (
    let recordCount = 0;
    record?.role === 'debug' && recordCount < MAX_DEBUG_RECORDS;
    record = record.next, recordCount++
  ) {
    if (record.op !== 'dbg_value') continue;
    const values = record.operands.map((value) => translatePhiValue(jump, value));
    if (!hasTrailingDebugValue(from, record, values)) from.insert(record.copy(values), from.last);
  }
}

function hasTrailingDebugValue(block: Block, expectedRecord: Instruction, values: Value[]): boolean {
  const { variable, expression } = getDebugRecord(expectedRecord);
  for (let record = block.terminator.previous; record?.op === 'dbg_value'; record = record.previous) {
    if (getDebugRecord(record).variable !== variable) continue;
    const isSame =
      record.attachments === expectedRecord.attachments && getDebugRecord(record).expression === expression;
    return isSame && record.operands.every((value, i) => isSameValue(value, values[i]));
  }
  return false;
}

/** Whether `edge.from` can receive `llvm.loop` metadata, because it cannot be the latch of another loop. */
function canTakeLoopMetadata(edge: Edge): boolean {
  return edge.from.successors.every(({ to }) => to === edge.to || to.predecessors.length === 1);
}
