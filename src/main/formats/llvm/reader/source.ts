import { InputError } from '../../../core/errors.ts';
import type { InputFile } from '../../format.ts';
import { toCanonicalSymbol } from '../ir/names.ts';
import { NEWLINE } from './characters.ts';
import { countNewlines, normalizeLineEndings } from './line-endings.ts';
import { scanModule, type Entity, type Scan, type Span } from './scanner.ts';

const TRUNCATED_HINT = 'The file may be truncated: regenerate or copy it again.';
const MULTIPLE_MODULES_HINT = 'If the file contains several modules or dumps, save each to a separate file.';
/** A function is parsed as a unit, and its CFG uses many times the memory of its text. */
const MAX_FUNCTION_BYTES = 128 << 20;
const MAX_FULL_CHECK_BYTES = 1 << 18;
const REFERENCE_OR_TEXT = /@(?:[-\w$.\\]+|"[^"]*")|[!#]\d+|"[^"]*"|;.*|\/\*[^]*?\*\//g;
const TYPE_REFERENCE_OR_TEXT =
  /(?:\(|\d x |= (?:alloca|load|getelementptr(?: inbounds| nuw| nusw)*) )(%(?:[-\w$.]+|"[^"]*"))|"[^"]*"|;.*/g;

/** Annotating and storing a module each open the same bytes. */
const scansByBytes = new WeakMap<Buffer, Scan>();

/** Maps each name in `text` that starts with one of `sigils` to the offset of its first reference. */
function findReferences(text: string, sigils: string): Map<string, number> {
  const references = new Map<string, number>();
  for (const { 0: token, index } of text.matchAll(REFERENCE_OR_TEXT)) {
    const name = sigils.includes(token[0]) && toCanonicalSymbol(token);
    if (name && !references.has(name)) references.set(name, index);
  }
  return references;
}

/** Returns the named types in `text`, with their offsets, at positions where a local name cannot occur. */
function findTypeReferences(text: string): [string, number][] {
  return Array.from(text.matchAll(TYPE_REFERENCE_OR_TEXT)).flatMap(({ 1: name, index }): [string, number][] =>
    name ? [[toCanonicalSymbol(name), index]] : [],
  );
}

/** Maps each global that `text` references to the offset of its first reference. */
export function findSymbolReferences(text: string): Map<string, number> {
  return findReferences(text, '@');
}

/** The bytes and entity index of an imported module, shared by all of its revisions. */
export class Source {
  readonly fileName: string;
  readonly bytes: Buffer;
  readonly scan: Scan;
  readonly entities = new Map<string, Entity>();
  /** The byte range of the module, excluding surrounding log text. */
  readonly span: Span;
  /** Set for a `fragment`, whose references need not be defined. */
  readonly isFragment: boolean;
  /** The first undefined reference of pasted or filtered IR, which must not be edited or written. */
  missingDefinition: { name: string; line: number } | null = null;
  /** The PGO hashes of names, cached here for all revisions. */
  readonly nameHashes = new Map<string, bigint>();
  readonly #firstLine: number;

  /** Throws `InputError` if `file` is truncated or contains several modules. */
  constructor(file: InputFile, warn?: (message: string) => void, fragment?: { firstLine: number }) {
    this.isFragment = fragment !== undefined;
    this.#firstLine = fragment?.firstLine ?? 1;
    this.fileName = file.name;
    this.bytes = normalizeLineEndings(file.bytes);
    this.scan = scansByBytes.get(this.bytes) ?? scanModule(this.bytes);
    scansByBytes.set(this.bytes, this.scan);
    this.span = this.#findSpan();
    this.#indexEntities();
    if (!fragment) this.#checkComplete();
    const skippedLineCount = this.scan.unrecognizedLines.length;
    if (skippedLineCount > 0)
      warn?.(`${file.name}: skipped ${skippedLineCount} line(s) of non-IR text around the module.`);
  }

  getText(start: number, end: number): string {
    return this.bytes.toString('latin1', start, end);
  }

  getLineNumber(offset: number): number {
    return this.#firstLine + countNewlines(this.bytes.subarray(0, offset));
  }

  /** Returns the offset of each occurrence of `needle` in the module before `end`. */
  findOccurrences(needle: string, end = this.span.end): number[] {
    const bytes = this.bytes.subarray(0, end);
    const offsets: number[] = [];
    for (
      let position = bytes.indexOf(needle, this.span.start);
      position >= 0;
      position = bytes.indexOf(needle, position + 1)
    )
      offsets.push(position);
    return offsets;
  }

  #fail(offset: number, cause: string, hint: string): never {
    throw new InputError({ file: this.fileName, line: this.getLineNumber(offset), cause, hint });
  }

  #formatExcerpt(start: number): string {
    const line = this.bytes.toString('utf8', start, start + 60).split('\n')[0];
    return JSON.stringify(line);
  }

  #findSpan(): Span {
    const { unrecognizedLines, extent, truncatedOffset } = this.scan;
    if (truncatedOffset >= 0)
      this.#fail(truncatedOffset, `${this.#formatExcerpt(truncatedOffset)} is incomplete`, TRUNCATED_HINT);
    const span = { start: 0, end: this.bytes.length };
    for (const { start, end } of unrecognizedLines) {
      if (start < extent.start) {
        span.start = end + 1;
      } else if (start < extent.end || extent.start < 0) {
        this.#fail(start, `${this.#formatExcerpt(start)} is not LLVM IR`, `Remove it. ${MULTIPLE_MODULES_HINT}`);
      } else if (end === this.bytes.length && isStartOfStatement(this.getText(start, end))) {
        this.#fail(start, `${this.#formatExcerpt(start)} is incomplete`, TRUNCATED_HINT);
      } else {
        span.end = Math.min(span.end, this.bytes.lastIndexOf(NEWLINE, start) + 1);
      }
    }
    if (span.end < extent.end)
      this.#fail(extent.end, `${this.#formatExcerpt(extent.end)} is not LLVM IR`, 'Remove it.');
    return span;
  }

  #indexEntities(): void {
    for (const entity of this.scan.entities) {
      const mayRepeat = entity.key === '' || entity.kind === 'metadata' || entity.kind === 'attributes';
      const isRepeated = !mayRepeat && this.entities.has(entity.key);
      if (isRepeated && !entity.key.startsWith('target ')) {
        this.#fail(entity.start, `${entity.key} is defined twice`, MULTIPLE_MODULES_HINT);
      }
      if (entity.kind === 'define' && entity.end - entity.start > MAX_FUNCTION_BYTES) {
        this.#fail(entity.start, `${entity.key} is larger than the limit of 128 MiB`, 'Split the function.');
      }
      this.entities.set(entity.key, entity);
    }
    const { duplicateNodeOffset } = this.scan;
    if (duplicateNodeOffset >= 0)
      this.#fail(duplicateNodeOffset, 'this metadata node is defined twice', MULTIPLE_MODULES_HINT);
  }

  /** Detects truncation between entities by its undefined references: LLVM prints definitions after their uses. */
  #checkComplete(): void {
    const { entities, nodeStarts, nodeEnds, isLlvmOutput } = this.scan;
    // Fast path: LLVM numbers nodes consecutively, so a file that never references the next number is complete.
    const isDense = isLlvmOutput && nodeStarts.length > 0 && nodeStarts.findIndex((start) => start === undefined) < 0;
    if (isDense && this.bytes.length > MAX_FULL_CHECK_BYTES && !this.bytes.includes(`!${nodeStarts.length}`)) return;

    // LLVM accepts undefined attribute groups, but its printer always defines them.
    const shouldCheckGroups = isLlvmOutput && nodeStarts.length === 0;
    const hasHeader = this.entities.has('source_filename') || this.entities.has('target triple');
    const hasDeclarations = entities.some(({ kind }) => kind === 'declare');
    const shouldCheckSymbols = nodeStarts.length === 0 || (isLlvmOutput && !hasDeclarations);
    const isMissing = (name: string): boolean => {
      if (name[0] === '!') return nodeStarts[Number(name.slice(1))] === undefined;
      if (name[0] === '%') return !this.entities.has(name);
      const isChecked = name[0] === '#' ? shouldCheckGroups : shouldCheckSymbols && !/^@(llvm\.|""$)/.test(name);
      return isChecked && !this.entities.has(name);
    };
    const checkReferences = (start: number, end: number): void => {
      if (this.missingDefinition) return;
      const text = this.getText(start, end);
      for (const [name, offset] of [...findReferences(text, '!#@'), ...(hasHeader ? [] : findTypeReferences(text))]) {
        if (!isMissing(name)) continue;
        // Truncation retains the header and removes the metadata, which LLVM prints last.
        if (!hasHeader || (name[0] === '@' && nodeStarts.length > 0)) {
          this.missingDefinition = { name, line: this.getLineNumber(start + offset) };
          return;
        }
        this.#fail(
          start + offset,
          `${name} is used here but never defined`,
          `${TRUNCATED_HINT} It must contain a complete module.`,
        );
      }
    };
    for (const { start, end } of entities) checkReferences(start, end);
    for (const [node, start] of Object.entries(nodeStarts)) checkReferences(start, nodeEnds[Number(node)]);
  }
}

function isStartOfStatement(text: string): boolean {
  return /^[@%!]\S*\s*$/.test(text) || ['define', 'declare', 'attributes #'].some((word) => word.startsWith(text));
}
