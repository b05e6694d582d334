import type { Block } from './block.ts';

/** A block or region specialized under guards: one member of a chain. */
export interface Translation {
  /** The format-level ID: HHVM's TransID, or a number that is unique in the module. Not a database ID. */
  localId: string;
  /** Identifies the translated source. Equal for all members of a chain. */
  sourceKey: string;
  /** Empty for an unguarded fallback. */
  guards: string[];
  /** The number of executions in which the guards passed, or NaN. */
  count: number;
  /** The `localId` of the member tried when a guard fails. */
  next: string | null;
  block: Block;
}
