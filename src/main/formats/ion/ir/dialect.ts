import type { Dialect } from '../../../core/ir/dialect.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { Type } from '../../../core/ir/type.ts';
import { IMPLICITLY_USED, getInstructionDetail, isGuard, makeInstruction, NONE_TYPE } from './details.ts';
import { listImplicitlyUsedNames, markImplicitUses } from './implicit-uses.ts';
import { checkLoops, isFakePredecessor, makeGoto, repairLoop } from './loops.ts';
import { formatInstruction } from './text.ts';
import { ionSyntax } from './syntax.ts';

const OPTIMIZED_OUT = new Type('other', 'MagicOptimizedOut');

export const ionDialect: Dialect = {
  syntax: ionSyntax,
  hasSideEffects: hasEffects,
  isUnconditionalBailout: (instruction) => instruction.op === 'bail',
  makeJump: makeGoto,
  makeUnreachable: () => makeInstruction('Unreachable', NONE_TYPE),
  makeUndefined: () => makeInstruction('Constant magic optimized-out', OPTIMIZED_OUT),
  formatInstruction,
  verifyFunction: checkLoops,
  shouldPreserveBlock: (block, isReached) => isFakePredecessor(block) && isReached(block.successors[0].to),
  preserveValues: markImplicitUses,
  listPreservedValueNames: listImplicitlyUsedNames,
  prepareEdgeRemoval: repairLoop,
};

/** A dump does not record memory writes, so only phis and instructions flagged `Movable` are treated as pure. */
function hasEffects(instruction: Instruction): boolean {
  if (instruction.role === 'resume' || getInstructionDetail(instruction).resumePoint) return true;
  if (isGuard(instruction) || instruction.hasFlag(IMPLICITLY_USED)) return true;
  return instruction.type === NONE_TYPE || !(instruction.op === 'phi' || instruction.hasFlag('Movable'));
}
