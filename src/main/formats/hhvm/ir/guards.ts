import type { BlockDetail, Guard } from './listing.ts';
import { isSubtype, parseType } from './types.ts';

/** Maximum chain length for quadratic pairwise comparisons. It is far above HHVM's own limit on translations. */
export const MAX_COMPARED_MEMBERS = 128;

/** Parses `LOCATION :: TYPE (CATEGORY)`. `TYPE` may contain spaces and parentheses. */
export function parseGuard(text: string): Guard | null {
  const match = /^(\w+\{[^}]*\}) :: (.+?)(?: \(DataType(\w+)\))?$/.exec(text);
  return match && { location: match[1], type: match[2], category: match[3] ?? '' };
}

export function formatGuard({ location, type, category }: Guard): string {
  return `${location} :: ${type}${category && ` (DataType${category})`}`;
}

/** Returns HHVM 3.x's checks of which callee parameters are by reference. They guard `block` like type guards. */
export function getReferenceGuards(block: BlockDetail): string {
  return block.code?.filter((line) => line.startsWith('predict reffiness')).join() ?? '';
}

/** Whether `wide` provably accepts every input that `narrow` accepts. */
export function subsumesGuards(wide: BlockDetail, narrow: BlockDetail): boolean {
  const { guards } = narrow;
  if (!wide.guards || !guards) return false;
  const isImplied = ({ location, type }: Guard): boolean =>
    isSubtype(parseType(guards.find((guard) => guard.location === location)?.type ?? 'Cell'), parseType(type));
  return wide.guards.every(isImplied) && ['', getReferenceGuards(narrow)].includes(getReferenceGuards(wide));
}
