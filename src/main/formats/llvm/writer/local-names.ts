import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import { VOID } from '../../../core/ir/type.ts';
import { getLabel, type Named } from '../../../core/ir/value.ts';
import { findLongestIncreasingSubsequence } from '../../../core/longest-increasing-subsequence.ts';

/**
 * Assigns every value and block a unique name or an increasing number. LLVM allows gaps in the numbering, so nothing
 * is renumbered: only new or moved items get a new name. This keeps diffs minimal and keeps every `blockaddress`
 * reference valid.
 */
export function assignUniqueNames(func: Func): void {
  const numberedLocals: Named[] = [];
  const named: Named[] = [];
  const classifyItem = (item: Named): number =>
    (item.name === '' && item.number >= 0 ? numberedLocals : named).push(item);
  func.parameters.forEach(classifyItem);
  for (const block of func.blocks) {
    classifyItem(block);
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (instruction.type !== VOID) classifyItem(instruction);
    }
  }
  if (numberedLocals.some((item, i) => i > 0 && item.number <= numberedLocals[i - 1].number)) {
    const retainedItems = findRetainedNumbers(numberedLocals);
    for (const item of numberedLocals) {
      if (retainedItems.has(item)) continue;
      if (isAddressTaken(item)) throw new Error(`Block ${getLabel(item)} has its address taken and was moved`);
      item.name = `moved.${item.number}`;
      named.push(item);
    }
  }
  makeNamesUnique(named);
}

function isAddressTaken(item: Named): boolean {
  return (item as Partial<Block>).addressTaken === true;
}

function makeNamesUnique(named: Named[]): void {
  const owners = new Map<string, Named>();
  for (const item of named) {
    item.number = -1;
    item.name ||= 'new';
    if (!owners.has(item.name) || isAddressTaken(item)) owners.set(item.name, item);
  }
  if (owners.size === named.length) return;
  const lastSuffix = new Map<string, number>();
  for (const item of named) {
    const baseName = item.name;
    if (owners.get(baseName) === item) continue;
    let suffix = lastSuffix.get(baseName) ?? 0;
    do item.name = `${baseName}.${++suffix}`;
    while (owners.has(item.name));
    lastSuffix.set(baseName, suffix);
    owners.set(item.name, item);
  }
}

/** Returns the largest subset of `numberedLocals` with increasing numbers that includes the address-taken blocks. */
function findRetainedNumbers(numberedLocals: Named[]): Set<Named> {
  const candidates = filterByAddressTakenOrder(filterByAddressTakenOrder(numberedLocals, 1).reverse(), -1).reverse();
  return new Set(findLongestIncreasingSubsequence(candidates, ({ number }) => number));
}

function filterByAddressTakenOrder(items: Named[], direction: 1 | -1): Named[] {
  let bound = -Infinity;
  return items.filter((item) => {
    const isOrdered = item.number * direction > bound;
    if (isOrdered && isAddressTaken(item)) bound = item.number * direction;
    return isOrdered;
  });
}
