import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { LoopForest, type Loop } from '../../../../core/analysis/loops.ts';
import { LATENCIES } from '../../analysis/machine-cost.ts';
import { makeCompare, makeFreeze, makeSelect } from '../../ir/build.ts';
import { makeIntConstant } from '../../ir/constants.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, POINTER } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { Emitter } from './emitter.ts';
import type { SpecializationState } from './state.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';
import { defineStage } from './stage.ts';

export const DIVISION_OPCODES = new Set<Opcode>(['udiv', 'urem', 'sdiv', 'srem']);

const [I32, I64, I128] = [32, 64, 128].map(getIntType);
/** Instructions added at each division, and where the reciprocal is computed. */
const ADDED_INSTRUCTIONS = { unsigned: { division: 1, reciprocal: 6 }, signed: { division: 7, reciprocal: 9 } };
/** A 64-bit division takes about as long as three of 32 bits. */
const RECIPROCAL_DIVISION_COUNT = 3;

export const invariantDivisionStage = defineStage(
  [
    {
      name: 'invariant-division',
      summary: 'Replace hot divisions by a loop-invariant divisor with multiplications',
      enabledBy: ['division'],
    },
  ],
  multiplyByReciprocals,
);

/** Replaces hot i32 divisions by a loop-invariant divisor with multiplications. Returns the modified blocks. */
function multiplyByReciprocals(state: SpecializationState): Block[] {
  const isCandidate = ({ op, type, operands }: Instruction): boolean =>
    DIVISION_OPCODES.has(op) && type === I32 && operands[1].kind !== 'constant';
  const divisions = state.getHotBlocks().flatMap((block) => block.getInstructions().filter(isCandidate));
  if (divisions.length === 0 || state.module.layout.getIndexBits(POINTER) < 64) return [];
  const forest = state.analyses.loops;
  return divisions.flatMap((division) => {
    const preheader = findReciprocalBlock(forest, division);
    if (!preheader) return [];
    const added = ADDED_INSTRUCTIONS[division.op[0] === 's' ? 'signed' : 'unsigned'];
    const estimate = createEstimate({
      addedInstructions: division.parent.count * added.division + preheader.count * added.reciprocal,
      savedStallCycles: (division.parent.count - preheader.count * RECIPROCAL_DIVISION_COUNT) * LATENCIES.division,
      codeGrowth: added.division + added.reciprocal,
    });
    const description = `Multiplying by a reciprocal computed in block ${preheader.label}`;
    if (!state.tryAcceptCandidate({ anchor: division, code: 'reciprocal', description, estimate })) return [];
    const block = division.parent;
    replaceDivision(division, preheader);
    return [preheader, block];
  });
}

/** Returns the coldest unique entering block among the enclosing loops in which the divisor is invariant, or null. */
function findReciprocalBlock(forest: LoopForest, division: Instruction): Block | null {
  const divisor = division.operands[1];
  const isInvariant = (loop: Loop): boolean => divisor.kind !== 'instruction' || !forest.contains(loop, divisor.parent);
  let coldestBlock: Block | null = null;
  for (let loop = forest.getInnermostLoop(division.parent); loop && isInvariant(loop); loop = loop.parent) {
    const currentLoop = loop;
    const [entry, ...otherEntries] = loop.header.predecessors.filter(({ from }) => !forest.contains(currentLoop, from));
    if (
      otherEntries.length === 0 &&
      entry.from.terminator.op === 'br' &&
      !(coldestBlock && coldestBlock.count <= entry.from.count)
    )
      coldestBlock = entry.from;
  }
  return coldestBlock;
}

/**
 * With m = floor((2^64 - 1) / d), the high half of m * (n + 1) is n / d for all 32-bit n and d. Signed division uses
 * magnitudes. The reciprocal is computed speculatively in `preheader`, so it must not trap for any divisor.
 */
function replaceDivision(division: Instruction, preheader: Block): void {
  const isSigned = division.op[0] === 's';
  const emitSignAndMagnitude = (
    emitter: Emitter,
    operand: Value,
  ): { value: Value; sign: Value | null; magnitude: Value } => {
    const value = emitter.add(makeFreeze(operand));
    const sign = isSigned ? emitter.emitBinary('ashr', value, 31) : null;
    return {
      value,
      sign,
      magnitude: emitter.emitCast('zext', sign ? emitter.emitConditionalNegation(value, sign) : value, I64),
    };
  };
  const preheaderEmitter = new Emitter(preheader.terminator, division);
  const divisor = emitSignAndMagnitude(preheaderEmitter, division.operands[1]);
  const isZero = preheaderEmitter.add(makeCompare('eq', divisor.magnitude, makeIntConstant(I64, 0)));
  const nonZeroDivisor = preheaderEmitter.add(makeSelect(isZero, makeIntConstant(I64, 1), divisor.magnitude));
  const reciprocal = preheaderEmitter.emitBinary('udiv', makeIntConstant(I64, -1), nonZeroDivisor);

  const emitter = new Emitter(division, division);
  const dividend = emitSignAndMagnitude(emitter, division.operands[0]);
  const factors = [reciprocal, emitter.emitBinary('add', dividend.magnitude, 1)].map((factor) =>
    emitter.emitCast('zext', factor, I128),
  );
  let result = emitter.emitCast(
    'trunc',
    emitter.emitBinary('lshr', emitter.emitBinary('mul', factors[0], factors[1]), 64),
    I32,
  );
  if (dividend.sign && divisor.sign)
    result = emitter.emitConditionalNegation(result, emitter.emitBinary('xor', dividend.sign, divisor.sign));
  if (division.op.endsWith('rem'))
    result = emitter.emitBinary('sub', dividend.value, emitter.emitBinary('mul', result, divisor.value));
  division.replaceUses(result);
  division.erase();
}
