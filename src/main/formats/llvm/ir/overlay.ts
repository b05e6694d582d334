import type { Change } from '../../../core/ir/module.ts';
import { Cursor } from '../reader/cursor.ts';
import { scanModule, type Span } from '../reader/scanner.ts';
import type { Source } from '../reader/source.ts';

/** A header on one line with no other brace and no comment, as the writer prints nearly all. */
const PRINTED_HEADER = /^[^\n{;]*(?=\{\n)/;

/**
 * The top-level entities of one revision, as text: those of `source`, overridden by `edits`. The key of an entity is
 * its IR name: `@f`, `!12`, `#3`, `%T`, `$comdat`, `!llvm.module.flags`.
 */
export class Overlay {
  readonly source: Source;
  /** In insertion order. A null value removes the entity. */
  readonly edits: Map<string, string | null>;
  readonly #changedKeys = new Set<string>();

  constructor(source: Source, edits = new Map<string, string | null>()) {
    this.source = source;
    this.edits = edits;
  }

  fork(changes: readonly Change[]): Overlay {
    const edits = new Map(this.edits);
    for (const { key, text } of changes) edits.set(key, text);
    return new Overlay(this.source, edits);
  }

  getChanges(): Change[] {
    return Array.from(this.#changedKeys, (key) => ({ key, text: this.edits.get(key) ?? null }));
  }

  set(key: string, text: string | null): void {
    this.edits.set(key, text);
    this.#changedKeys.add(key);
  }

  /** Whether `key` was set since this overlay was forked. */
  isChanged(key: string): boolean {
    return this.#changedKeys.has(key);
  }

  has(key: string): boolean {
    const edit = this.edits.get(key);
    return edit === undefined ? this.getSpan(key) !== undefined : edit !== null;
  }

  get(key: string): string | null {
    const edit = this.edits.get(key);
    if (edit !== undefined) return edit;
    const span = this.getSpan(key);
    return span ? this.source.getText(span.start, span.end) : null;
  }

  /** Returns a cursor over the entity `key` that reports source lines. `part: 'header'` excludes a function's body. */
  openCursor(key: string, part: 'whole' | 'header' = 'whole'): Cursor | null {
    const { source } = this;
    const edit = this.edits.get(key);
    if (edit !== undefined) return edit === null ? null : new Cursor(edit, () => ({ file: source.fileName }));
    const span = this.getSpan(key);
    if (!span) return null;
    const entity = part === 'header' ? source.entities.get(key) : undefined;
    const text = source.getText(span.start, entity?.kind === 'define' ? entity.bodyStart : span.end);
    return new Cursor(text, (offset) => ({ file: source.fileName, line: source.getLineNumber(span.start + offset) }));
  }

  /** Splits the function `key` at the opening brace of its body. Returns null unless it is a definition. */
  splitDefinition(key: string): { header: string; readBody(): string } | null {
    const { source } = this;
    const edit = this.edits.get(key);
    if (edit === undefined) {
      const entity = source.entities.get(key);
      if (entity?.kind !== 'define') return null;
      const readBody = (): string => source.getText(entity.bodyStart + 1, entity.end);
      return { header: source.getText(entity.start, entity.bodyStart), readBody };
    }
    if (!edit?.startsWith('define')) return null;
    const printedHeader = PRINTED_HEADER.exec(edit)?.[0];
    const bodyStart = printedHeader?.length ?? scanModule(Buffer.from(edit, 'latin1')).entities[0].bodyStart;
    return { header: edit.slice(0, bodyStart), readBody: () => edit.slice(bodyStart + 1) };
  }

  /** Returns the byte range of the entity `key` in `source`, ignoring edits. */
  getSpan(key: string): Span | undefined {
    if (!/^!\d/.test(key)) return this.source.entities.get(key);
    const node = Number(key.slice(1));
    const start = this.source.scan.nodeStarts[node];
    return start === undefined ? undefined : { start, end: this.source.scan.nodeEnds[node] };
  }

  /** Returns the keys with `sigil` in source order, then the added ones. Excludes the source's numbered metadata. */
  listKeys(sigil: string): string[] {
    const keys = new Set([...this.source.entities.keys(), ...this.edits.keys()]);
    return [...keys].filter((key) => key[0] === sigil && this.edits.get(key) !== null);
  }
}
