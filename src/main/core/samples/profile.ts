import type { SampleEvent } from '../../../shared/time.ts';

/** The parent of a root stack, and an unknown address. */
export const NONE = -1;

export type { SampleEvent };

/** An ID is '' if the format has none. */
export interface Thread {
  name: string;
  threadId: string;
  processId: string;
}

/** An executable, a shared library or the kernel. */
export interface Library {
  path: string;
  buildId: string | null;
  /**
   * What its frames' addresses are: virtual addresses as linked, offsets in the file, offsets from its first segment,
   * or unspecified values from the profiler output.
   */
  addressKind: 'virtual' | 'file-offset' | 'relative' | 'unknown';
}

/** `name` and `file` index `strings`, and `library` indexes `libraries`. */
export interface FrameTable {
  name: Int32Array;
  library: Int32Array;
  /** A caller's address lies inside its call instruction. */
  address: Float64Array;
  file: Int32Array;
  /** 0 if unknown. */
  line: Int32Array;
  /** 1 if the function was inlined into the parent frame. */
  isInlined: Int32Array;
}

/** A prefix tree of frames. A parent precedes its children. */
export interface StackTable {
  parent: Int32Array;
  frame: Int32Array;
}

/** One row for each combination of stack, thread and event, with the sum of its samples' weights. */
export interface SampleTable {
  stack: Int32Array;
  thread: Int32Array;
  event: Int32Array;
  weight: Float64Array;
}

/** Inclusive costs of calls between frames, from a profiler that records a call graph instead of stacks. */
export interface CallTable {
  caller: Int32Array;
  callee: Int32Array;
  thread: Int32Array;
  event: Int32Array;
  weight: Float64Array;
}

/** Samples of time or of another event, by stack. String 0 is '' and library 0 is the unknown library. */
export interface SampleProfile {
  strings: string[];
  /** The first is the default. */
  events: SampleEvent[];
  threads: Thread[];
  libraries: Library[];
  frames: FrameTable;
  stacks: StackTable;
  samples: SampleTable;
  /** If there are any, each stack has one frame, and call trees are estimates. */
  calls: CallTable;
}

/** A row of `FrameTable`, with its strings. */
export interface Frame {
  name: string;
  library?: number;
  address?: number;
  file?: string;
  line?: number;
  isInlined?: boolean;
}

export function getFrame({ frames, strings }: SampleProfile, index: number): Required<Frame> {
  return {
    name: strings[frames.name[index]],
    library: frames.library[index],
    address: frames.address[index],
    file: strings[frames.file[index]],
    line: frames.line[index],
    isInlined: frames.isInlined[index] === 1,
  };
}

export function getBaseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** The function name of all code without a symbol in the library at `path`. */
export function getPlaceholderName(path: string): string {
  return path.startsWith('[') ? path : `[${getBaseName(path) || 'unknown'}]`;
}
