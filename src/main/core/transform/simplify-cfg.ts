import type { Edge } from '../ir/edge.ts';
import type { Instruction } from '../ir/instruction.ts';
import { isSameValue, type Value } from '../ir/value.ts';

/** Returns the unique incoming value of `phi`, ignoring self-references, or null if there is none. */
export function getUniqueIncomingValue(phi: Instruction): Value | null {
  let uniqueValue: Value | null = null;
  for (const input of phi.operands) {
    if (input === phi) continue;
    if (uniqueValue && !isSameValue(uniqueValue, input)) return null;
    uniqueValue = input;
  }
  return uniqueValue;
}

/** Redirects `edge` to the successor of `edge.to`, which must contain only an unconditional jump. */
export function bypassTarget(edge: Edge): void {
  const [outgoingEdge] = edge.to.successors;
  const index = outgoingEdge.predecessorIndex;
  edge.redirect(outgoingEdge.to, (phi) => phi.operands[index]);
}
