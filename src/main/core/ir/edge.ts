import type { Block } from './block.ts';
import type { Instruction } from './instruction.ts';
import type { Outcome } from './origin.ts';
import type { Value } from './value.ts';

/** A retranslation edge is taken when a translation's guards fail. */
export type EdgeKind = 'flow' | 'retranslation';

/** Returns the incoming value of `phi` for a new edge. */
export type PhiInput = (phi: Instruction) => Value;

/** A CFG edge; parallel edges are allowed. Successor order matches the terminator, predecessor order the phis. */
export class Edge {
  from: Block;
  to: Block;
  kind: EdgeKind = 'flow';
  /** Weight relative to the other successors of `from`, at any scale, or NaN. Writers convert it for the format. */
  weight = NaN;
  /** Execution count, or NaN if unknown. Set by `Module.computeCounts`; not updated by edits. */
  count = NaN;
  /** The edge is taken when all of these outcomes occur in the imported code. If null, it gets the remaining count. */
  origin: readonly Outcome[] | null = null;
  /** Scratch flag for the verifier. */
  isInSuccessorList = false;

  /** Internal: create edges with `addEdge`. */
  constructor(from: Block, to: Block) {
    this.from = from;
    this.to = to;
  }

  get predecessorIndex(): number {
    return this.to.predecessors.indexOf(this);
  }

  /** Changes the target to `to`. Without `getPhiInput`, the caller must add the operands to the phis of `to`. */
  redirect(to: Block, getPhiInput?: PhiInput): void {
    const phiInputs = getPhiInput && to.getPhis().map(getPhiInput);
    detachFromTarget(this);
    this.to = to;
    attachToTarget(this, phiInputs);
  }

  /** Removes the edge and its phi operands. The caller must update the terminator of `from`. */
  remove(): void {
    detachFromTarget(this);
    this.from.successors.splice(this.from.successors.lastIndexOf(this), 1);
  }

  copyProfile(source: Edge): void {
    this.kind = source.kind;
    this.weight = source.weight;
    this.count = source.count;
    this.origin = source.origin;
  }
}

/** Appends `to` to the successors of `from`. Without `getPhiInput`, the caller must extend the phis of `to`. */
export function addEdge(from: Block, to: Block, getPhiInput?: PhiInput): Edge {
  const edge = new Edge(from, to);
  // Saves memory: V8 grows an empty array to a capacity of 17 on the first push.
  if (from.successors.length === 0) from.successors = [edge];
  else from.successors.push(edge);
  attachToTarget(edge, getPhiInput && to.getPhis().map(getPhiInput));
  return edge;
}

function attachToTarget(edge: Edge, phiInputs: Value[] | undefined): void {
  if (edge.to.predecessors.length === 0) edge.to.predecessors = [edge];
  else edge.to.predecessors.push(edge);
  if (phiInputs) edge.to.getPhis().forEach((phi, i) => phi.addOperand(phiInputs[i]));
}

function detachFromTarget(edge: Edge): void {
  const index = edge.predecessorIndex;
  edge.to.predecessors.splice(index, 1);
  for (const phi of edge.to.getPhis()) phi.removeOperand(index);
}
