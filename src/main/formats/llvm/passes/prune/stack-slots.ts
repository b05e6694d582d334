import { getAllocation } from '../../ir/details.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isLifetimeMarker, getLifetimeObject, isLifetimeStart } from '../../transform/extract/lifetimes.ts';
import { isPassableType } from '../../transform/frame.ts';

/** Classifies the static allocas that the continuation uses. */
export interface StackSlots {
  /** Unused by the hot version, and moved to the continuation's frame. */
  moved: Instruction[];
  /** Non-escaping scalars. Passed by value, because passing the address would prevent promotion to a register. */
  copied: Instruction[];
  /** May escape, so they remain in the hot version's frame and are passed by address. */
  shared: Instruction[];
}

export function planStackSlots(
  slots: Instruction[],
  hotBlocks: ReadonlySet<Block>,
  recomputed: ReadonlySet<Instruction>,
): StackSlots {
  const stack: StackSlots = { moved: [], copied: [], shared: [] };
  for (const slot of slots) {
    const users = getNonMarkerUsers(slot);
    // A recomputed address is not itself a use of `slot`; its users are.
    for (const user of users) if (recomputed.has(user)) for (const next of getNonMarkerUsers(user)) users.push(next);
    if (!users.some((user) => hotBlocks.has(user.parent) && !recomputed.has(user))) stack.moved.push(slot);
    else if (isScalar(slot) && users.every((user) => isFullWidthAccess(user, slot))) stack.copied.push(slot);
    else stack.shared.push(slot);
  }
  return stack;
}

/**
 * Returns the lifetime markers that remain valid in each version. The continuation cannot start the lifetime of a slot
 * in the hot version's frame, so such a slot loses all markers; otherwise stack coloring could reuse its memory.
 */
export function findValidLifetimeMarkers(
  func: Func,
  region: readonly Block[],
  hotBlocks: ReadonlySet<Block>,
  { moved, copied }: StackSlots,
): { hot: Set<Instruction>; continuation: Set<Instruction>; allMarkers: Instruction[] } {
  const allMarkers = func.blocks.flatMap((block) => block.getInstructions().filter(isLifetimeMarker));
  const collectMarkedSlots = (markers: Instruction[]): Set<unknown> => new Set(markers.map(getLifetimeObject));
  // Before LLVM 22 the operand of a marker may be any pointer, in which case the slot is unknown.
  const hasAllocaOperand = (marker: Instruction): boolean => {
    const pointer = getLifetimeObject(marker);
    return pointer.kind === 'instruction' && pointer.op === 'alloca';
  };
  if (!allMarkers.every(hasAllocaOperand)) return { hot: new Set(), continuation: new Set(), allMarkers };

  const regionBlocks = new Set(region);
  const startMarkers = allMarkers.filter(isLifetimeStart);
  const restartedSlots = collectMarkedSlots(startMarkers.filter((start) => regionBlocks.has(start.parent)));
  const slotsStartedInHotCode = collectMarkedSlots(startMarkers.filter((start) => hotBlocks.has(start.parent)));
  const relocatedSlots = new Set<unknown>([...moved, ...copied]);
  const continuationLocalSlots = new Set<unknown>(moved.filter((slot) => !slotsStartedInHotCode.has(slot)));
  return {
    hot: new Set(
      allMarkers.filter(
        (marker) => !restartedSlots.has(getLifetimeObject(marker)) && !relocatedSlots.has(getLifetimeObject(marker)),
      ),
    ),
    continuation: new Set(allMarkers.filter((marker) => continuationLocalSlots.has(getLifetimeObject(marker)))),
    allMarkers,
  };
}

function getNonMarkerUsers(pointer: Instruction): Instruction[] {
  return pointer.users.filter((user) => user.role === 'executable' && !isLifetimeMarker(user));
}

function isScalar(slot: Instruction): boolean {
  const { type } = getAllocation(slot);
  return (
    slot.operands.length === 0 && ['int', 'float', 'pointer', 'vector'].includes(type.kind) && isPassableType(type)
  );
}

function isFullWidthAccess({ op, flags, type, operands }: Instruction, slot: Instruction): boolean {
  if (flags !== '') return false;
  const allocatedType = getAllocation(slot).type;
  return op === 'load'
    ? type === allocatedType
    : op === 'store' && operands[0] !== slot && operands[0].type === allocatedType;
}
