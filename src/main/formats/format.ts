import type { Extraction, ExtractionError } from '../../shared/api/regions.ts';
import type { FormatCapabilities } from '../../shared/format-capabilities.ts';
import type { FormatName } from '../../shared/pass-description.ts';
import type { Func } from '../core/ir/function.ts';
import type { Module } from '../core/ir/module.ts';

/** The maximum size of the log text that may precede a dump. */
export const MAX_LOG_BYTES = 16 << 20;

/** A file's content, already decompressed. */
export interface InputFile {
  /** The file name used in diagnostics. */
  name: string;
  bytes: Buffer;
}

export interface OpenOptions {
  /** Auxiliary input files, such as an annotations file. */
  sidecarFiles?: readonly InputFile[];
  /** The initial snapshot, for formats that store several. */
  snapshot?: string;
  /** The function that a sidecar file describes, if the file does not name it. */
  function?: string;
  /** Receives a warning for input that was skipped or recovered. */
  warn?(message: string): void;
}

export interface Format {
  name: FormatName;
  /** The display name. */
  title: string;
  /** For exported files, without the dot. */
  extension: string;
  capabilities: FormatCapabilities;
  /** Set if `open` detects truncated input and reports which data is missing. */
  detectsTruncation?: boolean;
  /** Returns the candidate names of the sidecar file in the directory of the input, in order of preference. */
  getSidecarFileNames?(bytes: Buffer): string[];
  /** Detects the format from `bytes` without parsing them. */
  canRead(bytes: Buffer): boolean;
  /** Describes the function that outlining the blocks `labels` would create. Mutates `func`, which has counts. */
  describeExtraction?(module: Module, func: Func, labels: string[]): Extraction | ExtractionError;
  /** Indexes the file. Throws `InputError`. */
  open(file: InputFile, options: OpenOptions): Module;
}
