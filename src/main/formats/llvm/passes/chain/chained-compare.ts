import { haveDistinctAddresses } from '../../analysis/symbol-addresses.ts';
import { getAttachment } from '../../ir/attachments.ts';
import { getUnsignedValue } from '../../ir/constants.ts';
import { getPredicate } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Constant, Value } from '../../../../core/ir/value.ts';

const INVERSE_PREDICATES: Record<string, string> = {
  ...{ eq: 'ne', ult: 'uge', ule: 'ugt', slt: 'sge', sle: 'sgt' },
  ...{ ne: 'eq', uge: 'ult', ugt: 'ule', sge: 'slt', sgt: 'sle' },
};

/** One compare and branch in an if-else chain. It compares `operand`, plus an optional constant, with `constant`. */
export interface ChainedCompare {
  operand: Value;
  offset: Instruction | null;
  compare: Instruction;
  constant: Constant;
  /** The `icmp` predicate that is true on the `hit` edge. */
  predicate: string;
  branch: Instruction;
  /** `hit` exits the chain, and `miss` leads to the next compare. */
  hit: Edge;
  miss: Edge;
}

/** The half-open range [`start`, `start + size`), modulo 2 to the power of the bit width. */
interface Range {
  start: bigint;
  size: bigint;
}

/** Matches the compare and branch that end `block`. `hitIndex` is the index of the successor that exits the chain. */
export function matchChainedCompare(block: Block, hitIndex: number): ChainedCompare | null {
  const branch = block.terminator;
  const compare = branch.op === 'br' ? branch.operands.at(0) : undefined;
  if (compare?.kind !== 'instruction' || compare.op !== 'icmp') return null;
  const [left, constant] = compare.operands;
  if (left.kind === 'constant' || constant.kind !== 'constant') return null;
  if (getAttachment(branch.attachments, 'llvm.loop')) return null;
  const offset =
    left.kind === 'instruction' && left.op === 'add' && getUnsignedValue(left.operands[1]) !== null ? left : null;
  const predicate = hitIndex === 0 ? getPredicate(compare) : INVERSE_PREDICATES[getPredicate(compare)];
  const [hit, miss] = [block.successors[hitIndex], block.successors[1 - hitIndex]];
  return { operand: offset?.operands[0] ?? left, offset, compare, constant, predicate, branch, hit, miss };
}

/** Returns whether the block has one predecessor and contains only `offset`, `compare`, `branch` and debug records. */
export function isCompareOnlyBlock({ branch, compare, offset }: ChainedCompare): boolean {
  const { parent } = branch;
  if (parent.predecessors.length !== 1 || parent.addressTaken) return false;
  for (let instruction = branch.previous; instruction; instruction = instruction.previous) {
    if (instruction.role === 'executable' && instruction !== compare && instruction !== offset) return false;
  }
  return true;
}

/** Returns whether no operand value takes the hit edges of both `a` and `b`. */
export function areMutuallyExclusive(module: LlvmModule, a: ChainedCompare, b: ChainedCompare): boolean {
  if (a.operand !== b.operand) return false;
  if (a.operand.type.kind === 'pointer')
    return a.predicate === 'eq' && b.predicate === 'eq' && haveDistinctAddresses(module, a.constant, b.constant);
  const [first, second] = [getHitRange(a), getHitRange(b)];
  if (!first || !second) return false;
  const getDistance = (from: Range, to: Range): bigint => BigInt.asUintN(a.operand.type.size, to.start - from.start);
  return getDistance(first, second) >= first.size && getDistance(second, first) >= second.size;
}

function getHitRange({ operand, offset, constant, predicate }: ChainedCompare): Range | null {
  const value = getUnsignedValue(constant);
  if (value === null) return null;
  const bitWidth = operand.type.size;
  const valueCount = 1n << BigInt(bitWidth);
  const minValue = predicate[0] === 's' ? valueCount / 2n : 0n;
  const countBelowValue = BigInt.asUintN(bitWidth, value - minValue);
  const ranges: Record<string, [bigint, bigint]> = {
    eq: [value, 1n],
    ne: [value + 1n, valueCount - 1n],
    lt: [minValue, countBelowValue],
    le: [minValue, countBelowValue + 1n],
    ge: [value, valueCount - countBelowValue],
    gt: [value + 1n, valueCount - countBelowValue - 1n],
  };
  const [start, size] = ranges[predicate.slice(-2)];
  return { start: start - ((offset && getUnsignedValue(offset.operands[1])) ?? 0n), size };
}
