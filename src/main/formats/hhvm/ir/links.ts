import type { Block } from '../../../core/ir/block.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { BlockDetail, ListingDetail } from './listing.ts';
import { isResumedAsync } from './source-key.ts';
import { REGION_TERMINATOR_OPS } from './opcodes.ts';

/** Successors are in HHVM's search order: the retranslation edge, if any, then the arcs by ascending target ID. */

export function getBlockDetail(block: Block): BlockDetail {
  return block.detail as BlockDetail;
}

/** Formats the guards of `block` for display, without their categories. */
export function formatBlockGuards(block: Block): string[] {
  return getBlockDetail(block).guards?.map(({ location, type }) => `${location} :: ${type}`) ?? ['(guards not dumped)'];
}

export function getListingDetail(func: Func): ListingDetail {
  return func.detail as ListingDetail;
}

export function getNextTranslation(block: Block): Block | null {
  const firstEdge = block.successors.at(0);
  return firstEdge?.kind === 'retranslation' ? firstEdge.to : null;
}

export function getArcs(block: Block): Edge[] {
  return getNextTranslation(block) ? block.successors.slice(1) : block.successors;
}

function isChainHead(block: Block): boolean {
  return block.predecessors.every((edge) => edge.kind === 'flow');
}

/** Returns the retranslation chains in block order of their heads. An unchained block is a chain of length 1. */
export function collectChains(func: Func): Block[][] {
  return func.blocks.filter(isChainHead).map((head) => {
    const chain = [head];
    for (let member = getNextTranslation(head); member; member = getNextTranslation(member)) chain.push(member);
    return chain;
  });
}

/** Returns the block that must remain the head of its chain, or null if `func` is not a region. */
export function getFixedEntry(func: Func): Block | null {
  return getListingDetail(func).kind === 'region' ? func.entry : null;
}

/** Sorts `chain` in place. A member that preceded the entry would never be tried on region entry. */
export function moveEntryToFront(func: Func, chain: Block[]): Block[] {
  const entry = getFixedEntry(func);
  return chain.sort((a, b) => Number(b === entry) - Number(a === entry));
}

/** Returns the entries besides the first block. In a region they are the other chain heads with its source key. */
export function findOtherEntries(func: Func): Block[] {
  const { kind } = getListingDetail(func);
  const { key } = getBlockDetail(func.entry);
  return func.blocks.slice(1).filter((block) => {
    if (kind === 'cfg') return block.predecessors.every((edge) => edge.from === block);
    return (kind === 'catalog' || getBlockDetail(block).key === key) && isChainHead(block);
  });
}

/** Whether `block` ends in an instruction that terminates a region. */
export function isRegionExit(block: Block): boolean {
  const { op } = block.terminator;
  return REGION_TERMINATOR_OPS.has(op) || (op.startsWith('Await') && isResumedAsync(getBlockDetail(block).key));
}
