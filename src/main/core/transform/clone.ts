import type { Block } from '../ir/block.ts';
import { addEdge, type Edge } from '../ir/edge.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Value } from '../ir/value.ts';
import { deriveName } from './blocks.ts';

/** Maps each original to its clone. */
export interface CloneMap {
  blocks: Map<Block, Block>;
  edges: Map<Edge, Edge>;
  values: Map<Value, Value>;
}

export interface CloneOptions {
  /** The destination function, and the block before which the clones are inserted (default: at the end). */
  destination: Func;
  before?: Block | null;
  /** Added to the names of the clones. If omitted, they have the original names and numbers. */
  tag?: string;
  /** Replacements for values defined outside the cloned blocks. `cloneBlocks` adds the cloned values to this map. */
  values?: Map<Value, Value>;
  /** Returns the target for the clone of an exit edge (default: `edge.to`). The target's phis get a new operand. */
  getExitTarget?(edge: Edge): Block;
}

/**
 * Clones `originals` with their weights and counts. The clones have no incoming edges from outside, and their phis have
 * operands only for cloned edges. Outside uses still refer to the originals: see `repairClonedValues`.
 */
export function cloneBlocks(originals: readonly Block[], options: CloneOptions): CloneMap {
  const { destination, before = null, tag, values = new Map<Value, Value>() } = options;
  const copies: CloneMap = { blocks: new Map(), edges: new Map(), values };
  const remapValue = (value: Value): Value => values.get(value) ?? value;
  const unresolvedPairs: [Instruction, Instruction][] = [];
  for (const block of originals) {
    const copy = destination.addBlock(tag ? deriveName(block, tag) : block.name, before);
    if (!tag) copy.number = block.number;
    copy.count = block.count;
    copy.estimated = block.estimated;
    copy.detail = block.detail;
    copies.blocks.set(block, copy);
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const clone = copy.insert(instruction.copy([]));
      clone.name = tag ? deriveName(instruction, tag) : instruction.name;
      if (!tag) clone.number = instruction.number;
      values.set(instruction, clone);
      if (instruction.op !== 'phi') unresolvedPairs.push([instruction, clone]);
    }
  }
  for (const [instruction, clone] of unresolvedPairs) clone.setOperands(instruction.operands.map(remapValue));

  const predecessorIndices = new Map<Edge, number>();
  for (const [block, copy] of copies.blocks) {
    for (const edge of block.successors) {
      const target = copies.blocks.get(edge.to) ?? options.getExitTarget?.(edge) ?? edge.to;
      const clone = addEdge(copy, target);
      clone.copyProfile(edge);
      copies.edges.set(edge, clone);
      if (target.first?.op !== 'phi') continue;
      if (!predecessorIndices.has(edge))
        edge.to.predecessors.forEach((incoming, i) => predecessorIndices.set(incoming, i));
      const originalPhis = edge.to.getPhis();
      target
        .getPhis()
        .forEach((phi, i) => phi.addOperand(remapValue(originalPhis[i].operands[predecessorIndices.get(edge) ?? -1])));
    }
  }
  return copies;
}
