import { deriveCounts, sumSuccessorWeights } from '../../../core/analysis/counts.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getAttachment, withAttachment } from '../ir/attachments.ts';
import { getFunctionHeader, isCall, type Header } from '../ir/details.ts';
import { parseNumberOperand, makeTuple, type MetadataNode, type MetadataTable } from '../ir/metadata.ts';

const BRANCH_WEIGHTS = '!"branch_weights"';
const ENTRY_COUNT = '!"function_entry_count"';
/** Executions of a block per call of its function. */
const LONG_LOOP_MIN_ITERATIONS = 1000;
const MAX_WEIGHT = 0xffffffff;

export interface Weights {
  values: readonly number[];
  /** True if the weights come from `__builtin_expect` rather than from a profile. */
  expected: boolean;
}

const decodedWeights = new WeakMap<MetadataNode, Weights>();

/** Returns the `branch_weights` of a terminator, select or call. */
export function getWeights(metadata: MetadataTable, instruction: Instruction): Weights | null {
  return decodeWeights(metadata.get(getAttachment(instruction.attachments, 'prof')));
}

function decodeWeights(node: MetadataNode | null): Weights | null {
  if (node?.operands[0] !== BRANCH_WEIGHTS) return null;
  let weights = decodedWeights.get(node);
  if (!weights) {
    const expected = node.operands[1] === '!"expected"';
    // Weights are unsigned 32-bit integers, but LLVM prints them as signed.
    const toUnsigned = (weight: number): number => (weight < 0 ? weight >>> 0 : weight);
    weights = {
      values: node.operands.slice(expected ? 2 : 1).map((text) => toUnsigned(parseNumberOperand(text))),
      expected,
    };
    decodedWeights.set(node, weights);
  }
  return weights;
}

/** Sets the `weights` of a select or call, at any scale. For a terminator, set `Edge.weight` instead. */
export function setWeights(metadata: MetadataTable, instruction: Instruction, weights: readonly number[]): void {
  const operands = toIntegers(weights).map((weight) => `i32 ${weight | 0}`);
  const node = metadata.add(makeTuple([BRANCH_WEIGHTS, ...operands]));
  instruction.attachments = withAttachment(instruction.attachments, 'prof', node);
}

/** Scales `weights` to 32-bit integers, preserving their ratios. Only scaled weights up to 1e-3 become zero. */
function toIntegers(weights: readonly number[]): number[] {
  const maxWeight = weights.reduce((a, b) => Math.max(a, b), 0);
  const areIntegers = weights.every((weight) => Math.abs(weight - Math.round(weight)) < 1e-3);
  let scale = 1;
  if (maxWeight > MAX_WEIGHT) scale = MAX_WEIGHT / maxWeight;
  else if (maxWeight > 0 && maxWeight < 1000 && (!areIntegers || maxWeight < 0.5)) scale = 1000 / maxWeight;
  return weights.map((weight) => (weight * scale > 1e-3 ? Math.max(1, Math.round(weight * scale)) : 0));
}

/** NaN if unknown. */
export function getEntryCount(metadata: MetadataTable, header: Pick<Header, 'attachments'>): number {
  const node = metadata.get(getAttachment(header.attachments, 'prof'));
  const count = node?.operands[0] === ENTRY_COUNT && node.operands[1] ? parseNumberOperand(node.operands[1]) : NaN;
  return count >= 0 && count < 2 ** 64 ? count : NaN;
}

/**
 * Bounds the block counts of a function from its `text`. If the first weights sum to `entryCount`, the weights are
 * absolute counts, and any block with a higher count than the entry is in a cycle with a branch that also has one.
 */
export function computeBlockCountUpperBound(metadata: MetadataTable, text: string, entryCount: number): number {
  let maxCount = NaN;
  for (const [, reference] of text.matchAll(/, !prof (!\d+|!\{.*?\})/g)) {
    const total = decodeWeights(metadata.get(reference))?.values.reduce((a, b) => a + b, 0);
    if (total === undefined) continue;
    if (Number.isNaN(maxCount) && total !== entryCount) return Infinity;
    if (!(maxCount >= total)) maxCount = total;
  }
  return maxCount || Infinity;
}

/** Copies `!prof` metadata to `func.entryCount` and the edge weights. */
export function readProfile(metadata: MetadataTable, func: Func): void {
  func.entryCount = getEntryCount(metadata, getFunctionHeader(func));
  for (const { successors, terminator } of func.blocks) {
    const weights = successors.length > 1 ? getWeights(metadata, terminator) : null;
    if (weights?.values.length === successors.length)
      successors.forEach((edge, i) => (edge.weight = weights.values[i]));
  }
}

/** Writes `func.entryCount` and the edge weights to `!prof`. Nodes that are already up to date are retained. */
export function writeProfile(metadata: MetadataTable, func: Func): void {
  for (const block of func.blocks) writeBlockWeights(metadata, block);
  func.detail = withEntryCount(metadata, getFunctionHeader(func), func.entryCount);
}

/** Rounds up, so that a function that was executed does not get a count of zero. */
export function roundEntryCount(entryCount: number): number {
  return Math.ceil(entryCount - 0.01) + 0;
}

export function withEntryCount(metadata: MetadataTable, header: Header, entryCount: number): Header {
  const count = roundEntryCount(entryCount);
  if (Object.is(count, getEntryCount(metadata, header))) return header;
  const node = count >= 0 ? metadata.add(makeTuple([ENTRY_COUNT, `i64 ${BigInt(count)}`])) : null;
  return { ...header, attachments: withAttachment(header.attachments, 'prof', node) };
}

function writeBlockWeights(metadata: MetadataTable, block: Block): void {
  const { successors, terminator } = block;
  const existingWeights = getWeights(metadata, terminator)?.values;
  if (
    existingWeights?.length === successors.length &&
    successors.every((edge, i) => edge.weight === existingWeights[i])
  )
    return;
  // An invoke has a single `!prof` attachment, which may store its call count or value profile instead.
  if (isCall(terminator) && existingWeights?.length !== successors.length && terminator.attachments.includes('!prof'))
    return;
  if (successors.length > 1 && sumSuccessorWeights(block) >= 0) {
    setWeights(
      metadata,
      terminator,
      successors.map((edge) => edge.weight),
    );
  } else if (existingWeights && (existingWeights.length !== successors.length || successors.length > 1)) {
    terminator.attachments = withAttachment(terminator.attachments, 'prof', null);
  }
}

/** Runs `deriveCounts`, assuming that unweighted invokes do not unwind and `__builtin_expect` is a heuristic. */
export function computeFunctionCounts(metadata: MetadataTable, func: Func): void {
  const unweightedInvokes = func.blocks.filter(
    (block) => block.terminator.op === 'invoke' && !(sumSuccessorWeights(block) > 0),
  );
  const savedWeights = unweightedInvokes.map((block) => block.successors.map((edge) => edge.weight));
  for (const { successors } of unweightedInvokes) [successors[0].weight, successors[1].weight] = [1, 0];
  deriveCounts(func, (block) => getWeights(metadata, block.terminator)?.expected ?? false);
  unweightedInvokes.forEach((block, i) =>
    block.successors.forEach((edge, arm) => (edge.weight = savedWeights[i][arm])),
  );
  undoEntryInflation(func);

  const unwindWorklist = unweightedInvokes.filter((block) => block.count > 0).map((block) => block.successors[1].to);
  for (let block = unwindWorklist.pop(); block; block = unwindWorklist.pop()) {
    if (block.estimated || block.count > 0) continue;
    block.estimated = true;
    for (const edge of block.successors) unwindWorklist.push(edge.to);
  }
}

/**
 * LLVM increases the entry count of a function with high-trip-count loops to compensate for block frequency error. The
 * weights are still exact, so detect this by most derived branch counts exceeding their weights by the same factor.
 */
function undoEntryInflation(func: Func): void {
  if (!func.blocks.some((block) => block.count > func.entryCount * LONG_LOOP_MIN_ITERATIONS)) return;
  const branches = func.blocks.filter((block) => block.count > 0 && sumSuccessorWeights(block) > 0);
  const factors = branches.map((block) => block.count / sumSuccessorWeights(block));
  const factor = factors.toSorted((a, b) => a - b)[factors.length >> 1];
  const consistentBranches = branches.filter((_, i) => Math.abs(factors[i] / factor - 1) < 1e-6);
  const isInflated =
    factor > 1.001 &&
    consistentBranches.length * 2 > branches.length &&
    new Set(consistentBranches.map(sumSuccessorWeights)).size > 1;
  for (const block of isInflated ? func.blocks : []) {
    block.count /= factor;
    for (const edge of block.successors) edge.count /= factor;
  }
}
