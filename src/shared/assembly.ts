import type { TextDiff } from './text-diff.ts';

/** One level of an instruction's inline stack. `line` and `column` are 0 if unknown. */
export interface InlineFrame {
  /** The function's symbol, or '' if unknown. */
  name: string;
  file: string;
  line: number;
  column: number;
}

export interface MachineInstruction {
  /** The virtual address, or null in compiler output. */
  address: number | null;
  /** Set on a branch target. Labels are `.L1`, `.L2` and so on, in layout order. */
  label: string | null;
  /** Refers to labels and symbols. An address that has neither is written `<0x…>`. */
  text: string;
  /** Outermost first. Empty without debug info. */
  frames: InlineFrame[];
}

export interface AnnotatedInstruction extends MachineInstruction {
  weight: number;
}

/** The machine code of a function in one symbol. Each instruction's first frame is that of the function. */
export interface AnnotatedSymbol {
  name: string;
  binary: string;
  /** True if `name` is a caller, and `instructions` are only those that were inlined from the function. */
  isInlinedCopy: boolean;
  weight: number;
  instructions: AnnotatedInstruction[];
}

export interface AnnotatedLine {
  file: string;
  line: number;
  self: number;
  /** Includes the code that was inlined at this line, but no calls. */
  total: number;
}

/** The samples that were taken in one function. Weights are in the unit of `event`. */
export interface FunctionAnnotation {
  name: string;
  event: { name: string; unit: string };
  /** The weight of all selected samples, in any function. */
  profileWeight: number;
  /** The weight in the function's own symbols. */
  selfWeight: number;
  /** The weight in its copies that were inlined into other functions. */
  inlinedWeight: number;
  /** The function's own symbols, then its callers, each by descending weight. */
  symbols: AnnotatedSymbol[];
  lines: AnnotatedLine[];
  /** The weights by inline stack, which starts at the function. */
  locations: { frames: InlineFrame[]; weight: number }[];
  /** Why some samples have no instruction. */
  warnings: string[];
}

export interface AssemblyDiff {
  /** The symbols in `text`. Empty if neither build has code for the function. */
  symbols: string[];
  /** The caller that is shown because a build has no symbol for the function. */
  caller: string | null;
  instructionCounts: { before: number; after: number };
  text: TextDiff;
}
