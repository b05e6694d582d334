import type { Block } from './block.ts';
import type { Edge } from './edge.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import type { Type } from './type.ts';
import type { Value } from './value.ts';
import type { RemarkCode } from '../pass/remark-codes.ts';
import type { SiteProbes } from '../profile/probes.ts';

/** The code that pruning is about to remove from a function. */
export interface PruningPlan {
  /** In layout order. */
  removedBlocks: Set<Block>;
  /** Maps each truncated block to the last instruction that it retains. */
  truncationPoints: Map<Block, Instruction>;
}

/** A value that must stay live past its last use in the CFG, because pruned code reads it after a bailout. */
export interface PreservedValue {
  value: Instruction;
  /** The kebab-case remark code. `reason` is the remark message. */
  code: RemarkCode;
  reason: string;
}

export interface CallTarget {
  callee: string;
  /** NaN if unknown. */
  count: number;
  indirect: boolean;
}

/** The definitions that an operand in a listing may name. The first one that exists applies. */
export interface Reference {
  block?: string;
  valueName?: string;
  function?: string;
  /** The text of a top-level definition that is not a function. */
  text?: string;
}

/** Zero-based line indices; `end` is exclusive. */
export interface LineRange {
  start: number;
  end: number;
}

/** Interprets the text that a format prints, so that views need not parse it. */
export interface ListingSyntax {
  /** Returns the range of each block in the `lines` of a printed function, in block order. */
  findBlockLines(lines: readonly string[]): LineRange[];
  resolveReference(func: Func, operand: string): Reference;
  /** Returns the printed name of the result of the instruction `text`, if it has one. */
  parseResultName?(text: string): string | undefined;
  /** Removes the parts of the instruction `text` that graph nodes omit, such as metadata. */
  omitAnnotations?(text: string): string;
  /** Prints `func` without the details that change only as a consequence of other differences. */
  printForDiff?(func: Func): string;
}

/** The format-specific operations that format-independent algorithms depend on. */
export interface Dialect {
  readonly syntax: ListingSyntax;
  /** Returns the known callees of `instruction`. Requires counts. Absent if the format omits callees. */
  getCallTargets?(instruction: Instruction): CallTarget[];
  /** Whether `instruction` must execute even if its result is unused. */
  hasSideEffects(instruction: Instruction): boolean;
  /** Whether control never continues past the non-terminator `instruction`. */
  isUnconditionalBailout(instruction: Instruction): boolean;
  /** Creates an unconditional branch, copying the applicable metadata from `replacedTerminator`. */
  makeJump(replacedTerminator?: Instruction): Instruction;
  /** Creates a terminator for a block without successors. */
  makeUnreachable(): Instruction;
  /** Creates a placeholder for a value that is never read. If it is an instruction, the caller must insert it. */
  makeUndefined(type: Type): Value;
  /** Prints `instruction` on one line, for views and remarks. */
  formatInstruction(instruction: Instruction): string;
  /** Describes a call or terminator for a block's title, from the most to the least detailed. Empty for others. */
  summarizeInstruction?(instruction: Instruction): string[];
  /** Returns what it means to take `edge`, which is successor `index` of its block, such as `true`, or ''. */
  describeEdge?(edge: Edge, index: number): string;
  /** Returns what the probes recorded for `instruction`, or null. */
  getProbes?(instruction: Instruction): SiteProbes | null;
  /** Returns one line per entry guard of `block`, for formats whose guards are not instructions. */
  formatGuards?(block: Block): string[];
  /** Returns the dynamic branch count of `func`, for formats that also branch outside multiway terminators. */
  countDynamicBranches?(func: Func): number;
  /** Whether operand `index` of `user` is a metadata use, which its definition need not dominate. */
  isMetadataUse?(user: Instruction, index: number): boolean;
  /** Checks the format-specific invariants. Returns one message per violation. */
  verifyFunction(func: Func): string[];
  /** Whether pruning must retain the unreachable `block`. */
  shouldPreserveBlock?(block: Block, isReachable: (block: Block) => boolean): boolean;
  /** Keeps alive the values whose last uses `pruning` removes. Returns the newly preserved values. */
  preserveValues?(func: Func, pruning: PruningPlan): PreservedValue[];
  /** Returns the names of the values that `func` keeps alive in that way. Each starts a `PreservedValue.reason`. */
  listPreservedValueNames?(func: Func): string[];
  /** Called before `pruning` removes `edge`, to keep the format's loop structure valid. */
  prepareEdgeRemoval?(edge: Edge, pruning: PruningPlan): void;
}
