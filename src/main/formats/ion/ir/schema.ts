/** Version 1 of SpiderMonkey's `ion.json`. Unknown keys are preserved. */

export interface ResumePointJson {
  /** The block that owns the calling frame's resume point. */
  caller?: number;
  mode: string;
  /** Innermost frame first, each in descending slot order, with `|` between frames. */
  operands: (number | '|')[];
}

export interface InstructionJson {
  ptr: number;
  id: number;
  /** Display text, which starts with the operation. */
  opcode: string;
  attributes: string[];
  inputs: number[];
  uses: number[];
  memInputs?: number[];
  type: string;
  resumePoint?: ResumePointJson;
}

export interface BlockJson {
  /** Stable across passes, unlike `id`. */
  ptr: number;
  id: number;
  loopDepth: number;
  attributes: string[];
  predecessors: number[];
  successors: number[];
  instructions: InstructionJson[];
  resumePoint?: ResumePointJson;
  /** Execution count. Only old SpiderMonkey builds write it. */
  count?: number;
}

export interface LirBlockJson {
  /** `id` and `ptr` equal those of the corresponding MIR block. */
  id: number;
  ptr: number;
  instructions: { ptr: number; id: number; mirPtr: number | null; opcode: string }[];
}

export interface SnapshotJson {
  name: string;
  mir: { blocks: BlockJson[] };
  lir: { blocks: LirBlockJson[] };
}

/** A malformed snapshot. `message` is the cause; `IonDump.withErrorContext` adds the file and snapshot names. */
export class SnapshotError extends Error {}

export interface DumpJson {
  version?: number;
  functions: { name: string; passes: SnapshotJson[] }[];
}
