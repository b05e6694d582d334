import { toCanonicalSymbol } from '../ir/names.ts';
import * as C from './characters.ts';

export interface Span {
  start: number;
  end: number;
}

export type EntityKind = 'define' | 'declare' | 'global' | 'type' | 'comdat' | 'attributes' | 'metadata' | 'setting';

/** A top-level entity other than a numbered metadata node. */
export interface Entity extends Span {
  kind: EntityKind;
  /** `@f`, `%T`, `$c`, `#0`, `!llvm.ident`, `target triple`. Empty for repeatable entities such as `module asm`. */
  key: string;
  /** For a function definition, the offset of the body's opening brace. */
  bodyStart: number;
}

export interface Scan {
  entities: Entity[];
  /** Indexed by node number. Stored as flat arrays because nodes often outnumber entities 100 to 1. */
  nodeStarts: number[];
  nodeEnds: number[];
  /** Top-level `uselistorder` directives and summary entries. */
  invalidatedOnEdit: Span[];
  /** Top-level lines that are not IR. */
  unrecognizedLines: Span[];
  /** From the start of the first entity to the end of the last. */
  extent: Span;
  /** True if the text starts with the `; ModuleID` comment that LLVM prints. */
  isLlvmOutput: boolean;
  /** The start offsets of the first truncated entity and of the first redefined node; -1 if there is none. */
  truncatedOffset: number;
  duplicateNodeOffset: number;
}

const NAME = String.raw`(?:[-\w$.\\]+|"[^"]*")`;
const ENTITY_START = new RegExp(
  String.raw`^(?:(define|declare)(?=\s)(?![^@]*$(?<=\n))|([@%$!^]${NAME})\s*=|attributes\s+(#\d+)|` +
    String.raw`(source_filename|target\s+(?:triple|datalayout))\s*=|module\s+asm|deplibs\s*=|uselistorder(?:_bb)?\s)`,
);
const KIND_BY_SIGIL: Record<string, EntityKind> = { '@': 'global', '%': 'type', $: 'comdat', '!': 'metadata' };
/** These entities end at their closing bracket, so a following indented line is log text. */
const BRACKET_TERMINATED_KINDS = new Set<EntityKind>(['define', 'attributes', 'metadata']);
const SYMBOL = new RegExp(`@${NAME}`);

const NEXT_DEFINITION = Buffer.from('\ndefine ');
const HEADER_BYTES = 4096;

const IS_DELIMITER = new Uint8Array(256);
for (const character of '\n";/()[]{}') IS_DELIMITER[character.charCodeAt(0)] = 1;

/** Indexes the top-level entities of a module in one pass over `bytes`, without parsing them. */
export function scanModule(bytes: Buffer): Scan {
  return new Scanner(bytes).run();
}

class Scanner {
  readonly #bytes: Buffer;
  readonly #scan: Scan = {
    entities: [],
    nodeStarts: [],
    nodeEnds: [],
    invalidatedOnEdit: [],
    unrecognizedLines: [],
    extent: { start: -1, end: -1 },
    isLlvmOutput: false,
    truncatedOffset: -1,
    duplicateNodeOffset: -1,
  };
  /** The offset of the last depth-0 opening brace in the current entity. */
  #lastBraceOffset = -1;
  #isBalanced = true;
  #lastGlobalNumber = -1;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  run(): Scan {
    const scan = this.#scan;
    scan.isLlvmOutput = this.#bytes.subarray(0, HEADER_BYTES).includes('; ModuleID = ');
    for (let offset = this.#skipTrivia(0); offset < this.#bytes.length; offset = this.#skipTrivia(offset)) {
      const end = this.#scanNode(offset) || this.#scanEntity(offset);
      if (end > 0) {
        if (scan.extent.start < 0) scan.extent.start = offset;
        offset = scan.extent.end = end;
      } else {
        scan.unrecognizedLines.push({ start: offset, end: (offset = this.#findOrEnd('\n', offset)) });
      }
    }
    return scan;
  }

  /** Returns the end offset of the metadata node at `start`, or 0 if there is none. */
  #scanNode(start: number): number {
    const bytes = this.#bytes;
    if (bytes[start] !== C.BANG || !C.isDigit(bytes[start + 1])) return 0;
    let offset = start + 1;
    let node = 0;
    while (C.isDigit(bytes[offset])) node = node * 10 + bytes[offset++] - C.ZERO;
    offset = this.#skipTrivia(offset);
    const end = this.#findPrintedNodeEnd(offset) || this.#scanStatement(offset, 'metadata');
    const isClosed = bytes[end - 1] === C.CLOSE_BRACE || bytes[end - 1] === C.CLOSE_PAREN;
    if (bytes[offset] !== C.EQUALS || !isClosed || !this.#isBalanced) this.#recordTruncation(start);
    if (this.#scan.nodeStarts[node] !== undefined && this.#scan.duplicateNodeOffset < 0)
      this.#scan.duplicateNodeOffset = start;
    this.#scan.nodeStarts[node] = start;
    this.#scan.nodeEnds[node] = end;
    return end;
  }

  /** Returns the end offset of the entity at `start`, or 0 if there is none. */
  #scanEntity(start: number): number {
    const line = this.#bytes.toString('latin1', start, this.#findOrEnd('\n', start) + 1);
    const match = ENTITY_START.exec(line);
    if (!match) return 0;
    const [opening, keyword, name, group, setting] = match as (string | undefined)[];
    const kind = (keyword as EntityKind) ?? (name ? KIND_BY_SIGIL[name[0]] : group ? 'attributes' : 'setting');
    const end = (kind === 'define' && this.#findPrintedBodyEnd(start, line)) || this.#scanStatement(start, kind);
    const last = this.#bytes[end - 1];
    const isClosed = keyword === 'define' || group ? last === C.CLOSE_BRACE : last !== C.EQUALS && last !== C.COMMA;
    if (!isClosed || !this.#isBalanced || (keyword && !line.includes('('))) this.#recordTruncation(start);

    if (name?.[0] === '^' || opening?.startsWith('uselistorder')) {
      this.#scan.invalidatedOnEdit.push({ start, end });
      return end;
    }
    const key = (keyword ? SYMBOL.exec(line)?.[0] : (name ?? group ?? setting?.replace(/\s+/, ' '))) ?? '';
    this.#scan.entities.push({
      kind,
      key: this.#numberUnnamedGlobal(toCanonicalSymbol(key)),
      start,
      end,
      bodyStart: this.#lastBraceOffset,
    });
    return end;
  }

  /** Fast path: in LLVM's output, a body ends at the first `}` in column 0. Returns 0 for other formatting. */
  #findPrintedBodyEnd(start: number, header: string): number {
    if (!this.#scan.isLlvmOutput || !header.endsWith(' {\n')) return 0;
    let close = start + header.length - 1;
    do close = this.#bytes.indexOf(C.CLOSE_BRACE, close + 1);
    while (close > 0 && this.#bytes[close - 1] !== C.NEWLINE);
    if (close < 0 || this.#bytes.subarray(start, close).includes(NEXT_DEFINITION)) return 0;
    this.#lastBraceOffset = start + header.length - 2;
    this.#isBalanced = true;
    return close + 1;
  }

  /** Fast path: in LLVM's output, a node ends with its line if the next line starts a node. Returns 0 otherwise. */
  #findPrintedNodeEnd(from: number): number {
    const end = this.#scan.isLlvmOutput ? this.#bytes.indexOf(C.NEWLINE, from) : -1;
    const last = this.#bytes[end - 1];
    this.#isBalanced = true;
    return end > 0 && this.#bytes[end + 1] === C.BANG && (last === C.CLOSE_BRACE || last === C.CLOSE_PAREN) ? end : 0;
  }

  #numberUnnamedGlobal(key: string): string {
    if (key === '@""') return `@${++this.#lastGlobalNumber}`;
    if (/^@\d/.test(key)) this.#lastGlobalNumber = Number(key.slice(1));
    return key;
  }

  /** Returns the end offset of the statement's last token. */
  #scanStatement(start: number, kind: EntityKind): number {
    let end = this.#scanLine(start);
    for (;;) {
      const last = this.#bytes[end - 1];
      const next = this.#skipTrivia(end);
      const isOpen = kind === 'define' ? last !== C.CLOSE_BRACE : last === C.COMMA || last === C.EQUALS;
      const isClosed = BRACKET_TERMINATED_KINDS.has(kind) && (last === C.CLOSE_BRACE || last === C.CLOSE_PAREN);
      if (next === this.#bytes.length || !(isOpen || (!isClosed && this.#isContinuationLine(end, next)))) return end;
      if (this.#isEntityStart(next)) return end;
      end = this.#scanLine(next);
    }
  }

  #isContinuationLine(end: number, next: number): boolean {
    if (this.#bytes[next - 1] === C.NEWLINE) return false;
    return this.#bytes.subarray(end, next).filter((byte) => byte === C.NEWLINE).length <= 1;
  }

  #isEntityStart(offset: number): boolean {
    return ENTITY_START.test(this.#bytes.toString('latin1', offset, this.#findOrEnd('\n', offset) + 1));
  }

  /** Scans to the first newline outside brackets, and returns the end offset of the last token. */
  #scanLine(start: number): number {
    const bytes = this.#bytes;
    const { length } = bytes;
    let depth = 0;
    let offset = start;
    scan: for (; offset < length; offset++) {
      if (IS_DELIMITER[bytes[offset]] === 0) continue;
      switch (bytes[offset]) {
        case C.NEWLINE:
          if (depth <= 0) break scan;
          break;
        case C.OPEN_BRACE:
          if (depth++ === 0) this.#lastBraceOffset = offset;
          break;
        case C.OPEN_PAREN:
        case C.OPEN_BRACKET:
          depth++;
          break;
        case C.CLOSE_BRACE:
          if (--depth > 0 || bytes[offset + 1] === C.NEWLINE || !this.#isFunctionStartOnLine(offset + 1)) break;
          offset++;
          break scan;
        case C.CLOSE_PAREN:
        case C.CLOSE_BRACKET:
          depth--;
          break;
        case C.QUOTE:
          do offset++;
          while (offset < length && bytes[offset] !== C.QUOTE);
          if (offset === length) depth++;
          break;
        case C.SLASH:
          if (bytes[offset + 1] !== C.STAR) break;
          if (depth <= 0) break scan;
          offset = this.#findOrEnd('*/', offset + 2) + 1;
          break;
        case C.SEMICOLON:
          if (depth <= 0) break scan;
          while (offset + 1 < length && bytes[offset + 1] !== C.NEWLINE) offset++;
      }
    }
    this.#isBalanced = depth === 0;
    offset = Math.min(offset, length);
    while (offset > start && bytes[offset - 1] <= C.SPACE) offset--;
    return offset;
  }

  #isFunctionStartOnLine(offset: number): boolean {
    return /^\s+de(fine|clare)\s/.test(this.#bytes.toString('latin1', offset, offset + 16));
  }

  #recordTruncation(start: number): void {
    if (this.#scan.truncatedOffset < 0) this.#scan.truncatedOffset = start;
  }

  #skipTrivia(from: number): number {
    const bytes = this.#bytes;
    let offset = from;
    for (; offset < bytes.length; offset++) {
      if (bytes[offset] === C.SEMICOLON) offset = this.#findOrEnd('\n', offset);
      else if (bytes[offset] === C.SLASH && bytes[offset + 1] === C.STAR)
        offset = this.#findOrEnd('*/', offset + 2) + 1;
      else if (bytes[offset] > C.SPACE || bytes[offset] === C.ESCAPE) return offset;
    }
    return bytes.length;
  }

  #findOrEnd(needle: string, from: number): number {
    const index = this.#bytes.indexOf(needle === '\n' ? C.NEWLINE : needle, from);
    return index < 0 ? this.#bytes.length : index;
  }
}
