import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Translation } from '../../../core/ir/translation.ts';
import { getAttachment, withAttachment } from './attachments.ts';
import { verifyCfgChecksum, writeCfgChecksum } from './guard-checksum.ts';
import { parseNumberOperand, parseStringOperand, makeTuple, type MetadataTable } from './metadata.ts';
import { encodeString } from './names.ts';

/*
 * A chain is encoded as `!hotbench.guard` on each branch that tests a member's guards. The true edge leads to
 * the member, the false edge to the next test or to the fallback. LLVM ignores the attachment.
 */
const GUARD = 'hotbench.guard';

/** Named metadata that stores the last allocated number, so that the number of a deleted guard is never reused. */
const COUNTER = '!hotbench.translations';

export interface Guard {
  /** The pass that inserted the guard. */
  pass: string;
  /** Identifies the translated source. Equal for all members of a chain. */
  sourceKey: string;
  /** The guard conditions, as display text. */
  conditions: string[];
}

interface NumberedGuard extends Guard {
  number: number;
  /** Equal for all members of a chain. Determines the fallback's ID regardless of member order. */
  chain: number;
  /** The function for which `number` was allocated. */
  owner: string;
}

/** A guard with the `block` that it terminates and the ID of its translation. */
export interface GuardTest extends NumberedGuard {
  block: Block;
  localId: string;
}

/** Guard branches that were parsed or marked, as opposed to cloned by a pass. */
const originalGuards = new WeakSet<Instruction>();

/** Marks the conditional `branch` as the guard of a new translation. It must be inserted and have both edges. */
export function markGuard(metadata: MetadataTable, branch: Instruction, guard: Guard): void {
  const number = allocateTranslationNumber(metadata);
  attachGuardMetadata(metadata, branch, { ...guard, number, chain: number, owner: branch.parent.func?.name ?? '' });
  branch.parent.successors[1].kind = 'retranslation';
}

export function readGuard(metadata: MetadataTable, branch: Instruction): NumberedGuard | null {
  const operands = isGuard(branch) ? metadata.get(getAttachment(branch.attachments, GUARD))?.operands : null;
  if (!operands || operands.length < 5) return null;
  const [number, chain] = operands.slice(0, 2).map(parseNumberOperand);
  const [owner, pass, sourceKey, ...conditions] = operands.slice(2).map(parseStringOperand);
  return Number.isInteger(number + chain) ? { number, chain, owner, pass, sourceKey, conditions } : null;
}

export function markRetranslationEdges(metadata: MetadataTable, func: Func): void {
  const guards: Instruction[] = [];
  for (const { terminator, successors } of func.blocks) {
    if (!isGuard(terminator)) continue;
    successors[1].kind = 'retranslation';
    originalGuards.add(terminator);
    guards.push(terminator);
  }
  if (guards.length > 0) verifyCfgChecksum(metadata, func, guards);
}

/** Returns the guard tests of each chain, head first. */
export function collectGuardChains(metadata: MetadataTable, func: Func): GuardTest[][] {
  const tests = new Map<Block, GuardTest>();
  const makeUniqueId = createIdDeduplicator();
  for (const block of func.blocks) {
    const guard = readGuard(metadata, block.terminator);
    if (guard) tests.set(block, { ...guard, block, localId: makeUniqueId(String(guard.number)) });
  }
  const getNextTest = ({ block, sourceKey }: GuardTest): GuardTest | undefined => {
    const next = tests.get(block.successors[1].to);
    return next?.sourceKey === sourceKey && next.block.predecessors.length === 1 ? next : undefined;
  };
  const nonHeadTests = new Set(Array.from(tests.values(), getNextTest));
  const heads = [...tests.values()].filter((test) => !nonHeadTests.has(test));
  return heads.map((head) => {
    const chain = [head];
    for (let test = getNextTest(head); test; test = getNextTest(test)) chain.push(test);
    return chain;
  });
}

export function collectGuardTranslations(metadata: MetadataTable, func: Func): Translation[] {
  const makeUniqueId = createIdDeduplicator();
  return collectGuardChains(metadata, func).flatMap((chain) => {
    const { sourceKey } = chain[0];
    const fallbackId = makeUniqueId(`${chain[0].chain}f`);
    const members = chain.map(({ localId, conditions, block }, i): Translation => {
      const { count, to } = block.successors[0];
      return { localId, sourceKey, guards: conditions, count, next: chain[i + 1]?.localId ?? fallbackId, block: to };
    });
    const { count, to } = chain[chain.length - 1].block.successors[1];
    return [...members, { localId: fallbackId, sourceKey, guards: [], count, next: null, block: to }];
  });
}

/** Allocates new numbers for guards that were cloned within `func` or from another function, and their fallbacks. */
export function renumberGuards(metadata: MetadataTable, func: Func): void {
  const chains = collectGuardChains(metadata, func);
  writeCfgChecksum(metadata, func, chains.length > 0);
  const ownerByNumber = new Map<number, GuardTest>();
  for (const test of chains.flat()) {
    const currentOwner = ownerByNumber.get(test.number);
    const hasPriority =
      !currentOwner ||
      (!originalGuards.has(currentOwner.block.terminator) && originalGuards.has(test.block.terminator));
    if (test.owner === func.name && hasPriority) ownerByNumber.set(test.number, test);
  }
  const usedChainIds = new Set<number>();
  for (const tests of chains) {
    const retainedTests = tests.filter(
      (test) => ownerByNumber.get(test.number) === test && !usedChainIds.has(test.chain),
    );
    const minChainId = retainedTests.reduce((minId, test) => Math.min(minId, test.chain), Infinity);
    const chain = retainedTests.length > 0 ? minChainId : allocateTranslationNumber(metadata);
    usedChainIds.add(chain);
    for (const test of tests) {
      const number = ownerByNumber.get(test.number) === test ? test.number : allocateTranslationNumber(metadata);
      if (number === test.number && chain === test.chain) continue;
      attachGuardMetadata(metadata, test.block.terminator, { ...test, number, chain, owner: func.name });
    }
  }
}

export function hasGuardMetadata(text: string): boolean {
  return text.includes(GUARD);
}

function isGuard({ op, operands, attachments }: Instruction): boolean {
  return op === 'br' && operands.length === 1 && hasGuardMetadata(attachments);
}

function attachGuardMetadata(metadata: MetadataTable, branch: Instruction, guard: NumberedGuard): void {
  const texts = [guard.owner, guard.pass, guard.sourceKey, ...guard.conditions];
  const node = makeTuple([
    `i32 ${guard.number}`,
    `i32 ${guard.chain}`,
    ...texts.map((text) => `!"${encodeString(text)}"`),
  ]);
  branch.attachments = withAttachment(branch.attachments, GUARD, metadata.add(node));
  originalGuards.add(branch);
}

export function allocateTranslationNumber(metadata: MetadataTable): number {
  // A linked module has one counter per input module.
  const counters = metadata.get(COUNTER)?.operands ?? [];
  const values = counters.map((counter) => parseNumberOperand(metadata.get(counter)?.operands[0] ?? '') || 0);
  const number = values.reduce((a, b) => Math.max(a, b), 0) + 1;
  // The node is `distinct`, so it is never uniqued with another and can be redefined.
  const counter = metadata.defineNode(counters[0] ?? metadata.reserveReference(), makeTuple([`i32 ${number}`], true));
  if (counters.length === 0) metadata.defineNode(COUNTER, makeTuple([counter]));
  return number;
}

/** Returns a function that appends a suffix to repeated IDs. External tools clone guards without renumbering them. */
function createIdDeduplicator(): (id: string) => string {
  const occurrenceCounts = new Map<string, number>();
  return (id) => {
    const occurrenceCount = occurrenceCounts.get(id) ?? 0;
    occurrenceCounts.set(id, occurrenceCount + 1);
    return occurrenceCount === 0 ? id : `${id}.${occurrenceCount}`;
  };
}
