import { getCalleeSymbol, isCall } from '../ir/details.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';

/** Returns the multiway terminators, selects and calls of `func`, in layout order. */
export function collectSites(func: Func): Instruction[] {
  const sites: Instruction[] = [];
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (
        instruction.role === 'executable' &&
        (instruction.op === 'select' || isCall(instruction) || isMultiwayTerminator(instruction))
      )
        sites.push(instruction);
    }
  }
  return sites;
}

export function isMultiwayTerminator(instruction: Instruction): boolean {
  return instruction.next === null && instruction.parent.successors.length > 1;
}

/** Hashes the sites of `func` and the control flow between them. Blocks without sites do not affect the hash. */
export function computeCfgHash(func: Func): string {
  const sites = collectSites(func);
  const firstSiteIndices = new Map<Block, number>();
  sites.forEach(({ parent }, index) => firstSiteIndices.has(parent) || firstSiteIndices.set(parent, index));
  const findNextSiteIndex = (start: Block): number => {
    const knownIndex = firstSiteIndices.get(start);
    if (knownIndex !== undefined) return knownIndex;
    const visited = new Set<Block>();
    let block: Block | undefined = start;
    for (; block && !firstSiteIndices.has(block) && !visited.has(block); block = block.successors.at(0)?.to)
      visited.add(block);
    const index = (block && firstSiteIndices.get(block)) ?? -1;
    for (const visitedBlock of visited) firstSiteIndices.set(visitedBlock, index);
    return index;
  };
  const siteKeys = sites.map((site) => {
    const targets = isMultiwayTerminator(site) ? site.parent.successors.map(({ to }) => findNextSiteIndex(to)) : [];
    return `${site.op} ${getCalleeSymbol(site)} ${targets.join()}`;
  });
  return process.getBuiltinModule('node:crypto').hash('sha1', siteKeys.join('\n'), 'base64').slice(0, 12);
}
