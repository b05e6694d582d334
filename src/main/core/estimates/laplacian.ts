/** Bounds the time and memory for a dense graph. A CFG needs a few updates for each node. */
const MAX_FILL_UPDATES = 2_000_000;

interface Elimination {
  node: number;
  neighbors: number[];
  /** The index of the conductance between `node` and each of `neighbors`. */
  links: number[];
  /** The index of the conductance between each pair of `neighbors`, in the order of two nested loops. */
  pairLinks: number[];
}

/** Solves the Laplacian systems of one graph by Gaussian elimination, nodes of low degree first. */
export class LaplacianSolver {
  readonly #arcLinks: number[];
  readonly #eliminations: Elimination[];
  readonly #linkCount: number;

  private constructor(arcLinks: number[], eliminations: Elimination[], linkCount: number) {
    this.#arcLinks = arcLinks;
    this.#eliminations = eliminations;
    this.#linkCount = linkCount;
  }

  /** `arcs` must have no self-loop. Returns null if the graph is too dense. */
  static create(nodeCount: number, arcs: readonly { from: number; to: number }[]): LaplacianSolver | null {
    const adjacency = Array.from({ length: nodeCount }, () => new Map<number, number>());
    let [linkCount, updateCount] = [0, 0];
    const getLink = (a: number, b: number): number => {
      const link = adjacency[a].get(b) ?? linkCount++;
      adjacency[a].set(b, link);
      adjacency[b].set(a, link);
      return link;
    };
    const arcLinks = arcs.map(({ from, to }) => getLink(from, to));
    const eliminations: Elimination[] = [];
    const remainingNodes = new Set(adjacency.keys());
    for (let maxDegree = 2; remainingNodes.size > 0; maxDegree = Math.ceil(maxDegree * 1.3)) {
      const worklist = [...remainingNodes];
      for (const node of worklist) {
        if (adjacency[node].size > maxDegree || !remainingNodes.delete(node)) continue;
        const neighbors = [...adjacency[node].keys()];
        updateCount += neighbors.length ** 2 / 2;
        if (updateCount > MAX_FILL_UPDATES) return null;
        const pairLinks = neighbors.flatMap((a, index) => neighbors.slice(0, index).map((b) => getLink(a, b)));
        eliminations.push({ node, neighbors, links: [...adjacency[node].values()], pairLinks });
        for (const neighbor of neighbors) adjacency[neighbor].delete(node);
        worklist.push(...neighbors);
      }
    }
    return new LaplacianSolver(arcLinks, eliminations, linkCount);
  }

  /** Returns the potentials at which each node's net outflow over arcs of `arcConductances` is its `supply`. */
  solve(arcConductances: Float64Array, supply: Float64Array): Float64Array {
    const conductances = new Float64Array(this.#linkCount);
    this.#arcLinks.forEach((link, arc) => (conductances[link] += arcConductances[arc]));
    const totals = new Float64Array(supply.length);
    const potentials = supply.slice();
    for (const { node, neighbors, links, pairLinks } of this.#eliminations) {
      for (const link of links) totals[node] += conductances[link];
      for (let i = 0, pair = 0; i < links.length; i++) {
        const fraction = conductances[links[i]] / totals[node];
        potentials[neighbors[i]] += potentials[node] * fraction;
        for (let j = 0; j < i; j++) conductances[pairLinks[pair++]] += fraction * conductances[links[j]];
      }
    }
    for (let index = this.#eliminations.length - 1; index >= 0; index--) {
      const { node, neighbors, links } = this.#eliminations[index];
      for (let i = 0; i < links.length; i++) potentials[node] += conductances[links[i]] * potentials[neighbors[i]];
      potentials[node] = links.length > 0 ? potentials[node] / totals[node] : 0;
    }
    return potentials;
  }
}
