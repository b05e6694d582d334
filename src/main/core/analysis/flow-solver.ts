import type { Block } from '../ir/block.ts';

interface SolvedLoop {
  /** The nodes before the header that have an edge into the loop. */
  entrySources: number[];
  /** The probability that an iteration does not return to the header. */
  exitProbability: number;
  /** The nodes and inner headers that an iteration reaches, and the probability of entering each. */
  members: number[];
  memberFlows: number[];
}

const WHOLE_FUNCTION = -1;
const NO_VISITOR = -2;

/**
 * Solves the flow equations of a CFG exactly, irreducible cycles included. A node is an index in reverse postorder,
 * and a header is the target of a retreating edge. Innermost first, the edges of each header are replaced with the
 * distribution of the flow that leaves its loop, so every enclosing loop is acyclic when it is solved. The time is
 * linear in the number of edges plus the number of exit targets of each loop.
 */
export class FlowSolver {
  readonly #order: readonly Block[];
  readonly #nodeByBlockId: number[];
  /** The node that absorbs flow into an infinite loop. */
  readonly #sink: number;
  /** The edges of node `n` have the indexes from `#edgeStarts[n]` to `#edgeEnds[n]`, exclusive. */
  readonly #edgeStarts: number[] = [];
  readonly #edgeEnds: number[] = [];
  readonly #edgeTargets: number[] = [];
  readonly #edgeProbabilities: number[] = [];
  /** Union-find: leads from a node to the header of the outermost solved loop that contains it. */
  readonly #parents: number[] = [];
  readonly #loops: (SolvedLoop | null)[] = [];
  /** Scratch arrays of `#propagate`. */
  readonly #flow: Float64Array;
  readonly #lastVisitors: number[] = [];
  readonly #nextEdges: number[] = [];

  /** `order` is a reverse postorder. The probabilities of a block's successors must sum to 1. */
  constructor(order: readonly Block[], blockIdLimit: number, getProbabilities: (block: Block) => readonly number[]) {
    this.#order = order;
    this.#sink = order.length;
    this.#flow = new Float64Array(order.length + 1);
    this.#nodeByBlockId = new Array<number>(blockIdLimit).fill(-1);
    for (let node = 0; node < order.length; node++) this.#nodeByBlockId[order[node].id] = node;
    const headers = new Set<number>();
    for (let node = 0; node <= order.length; node++) {
      this.#edgeStarts.push(this.#edgeTargets.length);
      const probabilities = node === this.#sink ? [] : getProbabilities(order[node]);
      for (let i = 0; i < probabilities.length; i++) {
        const target = this.#nodeByBlockId[order[node].successors[i].to.id];
        if (target <= node) headers.add(target);
        if (probabilities[i] > 0) this.#addEdge(target, probabilities[i]);
      }
      this.#edgeEnds.push(this.#edgeTargets.length);
      this.#parents.push(node);
      this.#loops.push(null);
      this.#lastVisitors.push(NO_VISITOR);
      this.#nextEdges.push(0);
    }
    for (const header of [...headers].sort((a, b) => b - a)) this.#solveLoop(header);
  }

  /** Returns the count of each node. `getInfiniteLoopCount` supplies that of a header whose loop has no exit. */
  solve(entryCount: number, getInfiniteLoopCount: (header: Block) => number): Float64Array {
    const counts = this.#flow;
    counts[0] = entryCount;
    this.#propagate(WHOLE_FUNCTION, [0], []);
    for (let node = 0; node < this.#sink; node++) {
      const loop = this.#loops[node];
      if (!loop || counts[node] === 0) continue;
      counts[node] =
        loop.exitProbability > 0
          ? counts[node] / loop.exitProbability
          : Math.max(counts[node], getInfiniteLoopCount(this.#order[node]));
      for (let i = 0; i < loop.members.length; i++) counts[loop.members[i]] += counts[node] * loop.memberFlows[i];
    }
    return counts;
  }

  #addEdge(target: number, probability: number): void {
    this.#edgeTargets.push(target);
    this.#edgeProbabilities.push(probability);
  }

  #solveLoop(header: number): void {
    const flow = this.#flow;
    const entrySources = this.#collapseLoop(header);
    const exits: number[] = [];
    this.#lastVisitors[header] = header;
    this.#distribute(header, 1);
    const successors = this.#edgeTargets.slice(this.#edgeStarts[header], this.#edgeEnds[header]);
    const members = this.#propagate(header, successors, exits);
    // Summed, not subtracted from 1, to avoid cancellation.
    const exitProbability = exits.reduce((sum, exit) => sum + flow[exit], 0);
    this.#loops[header] = { entrySources, exitProbability, members, memberFlows: members.map((node) => flow[node]) };
    this.#edgeStarts[header] = this.#edgeTargets.length;
    if (exitProbability === 0) this.#addEdge(this.#sink, 1);
    else for (const exit of exits) this.#addEdge(exit, flow[exit] / exitProbability);
    this.#edgeEnds[header] = this.#edgeTargets.length;
    for (const node of members.concat(exits, header)) flow[node] = 0;
  }

  /** Unites `header` with the later nodes that reach it. Returns the earlier nodes that have an edge into the loop. */
  #collapseLoop(header: number): number[] {
    const entrySources: number[] = [];
    const worklist: number[] = [];
    this.#pushPredecessors(header, worklist);
    for (let node = worklist.pop(); node !== undefined; node = worklist.pop()) {
      if (node < header) entrySources.push(node);
      const root = node < header ? header : this.#findRoot(node);
      if (root === header) continue;
      this.#parents[root] = header;
      this.#pushPredecessors(root, worklist);
    }
    return entrySources;
  }

  #pushPredecessors(node: number, worklist: number[]): void {
    const loop = this.#loops[node];
    if (loop) for (const source of loop.entrySources) worklist.push(source);
    else {
      for (const { from } of this.#order[node].predecessors)
        if (this.#nodeByBlockId[from.id] >= 0) worklist.push(this.#nodeByBlockId[from.id]);
    }
  }

  #findRoot(start: number): number {
    const parents = this.#parents;
    let node = start;
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  }

  /**
   * Distributes the flow at `starts` through the loop of `header`, in topological order. Returns the nodes that it
   * reaches in the loop, and appends those outside to `exits`.
   */
  #propagate(header: number, starts: number[], exits: number[]): number[] {
    const postorder: number[] = [];
    const path: number[] = [];
    while (path.length > 0 || starts.length > 0) {
      const node = path.length > 0 ? path[path.length - 1] : -1;
      if (node >= 0 && this.#nextEdges[node] === this.#edgeEnds[node]) {
        postorder.push(node);
        path.pop();
        continue;
      }
      const target = node >= 0 ? this.#edgeTargets[this.#nextEdges[node]++] : (starts.pop() as number);
      if (this.#lastVisitors[target] === header) continue;
      this.#lastVisitors[target] = header;
      this.#nextEdges[target] = this.#edgeStarts[target];
      (header === WHOLE_FUNCTION || this.#findRoot(target) === header ? path : exits).push(target);
    }
    for (let i = postorder.length - 1; i >= 0; i--) this.#distribute(postorder[i], this.#flow[postorder[i]]);
    return postorder;
  }

  #distribute(node: number, amount: number): void {
    for (let edge = this.#edgeStarts[node]; edge < this.#edgeEnds[node]; edge++)
      this.#flow[this.#edgeTargets[edge]] += amount * this.#edgeProbabilities[edge];
  }
}
