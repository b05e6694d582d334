import type { SnapshotInfo } from '../../../shared/api/snapshots.ts';
import type { FormatName } from '../../../shared/pass-description.ts';
import type { SourceLocation } from '../../../shared/remark.ts';
import type { Diagnostic } from '../errors.ts';
import type { ProfileSupport } from '../profile/profile-support.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import type { FunctionOrigins } from './origin.ts';
import type { Translation } from './translation.ts';

/** One level of the inline stack of an instruction. */
export interface SourceFrame {
  location: SourceLocation;
  /** Distinguishes the inlined copies of `location`. */
  inlinedCopy: string;
  /** The digest of the source file when it was compiled, if known. */
  fileMd5: string | null;
}

/** The properties of a function that are available without parsing its body. */
export interface FunctionInfo {
  /** Unique in the module. */
  name: string;
  /** NaN if unknown. */
  entryCount: number;
  blockCount: number;
  /** The sample count, if a sample profile covers this function. */
  samples?: number;
}

/** A top-level entity that a step added, modified or (null `text`) removed. `key` and `text` are format-specific. */
export interface Change {
  key: string;
  text: string | null;
  /** The name of the affected function, if any. Not needed to replay the change. */
  function?: string;
  origins?: FunctionOrigins;
}

/** One revision of an imported file: the original bytes plus an overlay of changes. */
export interface Module {
  readonly format: FormatName;
  readonly fileName: string;
  /** Set if counts are time samples rather than execution counts. */
  readonly countUnit?: 'samples';
  /** True if counts were derived from samples, so that only their ratios are meaningful. */
  readonly hasRelativeCounts?: boolean;
  /** Set if the input is not a whole module: the error for an attempt to optimize or write it. */
  readonly viewOnlyDiagnostic?: Diagnostic;
  /** Absent if the counts are an inseparable part of the file. */
  readonly profiles?: ProfileSupport;
  /** Returns the defined functions, in file order. */
  listFunctions(): readonly FunctionInfo[];
  /** Parses a new CFG on each call, so unsaved edits are lost. Throws `InputError` if the body is invalid. */
  load(name: string): Func;
  /** Verifies the edited or new `func` and stores it in this revision. */
  save(func: Func): void;
  /** Sets `count` on every block and edge of `func`. */
  computeCounts(func: Func): void;
  /** Prints `func` for display. */
  printFunction(func: Func): string;
  /** Requires `computeCounts`. */
  getTranslations(func: Func): Translation[];
  /** A prefilter that does not parse the body: false if the function `name` has no translations. */
  mayHaveTranslations?(name: string): boolean;
  /** Returns the source location of `instruction`, then its inlined-at locations. Empty without debug info. */
  getSourceLocations(instruction: Instruction): SourceLocation[];
  /** Like `getSourceLocations`, for formats that can inline and that identify their source files. */
  getSourceFrames?(instruction: Instruction): SourceFrame[];
  /** Returns an independent revision with `changes` applied. The source bytes are shared. */
  fork(changes?: readonly Change[]): Module;
  /** Whether the function `name` is as it was when this revision was forked. */
  isUnchanged?(name: string): boolean;
  /** Returns the edits made since this revision was opened or forked. */
  getChanges(): Change[];
  /** Called after each pass has saved its edits, for formats that store a snapshot per pass. */
  finishPass?(name: string): void;
  /** Returns the per-pass snapshots of the function `name` in the imported file, in order. */
  listSnapshots?(name: string): SnapshotInfo[];
  /** Loads a read-only snapshot by its `index` in `listSnapshots`. Labels are stable across snapshots. */
  loadSnapshot?(name: string, index: number): Func;
  /** Serializes the module in its original format. With `reprint`, every function is verified and printed. */
  write(options?: { reprint?: boolean }): Iterable<Uint8Array>;
}
