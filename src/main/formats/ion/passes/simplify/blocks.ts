import {
  getBlockDetail,
  getEntryResumePoint,
  getInstructionDetail,
  getOperands,
  getResumeDetail,
} from '../../ir/details.ts';
import { isBackedge, isLoopHeader } from '../../ir/loops.ts';
import { formatValueName } from '../../ir/text.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { spliceSuccessor, foldBranch } from '../../../../core/transform/blocks.ts';
import { bypassTarget } from '../../../../core/transform/simplify-cfg.ts';
import { preserveOperands, type EditListener } from './edit-listener.ts';

const FALSY = /^constant (false|undefined|null|0x0+)$/i;
const TRUTHY = /^constant (true|0x[\da-f]+)$/i;

/** Replaces a test with a jump if its condition is constant or its arms are equivalent. */
export function foldTests(func: Func, listener: EditListener): void {
  for (const block of func.blocks.toReversed()) {
    const test = block.terminator;
    if (test.op !== 'test' || block.successors.length !== 2 || test.operands.length !== 1) continue;
    if (getInstructionDetail(test).resumePoint) continue;
    const [condition] = getOperands(test);
    const takenEdge = getTakenEdge(block, condition);
    if (takenEdge) {
      listener.reportEdit(
        test,
        'constant-test',
        `Folded the test: ${formatValueName(condition)} always branches to block ${takenEdge.to.label}.`,
      );
    } else if (hasEquivalentArms(block)) {
      listener.reportEdit(
        test,
        'needless-test',
        'Removed the test: both arms are empty and have identical phi inputs.',
      );
    } else {
      continue;
    }
    preserveOperands(test, listener);
    foldBranch(takenEdge ?? block.successors[0]);
  }
}

/** Drops the entry resume point of each merged block: its code then bails out to the preceding resume point. */
export function mergeBlocks(func: Func, listener: EditListener): void {
  const mergeTargets = new Map<Block | null, Block>();
  for (const block of func.blocks) {
    for (let next = getMergeableSuccessor(block); next; next = getMergeableSuccessor(block)) {
      listener.reportEdit(
        next,
        'blocks-merged',
        `Merged block ${next.label} into its only predecessor, block ${block.label}.`,
      );
      const { attributes } = getBlockDetail(block);
      attributes.delete('splitedge');
      if (getBlockDetail(next).attributes.delete('backedge')) attributes.add('backedge');
      spliceSuccessor(block, getEntryResumePoint(next)?.next ?? next.first);
      mergeTargets.set(next, block);
    }
  }
  if (mergeTargets.size === 0) return;
  for (const instruction of func.blocks.flatMap((block) => block.getInstructions())) {
    const caller = instruction.role === 'resume' && mergeTargets.get(getResumeDetail(instruction).caller);
    if (caller) instruction.detail = { ...getResumeDetail(instruction), caller };
  }
}

/** Redirects only unconditional jumps. Redirecting a branch could create a critical edge, which Ion forbids. */
export function bypassEmptyBlocks(func: Func, listener: EditListener): void {
  for (const block of func.blocks.toReversed()) {
    const { predecessors, label } = block;
    if (predecessors.length === 0 || !isEmptyBlock(block) || !predecessors.every((edge) => hasRemovableJump(edge.from)))
      continue;
    listener.reportEdit(
      block,
      'empty-block',
      `Removed empty block ${label}, which jumps to block ${block.successors[0].to.label}.`,
    );
    for (const edge of [...predecessors]) bypassTarget(edge);
  }
}

function getTakenEdge(block: Block, condition: Instruction): Edge | null {
  const { opcode } = getInstructionDetail(condition);
  if (FALSY.test(opcode)) return block.successors[1];
  return TRUTHY.test(opcode) ? block.successors[0] : null;
}

function hasEquivalentArms(block: Block): boolean {
  const [a, b] = block.successors.map((edge) =>
    edge.to.predecessors.length === 1 && isEmptyBlock(edge.to) ? edge.to.successors[0] : edge,
  );
  if (a.to !== b.to) return false;
  const [i, j] = [a.predecessorIndex, b.predecessorIndex];
  return a.to.getPhis().every(({ operands }) => operands[i] === operands[j]);
}

function getMergeableSuccessor(block: Block): Block | null {
  if (!hasRemovableJump(block)) return null;
  const next = block.successors[0].to;
  // Ion requires the header and the back edge block of a loop to be distinct.
  if (isLoopHeader(block) && isBackedge(next)) return null;
  return next.predecessors.length === 1 && next.first?.op !== 'phi' && isSameFrame(block, next) ? next : null;
}

function isEmptyBlock(block: Block): boolean {
  const hasOnlyJump = (getEntryResumePoint(block)?.next ?? block.first) === block.last && block.first?.op !== 'phi';
  return hasOnlyJump && hasRemovableJump(block) && !isLoopHeader(block) && isSameFrame(block, block.successors[0].to);
}

/** Excludes jumps to a loop header and from the OSR entry, since Ion requires those blocks to stay unchanged. */
function hasRemovableJump(block: Block): boolean {
  if (block.successors.length !== 1 || block.last?.op !== 'goto' || getInstructionDetail(block.last).resumePoint)
    return false;
  return !isLoopHeader(block.successors[0].to) && !getBlockDetail(block).attributes.has('osr');
}

/** A block belongs to a single frame, so blocks cannot be merged across the boundary of an inlined call. */
function isSameFrame(a: Block, b: Block): boolean {
  const [callerA, callerB] = [a, b]
    .map(getEntryResumePoint)
    .map((resumePoint) => resumePoint && getResumeDetail(resumePoint).caller);
  return callerA === callerB;
}
