import type { Edge } from '../../../../../../src/main/core/ir/edge.ts';
import type { Func } from '../../../../../../src/main/core/ir/function.ts';
import type { Instruction } from '../../../../../../src/main/core/ir/instruction.ts';
import type { Value } from '../../../../../../src/main/core/ir/value.ts';

/* A reference interpreter for narrow LLVM integers, independent of the code under test. NaN represents poison. */

const UNDEFINED_BEHAVIOR = new Error('undefined behaviour');
const toUnsigned = (value: number, bitWidth: number) => value & ((1 << bitWidth) - 1);
const toSigned = (value: number, bitWidth: number) => (value << (32 - bitWidth)) >> (32 - bitWidth);

function evaluateInstruction(
  { op, flags, type, operands, detail }: Instruction,
  [a, b, c]: number[],
  frozenValue?: number,
) {
  const bitWidth = operands[0].type.size;
  const [signedA, signedB] = [toSigned(a, bitWidth), toSigned(b, bitWidth)];
  if (op === 'select') return Number.isNaN(a) ? NaN : a ? b : c;
  if (
    /div|rem/.test(op) &&
    (!b || (op[0] === 's' && signedB === -1 && (Number.isNaN(a) || signedA === -(1 << (bitWidth - 1)))))
  ) {
    throw UNDEFINED_BEHAVIOR;
  }
  if (op === 'freeze' && Number.isNaN(a)) {
    if (frozenValue === undefined) throw UNDEFINED_BEHAVIOR;
    return toUnsigned(frozenValue, bitWidth);
  }
  if (Number.isNaN(a) || Number.isNaN(b) || (op.includes('sh') && b >= bitWidth)) return NaN;
  if (op === 'icmp') {
    if (flags && signedA < 0 !== signedB < 0) return NaN;
    const [x, y] = (detail as string)[0] === 's' ? [signedA, signedB] : [a, b];
    const predicateResults = { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y };
    return Number(predicateResults[(detail as string).slice(-2) as 'eq']);
  }
  const computeUnwrapped = (x: number, y: number) =>
    ({ add: x + y, sub: x - y, mul: x * y, shl: x << b, trunc: x, zext: a, sext: signedA, freeze: a })[op];
  const divisionResult = {
    udiv: a / b,
    sdiv: signedA / signedB,
    urem: a % b,
    srem: signedA % signedB,
    lshr: a / 2 ** b,
    ashr: signedA / 2 ** b,
  }[op];
  const unwrappedResult = computeUnwrapped(a, b) ?? divisionResult ?? { and: a & b, or: a | b, xor: a ^ b }[op]!;
  const result = toUnsigned(op === 'ashr' ? Math.floor(unwrappedResult) : unwrappedResult, type.size);
  const violatesFlag = {
    nuw: result !== unwrappedResult,
    nsw: toSigned(result, type.size) !== computeUnwrapped(signedA, signedB),
    exact: !Number.isInteger(unwrappedResult),
    disjoint: (a & b) !== 0,
    nneg: signedA < 0,
  }[flags];
  return violatesFlag ? NaN : result;
}

/**
 * Interprets the acyclic `func` on `inputs`. Returns NaN for poison and null for undefined behaviour. `freeze` of
 * poison yields `frozenValue`; if that is undefined, the result is nondeterministic and null is returned.
 */
export function evaluateFunction(func: Func, inputs: number[], frozenValue?: number) {
  const values = new Map<Value, number>(func.parameters.map((parameter, i) => [parameter, inputs[i]]));
  const readValue = (value: Value) => {
    if (value.kind !== 'constant') return values.get(value)!;
    return value.text === 'poison' ? NaN : toUnsigned(Number(JSON.parse(value.text)), value.type.size);
  };
  try {
    for (let block = func.entry, edge: Edge | undefined; ; block = edge.to) {
      for (let instruction = block.first!; instruction.next; instruction = instruction.next) {
        const operands = instruction.operands.map(readValue);
        values.set(
          instruction,
          instruction.op === 'phi'
            ? operands[edge!.predecessorIndex]
            : evaluateInstruction(instruction, operands, frozenValue),
        );
      }
      const [value = 1, ...cases] = block.terminator.operands.map(readValue);
      if (block.terminator.op === 'ret') return value;
      if (Number.isNaN(value)) return null;
      edge = block.successors[block.terminator.op === 'br' ? 1 - value : cases.indexOf(value) + 1];
    }
  } catch (error) {
    if (error === UNDEFINED_BEHAVIOR) return null;
    throw error;
  }
}
