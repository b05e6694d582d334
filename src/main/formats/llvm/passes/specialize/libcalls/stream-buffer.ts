import type { Value } from '../../../../../core/ir/value.ts';
import { declareVariable } from '../../../ir/declarations.ts';
import type { LlvmModule } from '../../../module.ts';
import { declareSingleThreadedFlag, SINGLE_THREADED_FLAG } from './glibc.ts';

/*
 * IR fragments that access the buffer of a glibc `FILE`, as the `getc_unlocked` and `putc_unlocked` of its headers do.
 * Each branches to `%general` if it does not apply. Accesses to the `FILE` are volatile: LLVM may have inferred that the
 * result of `fopen` does not escape, although `exit` and `fflush(NULL)` read it.
 */

const FIELD_OFFSETS = { read: { pointer: 8, end: 16 }, write: { pointer: 40, end: 48 }, mode: 192 };
/** `_IO_UNBUFFERED | _IO_LINE_BUF`. */
const FLUSHING_FLAGS = 0x202;

export type Direction = 'read' | 'write';
export type StandardStream = '@stdin' | '@stdout';

/** Executed instructions. */
export const BUFFER_COSTS = { check: 9, textCheck: 4, advance: 2 };

/**
 * Starts a helper, and leaves `%cursor` and the nonzero byte count `%room` of the buffer of `%stream`. The stream is
 * a parameter unless `standardStream` is given.
 */
export function formatBufferCheck(direction: Direction, standardStream?: StandardStream): string {
  const { pointer, end } = FIELD_OFFSETS[direction];
  return `
entry:
  %is.glibc = icmp ne ptr ${SINGLE_THREADED_FLAG}, null
  br i1 %is.glibc, label %threads, label %general, LIKELY
threads:
  %flag = load i8, ptr ${SINGLE_THREADED_FLAG}, align 1
  %is.single = icmp ne i8 %flag, 0
  br i1 %is.single, label %buffer, label %general, LIKELY
buffer:${standardStream ? `\n  %stream = load ptr, ptr ${standardStream}, align 8` : ''}
  %cursor.field = getelementptr i8, ptr %stream, i64 ${pointer}
  %limit.field = getelementptr i8, ptr %stream, i64 ${end}
  %cursor = load volatile ptr, ptr %cursor.field, align 8
  %limit = load volatile ptr, ptr %limit.field, align 8
  %has.room = icmp ult ptr %cursor, %limit
  br i1 %has.room, label %buffered, label %general, LIKELY
buffered:
  %cursor.address = ptrtoint ptr %cursor to i64
  %limit.address = ptrtoint ptr %limit to i64
  %room = sub i64 %limit.address, %cursor.address`;
}

/** Unlike `putc`, the functions that write text set the stream's orientation, and heed a late `setvbuf`. */
export const TEXT_STREAM_CHECK = `
  %stream.flags = load volatile i32, ptr %stream, align 8
  %flushing = and i32 %stream.flags, ${FLUSHING_FLAGS}
  %is.buffered = icmp eq i32 %flushing, 0
  %mode.field = getelementptr i8, ptr %stream, i64 ${FIELD_OFFSETS.mode}
  %mode = load volatile i32, ptr %mode.field, align 8
  %is.narrow = icmp slt i32 %mode, 0
  %is.plain = and i1 %is.buffered, %is.narrow
  br i1 %is.plain, label %plain, label %general, LIKELY
plain:`;

export function formatAdvance(byteCount: string): string {
  return `
  %cursor.next = getelementptr i8, ptr %cursor, i64 ${byteCount}
  store volatile ptr %cursor.next, ptr %cursor.field, align 8`;
}

export function declareStreamGlobals(module: LlvmModule, standardStream?: StandardStream): void {
  declareSingleThreadedFlag(module);
  if (standardStream) declareVariable(module, standardStream, 'external global ptr');
}

/** Standard error is unbuffered, so a fast path would never run. */
export function isStandardError(value: Value): boolean {
  const address = value.kind === 'instruction' && value.op === 'load' ? value.operands[0] : null;
  return address?.kind === 'constant' && address.text === '@stderr';
}
