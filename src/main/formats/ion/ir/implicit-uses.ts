import type { Block } from '../../../core/ir/block.ts';
import type { PreservedValue, PruningPlan } from '../../../core/ir/dialect.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { IMPLICITLY_USED, getOperands, getResumeDetail } from './details.ts';
import { ObservableSlots } from './observable-slots.ts';
import { findPhiUsage, type PhiUsage } from './phi-usage.ts';
import { formatValueName } from './text.ts';
import type { RemarkCode } from '../../../core/pass/remark-codes.ts';

/** A use of `value` by pruned code. `code` is the remark code, and `explanation` completes the remark's sentence. */
interface ImplicitUse {
  value: Instruction;
  code: RemarkCode;
  explanation: string;
}

/**
 * Flags the values that pruned code reads as `ImplicitlyUsed`, so that later passes keep them in resume points.
 * The interpreter still executes the pruned code after a bailout.
 */
export function markImplicitUses(func: Func, { removedBlocks, truncationPoints }: PruningPlan): PreservedValue[] {
  const slots = new ObservableSlots(func);
  const usage = findPhiUsage(func, slots);
  const blocks = func.blocks.filter((block) => removedBlocks.has(block) || truncationPoints.has(block));
  const removedInstructions = blocks.flatMap((block) => getInstructionsAfter(block, truncationPoints.get(block)));
  // Only the first use of a value is reported, so list the most certain kinds first.
  const implicitUses = [
    ...removedInstructions.filter(({ role, op }) => role === 'executable' && op !== 'phi').flatMap(collectOperandUses),
    ...blocks.flatMap((block) => collectPhiUses(block, usage)),
    ...removedInstructions
      .filter(({ role }) => role === 'resume')
      .flatMap((resumePoint) => collectSlotUses(resumePoint, slots)),
  ];
  const removedSet = new Set(removedInstructions);
  return implicitUses.filter(({ value }) => !removedSet.has(value)).flatMap(markImplicitlyUsed);
}

/** Returns an empty array if `value` is already flagged. */
export function markImplicitlyUsed({ value, code, explanation }: ImplicitUse): PreservedValue[] {
  if (value.hasFlag(IMPLICITLY_USED)) return [];
  value.flags = `${value.flags} ${IMPLICITLY_USED}`.trimStart();
  return [{ value, code, reason: `${formatValueName(value)} is kept as implicitly used: ${explanation}.` }];
}

export function listImplicitlyUsedNames(func: Func): string[] {
  const instructions = func.blocks.flatMap((block) => block.getInstructions());
  return instructions
    .filter((value) => value.role === 'executable' && value.hasFlag(IMPLICITLY_USED))
    .map(formatValueName);
}

function getInstructionsAfter(block: Block, bail: Instruction | undefined): Instruction[] {
  const instructions = block.getInstructions();
  return bail ? instructions.slice(instructions.indexOf(bail) + 1) : instructions;
}

function collectOperandUses(user: Instruction): ImplicitUse[] {
  const explanation = `the removed ${formatValueName(user)} in block ${user.parent.label} reads it, and may execute in the interpreter`;
  return getOperands(user).map((value) => ({ value, code: 'kept-operand', explanation }));
}

function collectPhiUses(block: Block, usage: Map<Instruction, PhiUsage>): ImplicitUse[] {
  return block.successors.flatMap(({ to, predecessorIndex }) =>
    to
      .getPhis()
      .filter((phi) => usage.has(phi))
      .map((phi) => {
        const usageText = usage.get(phi) === 'used' ? 'is used' : 'is an input to a phi cycle and is treated as used';
        const explanation = `the removed edge from block ${block.label} to ${to.label} passed it to ${formatValueName(phi)}, which ${usageText}`;
        return { value: getOperands(phi)[predecessorIndex], code: 'kept-phi-input', explanation };
      }),
  );
}

function collectSlotUses(resumePoint: Instruction, slots: ObservableSlots): ImplicitUse[] {
  // An instruction shares its caller frames with its block's entry resume point, which is handled separately or kept.
  const includesCallerFrames = getResumeDetail(resumePoint).owner === null;
  return slots
    .getSlots(resumePoint)
    .filter(({ frameIndex }) => includesCallerFrames || frameIndex === 0)
    .map(({ value, description }) => ({
      value,
      code: 'kept-observable-slot',
      explanation: `a removed resume point in block ${resumePoint.parent.label} captures it as ${description}, which may be observed after a bailout`,
    }));
}
