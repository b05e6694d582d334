import type { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getAttachment, withAttachment } from '../ir/attachments.ts';
import { isCall } from '../ir/details.ts';
import { parseNumberOperand, makeTuple, type MetadataNode, type MetadataTable } from '../ir/metadata.ts';
import { setWeights, getWeights } from './weights.ts';

const VALUE_PROFILE = '!"VP"';

/** Kinds of value profile. */
export const CALL_TARGETS = 0;
export const MEMORY_SIZES = 1;

/** The count with which LLVM marks a target that must not be promoted again (`NOMORE_ICP_MAGICNUM`). */
const NO_MORE_PROMOTION = -1;

export interface ProfiledValue {
  /** Signed, as LLVM prints it: a size, or the hash of a function's name. */
  value: bigint;
  /** Negative for a value that must not be promoted again. */
  count: number;
}

export interface ValueProfile {
  kind: number;
  /** The execution count of the site, including values that are not in `values`. */
  total: number;
  values: readonly ProfiledValue[];
}

export function getValueProfile(metadata: MetadataTable, instruction: Instruction): ValueProfile | null {
  return readValueProfile(metadata.get(getAttachment(instruction.attachments, 'prof')));
}

/** Null unless the node is a well-formed value profile. */
export function readValueProfile(node: MetadataNode | null): ValueProfile | null {
  if (node?.operands[0] !== VALUE_PROFILE || node.operands.length < 3) return null;
  const [kind, total, ...pairs] = node.operands.slice(1);
  if (![kind, total, ...pairs].every((operand) => /^i\d+\s+-?\d+$/.test(operand))) return null;
  const values: ProfiledValue[] = [];
  for (let i = 0; i + 1 < pairs.length; i += 2) {
    const count = parseNumberOperand(pairs[i + 1]);
    values.push({
      value: BigInt.asIntN(64, BigInt(pairs[i].replace(/^i\d+/, ''))),
      count: count < 0 || count >= 2 ** 63 ? NO_MORE_PROMOTION : count,
    });
  }
  const listedTotal = values.reduce((sum, { count }) => sum + Math.max(count, 0), 0);
  return { kind: parseNumberOperand(kind), total: Math.max(parseNumberOperand(total), listedTotal), values };
}

/** Rounds the counts and sorts them in descending order. Removes the attachment if no nonzero count remains. */
export function setValueProfile(metadata: MetadataTable, instruction: Instruction, profile: ValueProfile): void {
  const values = profile.values
    .map(({ value, count }) => ({ value, count: count < 0 ? NO_MORE_PROMOTION : Math.round(count) }))
    .filter(({ count }) => count !== 0)
    .sort((a, b) => b.count - a.count);
  const listedTotal = values.reduce((sum, { count }) => sum + Math.max(count, 0), 0);
  const operands = [
    VALUE_PROFILE,
    `i32 ${profile.kind}`,
    `i64 ${BigInt(Math.max(Math.round(profile.total), listedTotal))}`,
    ...values.flatMap(({ value, count }) => [`i64 ${value}`, `i64 ${BigInt(count)}`]),
  ];
  const node = values.length > 0 ? metadata.add(makeTuple(operands)) : null;
  instruction.attachments = withAttachment(instruction.attachments, 'prof', node);
}

/**
 * Multiplies the call counts and value profiles in `blocks` by `factor`. Unlike branch weights, they are absolute.
 * Does nothing if `factor` is negative or not finite.
 */
export function scaleCallCounts(metadata: MetadataTable, blocks: Iterable<Block>, factor: number): void {
  if (factor === 1 || !Number.isFinite(factor) || factor < 0) return;
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      // A load may have a vtable value profile.
      if (isCall(instruction) || instruction.op === 'load') scaleCounts(metadata, instruction, factor);
    }
  }
}

function scaleCounts(metadata: MetadataTable, instruction: Instruction, factor: number): void {
  const profile = getValueProfile(metadata, instruction);
  if (profile) {
    const values = profile.values.map(({ value, count }) => ({ value, count: count < 0 ? count : count * factor }));
    return setValueProfile(metadata, instruction, { ...profile, total: profile.total * factor, values });
  }
  const weights = getWeights(metadata, instruction)?.values;
  if (weights?.length === 1) setWeights(metadata, instruction, [Math.round(weights[0] * factor)]);
}
