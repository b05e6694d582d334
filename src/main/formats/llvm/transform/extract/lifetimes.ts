import { getCalleeSymbol } from '../../ir/details.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Value } from '../../../../core/ir/value.ts';
import type { Opcode } from '../../../../core/ir/opcode.ts';

/* A lifetime marker must be in the same function as its alloca. */

/** Before LLVM 22, a marker may refer to its alloca through these operations. */
const ALIASING_OPS: Opcode[] = ['bitcast', 'addrspacecast', 'getelementptr'];

export function isLifetimeMarker(instruction: Instruction): boolean {
  return getCalleeSymbol(instruction)?.startsWith('@llvm.lifetime.') ?? false;
}

export function getLifetimeObject(marker: Instruction): Value {
  let object = marker.operands[marker.operands.length - 1];
  while (object.kind === 'instruction' && ALIASING_OPS.includes(object.op)) object = object.operands[0];
  return object;
}

/** Whether `slot` is dead outside `regionBlocks`. All its uses must be in `regionBlocks`. */
export function isRegionLocalSlot(slot: Instruction, regionBlocks: ReadonlySet<Block>): boolean {
  const markers = collectLifetimeMarkers(slot);
  if (!markers.some(isLifetimeStart) || !markers.every(({ parent }) => regionBlocks.has(parent))) return false;
  return !isLiveAt(markers, (block) => !regionBlocks.has(block));
}

/**
 * Removes the markers of `slot` from `regionBlocks` by extending its lifetime. A start marker moves to `callBlock`,
 * unless `slot` is live there and the marker would invalidate its contents; then all markers of `slot` are erased.
 */
export function removeMarkersFromRegion(slot: Instruction, regionBlocks: ReadonlySet<Block>, callBlock: Block): void {
  const markers = collectLifetimeMarkers(slot);
  const regionMarkers = markers.filter(({ parent }) => regionBlocks.has(parent));
  const start = regionMarkers.find(isLifetimeStart);
  const canHoist = start?.operands.at(-1) === slot && !isLiveAt(markers, (block) => block === callBlock);
  if (canHoist) callBlock.insert(start.copy(), callBlock.terminator);
  for (const marker of start && !canHoist ? markers : regionMarkers) marker.erase();
}

export function isLifetimeStart(marker: Instruction): boolean {
  return getCalleeSymbol(marker)?.startsWith('@llvm.lifetime.start') ?? false;
}

function collectLifetimeMarkers(slot: Instruction): Instruction[] {
  const aliases = new Set([slot]);
  const markers: Instruction[] = [];
  for (const alias of aliases) {
    for (const user of alias.users) {
      if (isLifetimeMarker(user)) markers.push(user);
      else if (ALIASING_OPS.includes(user.op)) aliases.add(user);
    }
  }
  return markers;
}

/** Whether a path from a start marker reaches a block that satisfies `isTarget` without passing an end marker. */
function isLiveAt(markers: Instruction[], isTarget: (block: Block) => boolean): boolean {
  const markerSet = new Set(markers);
  const markerBlocks = new Set(markers.map(({ parent }) => parent));
  const liveOut = new Set<Block>();
  for (const block of markerBlocks) {
    let last = block.last;
    while (last && !markerSet.has(last)) last = last.previous;
    if (last && isLifetimeStart(last)) liveOut.add(block);
  }
  for (const block of liveOut) {
    for (const { to } of block.successors) {
      if (isTarget(to)) return true;
      if (!markerBlocks.has(to)) liveOut.add(to);
    }
  }
  return false;
}
