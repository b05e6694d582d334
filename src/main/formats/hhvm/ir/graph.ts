import { assertDefined } from '../../../core/errors.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Dialect } from '../../../core/ir/dialect.ts';
import { addEdge } from '../../../core/ir/edge.ts';
import { Func } from '../../../core/ir/function.ts';
import { Instruction } from '../../../core/ir/instruction.ts';
import { VOID } from '../../../core/ir/type.ts';
import { Constant } from '../../../core/ir/value.ts';
import { formatGuard } from './guards.ts';
import { hasUnchainedSuccessors, checkRegionInvariants } from './invariants.ts';
import { getArcs, getBlockDetail, findOtherEntries, getListingDetail, getNextTranslation } from './links.ts';
import { getExecutionCount, formatPlaceholderCode, type BlockDetail, type Listing } from './listing.ts';
import { estimateBranchCount } from './siblings.ts';
import { compareKeys } from './source-key.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';
import { getBytecodeCallTargets, hhvmSyntax } from './syntax.ts';

/** Bytecode is opaque: it has no SSA values, and passes only edit whole blocks. */
const DIALECT: Dialect = {
  syntax: hhvmSyntax,
  getCallTargets: (instruction) => getBytecodeCallTargets(instruction, DIALECT.formatInstruction(instruction)),
  hasSideEffects: () => true,
  isUnconditionalBailout: () => false,
  makeJump: () => makeBytecode('Jmp'),
  makeUnreachable: () => makeBytecode('StaticAnalysisError'),
  makeUndefined: (type) => new Constant(type, 'Uninit'),
  formatInstruction: (instruction) => instruction.detail as string,
  formatGuards: (block) => getBlockDetail(block).guards?.map((guard) => `guard ${formatGuard(guard)}`) ?? [],
  countDynamicBranches: estimateBranchCount,
  verifyFunction: checkRegionInvariants,
};

function makeBytecode(text: string): Instruction {
  const instruction = new Instruction((/[A-Z]\w*/.exec(text)?.[0] ?? text) as Opcode, VOID, []);
  instruction.detail = text;
  return instruction;
}

export function toFunc(name: string, listing: Listing): Func {
  const func = new Func(name, DIALECT);
  func.detail = listing.detail;
  func.entryCount = getListingEntryCount(listing);
  const blocksById = new Map<number, Block>();
  for (const { detail } of listing.blocks) blocksById.set(detail.id, addBlock(func, detail));
  const getBlock = (id: number): Block => assertDefined(blocksById.get(id), 'block');
  func.blocks.forEach((block, i) => {
    const { next, arcs } = listing.blocks[i];
    if (next !== null) addEdge(block, getBlock(next)).kind = 'retranslation';
    for (const { to, weight } of arcs) addEdge(block, getBlock(to)).weight = weight ?? NaN;
  });
  func.secondaryEntries = findOtherEntries(func);
  // A dump may contain retranslation edges and still be only partly chained.
  if (listing.detail.chained && func.blocks.some(hasUnchainedSuccessors)) {
    func.detail = { ...listing.detail, chained: false };
  }
  return func;
}

function addBlock(func: Func, detail: BlockDetail): Block {
  const block = func.addBlock(String(detail.id));
  block.detail = detail;
  for (const line of detail.code ?? []) if (!line.startsWith('predict')) block.insert(makeBytecode(line));
  if (!block.first) block.insert(makeBytecode(formatPlaceholderCode(detail)));
  return block;
}

export function toListing(func: Func): Listing {
  const blocks = func.blocks.map((block) => {
    const next = getNextTranslation(block);
    return {
      detail: getBlockDetail(block),
      arcs: getArcs(block).map(({ to, weight }) => ({
        to: getBlockDetail(to).id,
        weight: Number.isNaN(weight) ? null : weight,
      })),
      next: next && getBlockDetail(next).id,
    };
  });
  return { detail: getListingDetail(func), blocks };
}

/** Sums the counts of all translations at the entry's source key. For a TransCFG, uses the lowest source key. */
export function getListingEntryCount({ detail: { kind }, blocks }: Listing): number {
  let { key } = blocks[0].detail;
  if (kind === 'cfg') for (const { detail } of blocks) if (compareKeys(detail.key, key) < 0) key = detail.key;
  const counts = blocks.filter(({ detail }) => detail.key === key).map(({ detail }) => getExecutionCount(detail));
  const measuredCounts = counts.filter((count) => count >= 0);
  return measuredCounts.length > 0 ? measuredCounts.reduce((sum, count) => sum + count) : NaN;
}
