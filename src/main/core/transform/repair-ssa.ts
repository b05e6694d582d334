import { assertDefined } from '../errors.ts';
import type { Block } from '../ir/block.ts';
import { Instruction } from '../ir/instruction.ts';
import type { Value } from '../ir/value.ts';
import { deriveName } from './blocks.ts';
import type { CloneMap } from './clone.ts';

/** One operand of one instruction. */
export interface Use {
  user: Instruction;
  index: number;
}

/** After this many iterations a phi is never removed again, which guarantees termination. */
const MAX_OPTIMISTIC_ITERATIONS = 8;

export function collectUses(value: Exclude<Value, { kind: 'constant' }>): Use[] {
  const uses: Use[] = [];
  for (const user of new Set(value.users)) {
    for (const index of user.findOperandIndexes(value)) uses.push({ user, index });
  }
  return uses;
}

/** Returns the block in which the operand must be available: for a phi, the corresponding predecessor. */
export function getUseBlock({ user, index }: Use): Block {
  return user.op === 'phi' ? user.parent.predecessors[index].from : user.parent;
}

/**
 * Restores SSA form after blocks were cloned within a function and the clone of the first block was connected. Merges
 * each value with its clone for the uses that both reach.
 */
export function repairClonedValues(copies: CloneMap): void {
  const dominatedBlocks = findBlocksDominatedByFirst([...copies.blocks.keys()]);
  for (const [block, copy] of copies.blocks) {
    for (let value = block.first; value; value = value.next) {
      const clonedValue = value.useCount > 0 ? copies.values.get(value) : undefined;
      if (!clonedValue) continue;
      const externalUses = collectUses(value).filter(
        (use) => getUseBlock(use) !== block && !dominatedBlocks.has(getUseBlock(use)),
      );
      if (externalUses.length > 0)
        rewriteUses(externalUses, value, new Map<Block, Value>().set(block, value).set(copy, clonedValue));
    }
  }
}

/** Returns the members of `blocks` that are reachable from outside the set only through `blocks[0]`. */
function findBlocksDominatedByFirst(blocks: Block[]): Set<Block> {
  const dominatedBlocks = new Set(blocks);
  const worklist = blocks.slice(1).filter((block) => block.predecessors.some(({ from }) => !dominatedBlocks.has(from)));
  for (let block = worklist.pop(); block; block = worklist.pop()) {
    if (block !== blocks[0] && dominatedBlocks.delete(block)) for (const { to } of block.successors) worklist.push(to);
  }
  return dominatedBlocks;
}

/**
 * Rewrites each of `uses` to the reaching definition of one variable, and inserts phis at join points. `definitions`
 * holds the value at the end of each defining block; a use in such a block must be in a phi or precede the definition.
 * `original` supplies the type and name. Debug uses never create a phi, and become undefined if they would need one.
 */
export function rewriteUses(
  uses: readonly Use[],
  original: Exclude<Value, { kind: 'constant' }>,
  definitions: ReadonlyMap<Block, Value>,
): void {
  const getLiveOutDefinition = (use: Use): Value | undefined =>
    use.user.op === 'phi' ? definitions.get(getUseBlock(use)) : undefined;
  const useBlocks = uses.filter((use) => use.user.role !== 'debug' && !getLiveOutDefinition(use)).map(getUseBlock);
  const liveInDefinitions = findReachingDefinitions(findLiveInBlocks(useBlocks, definitions), definitions);

  const phis = new Map<Block, Instruction>();
  for (const [block, reaching] of liveInDefinitions) {
    if (reaching !== block) continue;
    const phi = block.insert(new Instruction('phi', original.type, []), block.first);
    phi.name = deriveName(original, 'join');
    phis.set(block, phi);
  }
  const getLiveInValue = (block: Block): Value => {
    const reaching = liveInDefinitions.get(block);
    if (!reaching) return assertDefined(block.func, 'function').dialect.makeUndefined(original.type);
    return 'kind' in reaching ? reaching : assertDefined(phis.get(reaching), 'phi');
  };
  for (const [block, phi] of phis) {
    phi.setOperands(block.predecessors.map(({ from }) => definitions.get(from) ?? getLiveInValue(from)));
  }
  for (const use of uses) use.user.setOperand(use.index, getLiveOutDefinition(use) ?? getLiveInValue(getUseBlock(use)));
}

/** Returns the blocks on paths from `definitions` to `starts`, in topological order ignoring back edges. */
function findLiveInBlocks(starts: Block[], definitions: ReadonlyMap<Block, Value>): Block[] {
  const order: Block[] = [];
  const visited = new Set<Block>();
  for (const start of starts) {
    const stack = visited.has(start) ? [] : [{ block: start, next: 0 }];
    visited.add(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const source = top.block.predecessors.at(top.next++)?.from;
      if (!source) {
        order.push(top.block);
        stack.pop();
      } else if (!visited.has(source) && !definitions.has(source)) {
        visited.add(source);
        stack.push({ block: source, next: 0 });
      }
    }
  }
  return order;
}

/** Maps each block to the definition that reaches its start. A `Block` value represents a phi in that block. */
function findReachingDefinitions(order: Block[], definitions: ReadonlyMap<Block, Value>): Map<Block, Value | Block> {
  const liveInDefinitions = new Map<Block, Value | Block>();
  for (let iteration = 0, changed = true; changed; iteration++) {
    changed = false;
    for (const block of order) {
      const previousDefinition = liveInDefinitions.get(block);
      if (previousDefinition === block && iteration >= MAX_OPTIMISTIC_ITERATIONS) continue;
      let reaching: Value | Block | undefined = getInitialDefinition(block, definitions, previousDefinition);
      for (const { from } of block.predecessors) {
        const incoming = definitions.get(from) ?? liveInDefinitions.get(from);
        if (!incoming || incoming === block) continue;
        reaching = !reaching || reaching === incoming ? incoming : block;
        if (reaching === block) break;
      }
      if (!reaching || reaching === previousDefinition) continue;
      liveInDefinitions.set(block, reaching);
      changed = true;
    }
  }
  return liveInDefinitions;
}

/** In the entry block, the variable initially holds the format's undefined value. */
function getInitialDefinition(
  block: Block,
  definitions: ReadonlyMap<Block, Value>,
  previousDefinition?: Value | Block,
): Value | Block | undefined {
  if (block !== block.func?.entry) return undefined;
  const [{ type }] = definitions.values();
  return previousDefinition ?? block.func.dialect.makeUndefined(type);
}
