import { assertDefined } from '../errors.ts';
import type { Block } from '../ir/block.ts';
import { addEdge, Edge } from '../ir/edge.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Named } from '../ir/value.ts';

/** Returns a name derived from `original`: `loop.slow` if it is named, or `slow.12` if it is numbered. */
export function deriveName(original: Named, tag: string): string {
  if (original.name !== '') return `${original.name}.${tag}`;
  return original.number >= 0 ? `${tag}.${original.number}` : tag;
}

/** Moves the instructions from `first` on, and the successors, to a new block that the original block jumps to. */
export function splitBlock(first: Instruction, name: string): Block {
  const head = first.parent;
  const func = assertDefined(head.func, 'function');
  const tail = func.addBlock(name, head.next);
  tail.count = head.count;
  tail.estimated = head.estimated;
  moveInstructionsAndSuccessors(first, head, tail);
  head.insert(func.dialect.makeJump());
  addEdge(head, tail).count = head.count;
  return tail;
}

/** Inserts a new block on `edge`, which then targets that block. `edge.to` must not be an exception pad. */
export function splitEdge(edge: Edge, name: string): Block {
  const func = assertDefined(edge.from.func, 'function');
  const { to } = edge;
  const edgeBlock = func.addBlock(name, to === func.entry ? null : to);
  edgeBlock.insert(func.dialect.makeJump());
  const outgoingEdge = new Edge(edgeBlock, to);
  edgeBlock.count = outgoingEdge.count = edge.count;
  edgeBlock.estimated = edge.from.estimated;
  to.predecessors[edge.predecessorIndex] = outgoingEdge;
  edgeBlock.successors = [outgoingEdge];
  edgeBlock.predecessors = [edge];
  edge.to = edgeBlock;
  return edgeBlock;
}

/** Replaces the terminator of `takenEdge.from` with a jump along `takenEdge`. Returns the jump. */
export function foldBranch(takenEdge: Edge): Instruction {
  const block = takenEdge.from;
  for (const edge of block.successors.toReversed()) if (edge !== takenEdge) edge.remove();
  takenEdge.kind = 'flow';
  takenEdge.weight = NaN;
  takenEdge.origin = null;
  const jump = assertDefined(block.func, 'function').dialect.makeJump(block.terminator);
  block.terminator.erase();
  return block.insert(jump);
}

/** Appends `block` to its only predecessor, which must have no other successor, and removes it. */
export function mergeIntoPredecessor(block: Block): void {
  const [edge] = block.predecessors;
  for (const phi of block.getPhis()) {
    phi.replaceUses(phi.operands[0]);
    phi.erase();
  }
  spliceSuccessor(edge.from, block.first);
  assertDefined(block.func, 'function').removeBlock(block);
}

/**
 * Replaces the jump that ends `block` with its successor's instructions from `start` on, and its outgoing edges. The
 * successor must have no phis and no other predecessor. It becomes unreachable, and the caller must remove it.
 */
export function spliceSuccessor(block: Block, start: Instruction | null): void {
  const [jump] = block.successors;
  block.terminator.erase();
  jump.remove();
  moveInstructionsAndSuccessors(start, jump.to, block);
}

/** Moves the instructions from `first` on, and the outgoing edges, from `source` to the end of `destination`. */
function moveInstructionsAndSuccessors(first: Instruction | null, source: Block, destination: Block): void {
  for (let instruction = first, next; instruction; instruction = next) {
    next = instruction.next;
    destination.insert(instruction);
  }
  destination.successors = source.successors;
  source.successors = [];
  for (const edge of destination.successors) edge.from = destination;
}
