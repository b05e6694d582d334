import { assertDefined } from '../../../core/errors.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { PruningPlan } from '../../../core/ir/dialect.ts';
import { addEdge, type Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getBlockDetail, getFuncDetail, makeInstruction, NONE_TYPE, type BlockDetail } from './details.ts';
import { computeLoopDepths } from './loop-depths.ts';

export const isLoopHeader = (block: Block): boolean => getBlockDetail(block).attributes.has('loopheader');
export const isBackedge = (block: Block): boolean => getBlockDetail(block).attributes.has('backedge');

export function makeGoto(): Instruction {
  return makeInstruction('Goto -> block 0', NONE_TYPE);
}

/** Whether `block` is the placeholder preheader of a loop that is reachable only through on-stack replacement. */
export function isFakePredecessor(block: Block): boolean {
  const { predecessors, successors, previous } = block;
  if (predecessors.length > 0 || !previous || getBlockDetail(block).attributes.has('osr')) return false;
  return successors.length === 1 && isLoopHeader(successors[0].to) && !isBackedge(block);
}

/** Restores Ion's invariant before an edge is removed: a loop header has an entry edge and, last, a back edge. */
export function repairLoop({ from, to: header }: Edge, { removedBlocks }: PruningPlan): void {
  if (!isLoopHeader(header)) return;
  if (isBackedge(from)) {
    getBlockDetail(from).attributes.delete('backedge');
    getBlockDetail(header).attributes.delete('loopheader');
  } else if (header.predecessors.length === 2 && !removedBlocks.has(header)) {
    addFakePredecessor(header);
  }
}

export function updateLoopDepths({ blocks }: Func): void {
  const blockSummaries = blocks.map((block) => ({
    id: block.id,
    attributes: [...getBlockDetail(block).attributes],
    successors: block.successors.map((edge) => edge.to.id),
  }));
  computeLoopDepths(blockSummaries).forEach((depth, i) => (getBlockDetail(blocks[i]).loopDepth = depth));
}

/** Checks the loop invariants that the iongraph viewer's layout requires, and returns the violations. */
export function checkLoops(func: Func): string[] {
  const errors: string[] = [];
  for (const block of func.blocks) {
    const { label, predecessors, successors } = block;
    if (isLoopHeader(block) && predecessors.filter((edge) => isBackedge(edge.from)).length !== 1) {
      errors.push(`loop header ${label} does not have exactly one back edge`);
    }
    if (isBackedge(block) && !(successors.length === 1 && isLoopHeader(successors[0].to))) {
      errors.push(`back edge block ${label} must have a loop header as its only successor`);
    }
  }
  const cyclicBlock = findUnmarkedCycle(func);
  if (cyclicBlock) errors.push(`block ${cyclicBlock.label} is in or after a cycle that is not marked as a loop`);
  return errors;
}

function addFakePredecessor(header: Block): void {
  const func = assertDefined(header.func, 'function of a loop header');
  const backEdge = assertDefined(
    header.predecessors.find((edge) => isBackedge(edge.from)),
    'back edge',
  );
  const fakePredecessor = func.addBlock('', header);
  fakePredecessor.number = getFuncDetail(func).nextBlockId++;
  fakePredecessor.detail = { json: null, attributes: new Set(), loopDepth: 0, lir: null } satisfies BlockDetail;
  addEdge(fakePredecessor, header, (phi) => fakePredecessor.insert(makeInstruction('UnreachableResult', phi.type)));
  fakePredecessor.insert(makeGoto());
  // Redirecting the back edge to the same header makes it the last predecessor again.
  backEdge.redirect(header, (phi) => phi.operands[backEdge.predecessorIndex]);
}

function findUnmarkedCycle(func: Func): Block | undefined {
  const inDegrees = new Int32Array(func.blockIdLimit);
  for (const { id, predecessors } of func.blocks) {
    inDegrees[id] = predecessors.filter((edge) => !isBackedge(edge.from)).length;
  }
  const readyBlocks = func.blocks.filter((block) => inDegrees[block.id] === 0);
  for (const block of readyBlocks) {
    if (isBackedge(block)) continue;
    for (const { to } of block.successors) if (--inDegrees[to.id] === 0) readyBlocks.push(to);
  }
  return func.blocks.find((block) => inDegrees[block.id] > 0);
}
