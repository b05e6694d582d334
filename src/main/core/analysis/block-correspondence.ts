import type { BlockCounterpart } from '../../../shared/api/navigation.ts';
import { groupBy } from '../group-by.ts';
import type { Block } from '../ir/block.ts';
import type { Edge } from '../ir/edge.ts';
import type { Func } from '../ir/function.ts';
import { getLabel } from '../ir/value.ts';
import { buildDominatorTree, type DominatorTree } from './dominators.ts';

/** A pass may redirect an edge, so incoming edges only break ties. Each shared value or site has the weight 1. */
const INCOMING_EDGE_WEIGHT = 2 ** -20;

/** Maps the blocks of one revision of a function to another, earlier, later or on another branch. Requires counts. */
export class BlockCorrespondence {
  readonly #source: Func;
  readonly #sourceBlocks: Map<string, Block>;
  readonly #targetBlocks: Map<string, Block>;
  #targetsByKey: Map<string, { block: Block; weight: number }[]> | undefined;
  #dominators: DominatorTree | undefined;

  constructor(source: Func, target: Func) {
    this.#source = source;
    [this.#sourceBlocks, this.#targetBlocks] = [source, target].map(
      (func) => new Map(func.blocks.map((block) => [block.label, block])),
    );
  }

  /** Returns the block that has the code of block `label`, or else what replaces it or its nearest dominator. */
  findCounterpart(label: string): BlockCounterpart | null {
    if (this.#targetBlocks.has(label)) return { label, relation: 'same' };
    const start = this.#sourceBlocks.get(label);
    for (let block = start ?? null; block; block = this.#getImmediateDominator(block)) {
      if (this.#targetBlocks.has(block.label)) return { label: block.label, relation: 'nearest' };
      const [target, score = 0] = this.#findByOrigin(block) ?? [];
      if (target) return { label: target.label, relation: block === start && score >= 1 ? 'moved' : 'nearest' };
    }
    return null;
  }

  #getImmediateDominator(block: Block): Block | null {
    return (this.#dominators ??= buildDominatorTree(this.#source)).getImmediateDominator(block);
  }

  /** Returns the target that shares the most with `source`. Of several copies, that is the hottest. */
  #findByOrigin(source: Block): [target: Block, score: number] | undefined {
    this.#targetsByKey ??= groupBy(
      [...this.#targetBlocks.values()].flatMap((block) =>
        Array.from(collectOriginKeys(block), ([key, weight]) => ({ block, key, weight })),
      ),
      ({ key }) => key,
    );
    const scores = new Map<Block, number>();
    for (const key of collectOriginKeys(source).keys()) {
      for (const { block, weight } of this.#targetsByKey.get(key) ?? [])
        scores.set(block, (scores.get(block) ?? 0) + weight);
    }
    return [...scores].sort(([a, scoreA], [b, scoreB]) => scoreB - scoreA || b.count - a.count || 0).at(0);
  }
}

/** Returns the weight of each value name and imported site of `block`. Steps preserve both. */
function collectOriginKeys(block: Block): Map<string, number> {
  const keys = new Map<string, number>();
  const listOutcomes = (edges: Edge[]): NonNullable<Edge['origin']> => edges.flatMap(({ origin }) => origin ?? []);
  for (const instruction of block.getInstructions()) {
    const { name, number, origin } = instruction;
    if (name !== '' || number >= 0) keys.set(`value ${getLabel(instruction)}`, 1);
    if (origin) keys.set(`site ${origin.index} ${origin.function}`, 1);
  }
  for (const { site } of listOutcomes(block.successors)) keys.set(`site ${site.index} ${site.function}`, 1);
  for (const { site, arm } of listOutcomes(block.predecessors))
    keys.set(`edge ${site.index} ${arm} ${site.function}`, INCOMING_EDGE_WEIGHT);
  return keys;
}
