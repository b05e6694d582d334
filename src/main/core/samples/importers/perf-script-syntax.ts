import type { Thread } from '../profile.ts';

export interface SampleHeader {
  thread: Thread;
  eventName: string;
  period: number | null;
  /** What follows the event: the only frame of a sample without a call chain, or a tracepoint's fields. */
  rest: string;
}

export interface FrameLine {
  address: number;
  /** '' if perf found no symbol. */
  name: string;
  /** '' if unknown. */
  path: string;
  isInlined: boolean;
}

export interface Mapping {
  start: number;
  size: number;
  fileOffset: number;
  path: string;
}

/** `COMM [PID/]TID [CPU] TIME: PERIOD EVENT:`. `perf script -F` can omit any field, and COMM can hold spaces. */
const TIMED_HEADER =
  /^(?:(\S.{0,63}?) +)??(?:(-?\d+)(?:\/(-?\d+))? +)?(?:\[-?\d+\] +)?(?:[KUHGgMESp]+ +)?\d+\.\d+:(?: +(\d+)(?= +\S+:(?: |$)| *$| +[\da-f]+ +[^\s(]))?(?: +(\S+):(?= |$))?/;
const UNTIMED_HEADER = /^(\S.{0,63}?) +(-?\d+)(?:\/(-?\d+))?(?: +\[-?\d+\])?(?: +(\d+))?(?: +([a-zA-Z]\S*):(?= |$)|$)/;
const MAPPING = /PERF_RECORD_MMAP2? \S+ \[(0x[\da-f]+)\((0x[\da-f]+)\) @ (0x[\da-f]+|0)\b[^\]]*\]: \S+ (.+)/;

export function parseSampleHeader(line: string): SampleHeader | null {
  const match = TIMED_HEADER.exec(line) ?? UNTIMED_HEADER.exec(line);
  if (!match) return null;
  const [header, name = '', firstId = '', secondId, period, eventName = ''] = match as (string | undefined)[];
  return {
    thread: { name, threadId: secondId ?? firstId, processId: secondId === undefined ? '' : firstId },
    eventName,
    period: period === undefined ? null : Number(period),
    rest: line.slice(header?.length).trimStart(),
  };
}

/** Parses `ADDRESS SYMBOL+OFFSET (BINARY)`. Both the symbol and the path can hold spaces and parentheses. */
export function parseFrameLine(line: string): FrameLine | null {
  const address = /^[\da-f]{1,16}(?= |$)/.exec(line)?.[0];
  if (address === undefined) return null;
  const pathStart = findPathStart(line);
  const symbol = line.slice(address.length, pathStart).trim();
  const path = line.slice(pathStart + 1, -1).replace(/ \(deleted\)$|\+0x[\da-f]+$/, '');
  const isInlined = path === 'inlined';
  return {
    address: parseInt(address, 16),
    name: symbol === '[unknown]' ? '' : symbol.replace(/\+0x[\da-f]+$/, ''),
    path: isInlined || path === '[unknown]' ? '' : path,
    isInlined,
  };
}

/** Returns the offset of the parenthesis that opens the binary's path, or the length of `line` if it has none. */
function findPathStart(line: string): number {
  for (let offset = line.length - 1, depth = 0; offset > 0 && line.endsWith(')'); offset--) {
    if (line[offset] === ')') depth++;
    else if (line[offset] === '(' && --depth === 0) return line[offset - 1] === ' ' ? offset : line.length;
  }
  return line.length;
}

/** Parses a line of `--show-mmap-events`. */
export function parseMapping(line: string): Mapping | null {
  const match = MAPPING.exec(line);
  return match && { start: Number(match[1]), size: Number(match[2]), fileOffset: Number(match[3]), path: match[4] };
}
