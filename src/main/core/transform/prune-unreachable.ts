import type { Block } from '../ir/block.ts';
import type { PreservedValue, PruningPlan } from '../ir/dialect.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';

/** Returns the code that is unreachable or follows an unconditional bailout, or null if there is none. */
export function findCodeAfterBailouts(func: Func): PruningPlan | null {
  return findPruning(func, findFirstBailout);
}

/** Returns the blocks that are unreachable from every entry, or null if there are none. */
export function findUnreachableBlocks(func: Func): PruningPlan | null {
  return findPruning(func, () => null);
}

/** Returns whether `func` changed. */
export function removeUnreachableBlocks(func: Func): boolean {
  const pruning = findUnreachableBlocks(func);
  if (pruning) applyPruning(func, pruning);
  return pruning !== null;
}

/** Does not fold single-input phis. An address-taken block is emptied rather than removed. */
export function applyPruning(func: Func, pruning: PruningPlan): PreservedValue[] {
  const { dialect } = func;
  const { removedBlocks, truncationPoints } = pruning;
  const preservedValues = dialect.preserveValues?.(func, pruning) ?? [];
  // Reverse order, so that the back edge of a loop is removed before its entry edge.
  const affectedBlocks = func.blocks
    .filter((block) => removedBlocks.has(block) || truncationPoints.has(block))
    .reverse();
  for (const block of affectedBlocks) {
    for (const edge of block.successors.toReversed()) {
      dialect.prepareEdgeRemoval?.(edge, pruning);
      edge.remove();
    }
  }
  const erasedInstructions: Instruction[] = [];
  for (const block of affectedBlocks) {
    const bailout = truncationPoints.get(block);
    for (let last = block.last; last && last !== bailout; last = block.last) {
      last.erase();
      erasedInstructions.push(last);
    }
    if (bailout || block.addressTaken) block.insert(dialect.makeUnreachable());
    else func.removeBlock(block);
  }
  for (const value of erasedInstructions) if (value.useCount > 0) replaceUsesWithUndefined(func, value);
  return preservedValues;
}

function findPruning(func: Func, findBailout: (block: Block) => Instruction | null): PruningPlan | null {
  const visited = new Uint8Array(func.blockIdLimit);
  const truncationPoints = new Map<Block, Instruction>();
  const worklist = func.entries;
  for (const entry of worklist) visited[entry.id] = 1;
  for (let block = worklist.pop(); block; block = worklist.pop()) {
    const bailout = findBailout(block);
    if (bailout) {
      if (!isUnreachableNext(func, bailout.next)) truncationPoints.set(block, bailout);
      continue;
    }
    for (const { to } of block.successors) {
      if (!visited[to.id]) worklist.push(to);
      visited[to.id] = 1;
    }
  }
  const isReachable = (block: Block): boolean => visited[block.id] === 1;
  const shouldRetain = (block: Block): boolean =>
    isReachable(block) ||
    (block.addressTaken && isUnreachableNext(func, block.first)) ||
    (func.dialect.shouldPreserveBlock?.(block, isReachable) ?? false);
  const removedBlocks = new Set(func.blocks.filter((block) => !shouldRetain(block)));
  return removedBlocks.size + truncationPoints.size > 0 ? { removedBlocks, truncationPoints } : null;
}

function findFirstBailout(block: Block): Instruction | null {
  for (let instruction = block.first; instruction?.next; instruction = instruction.next) {
    if (block.func?.dialect.isUnconditionalBailout(instruction)) return instruction;
  }
  return null;
}

/** Whether the first executable instruction from `start` is the format's unreachable terminator. */
function isUnreachableNext(func: Func, start: Instruction | null): boolean {
  let instruction = start;
  while (instruction && instruction.role !== 'executable') instruction = instruction.next;
  return instruction?.op === func.dialect.makeUnreachable().op;
}

/** Only debug records and resume points can still use a removed value, as only they are exempt from dominance. */
function replaceUsesWithUndefined(func: Func, value: Instruction): void {
  for (const user of new Set(value.users)) {
    const placeholder = func.dialect.makeUndefined(value.type);
    if (placeholder.kind === 'instruction') user.parent.insert(placeholder, user.next);
    user.setOperands(user.operands.map((operand) => (operand === value ? placeholder : operand)));
  }
}
