import type { Overlay } from '../ir/overlay.ts';
import type { EntityKind, Span } from '../reader/scanner.ts';
import type { Source } from '../reader/source.ts';

interface Splice extends Span {
  text: string;
}

/** Yields the source bytes with the edits spliced in. `reprinted` maps unedited functions to their reprinted text. */
export function* writeModule(overlay: Overlay, reprinted: ReadonlyMap<string, string>): Generator<Uint8Array> {
  const { source } = overlay;
  if (overlay.edits.size + reprinted.size === 0 && source.span.end - source.span.start === source.bytes.length)
    return yield source.bytes;
  const splices = overlay.edits.size > 0 ? findStaleDirectives(source) : [];
  const insertionOffsets = findInsertionOffsets(source);
  for (const [key, text] of new Map([...overlay.edits, ...reprinted])) {
    const span = overlay.getSpan(key);
    const insertionOffset = insertionOffsets[key[0]] ?? insertionOffsets['@'];
    if (span) splices.push({ start: span.start, end: span.end, text: text ?? '' });
    // LLVM accepts `source_filename` only before the first global.
    else if (key === 'source_filename' && text !== null)
      splices.push({ start: source.span.start, end: source.span.start, text: `${text}\n` });
    else if (text !== null)
      splices.push({ start: insertionOffset, end: insertionOffset, text: (key[0] === '@' ? '\n\n' : '\n') + text });
  }
  let copiedOffset = source.span.start;
  for (const { start, end, text } of splices.sort((a, b) => a.start - b.start)) {
    // Skip a directive inside a function that was already replaced.
    if (start < copiedOffset) continue;
    if (start > copiedOffset) yield source.bytes.subarray(copiedOffset, start);
    yield Buffer.from(text, 'latin1');
    copiedOffset = end;
  }
  yield source.bytes.subarray(copiedOffset, source.span.end);
}

/** Returns, by sigil, the offset at which to insert new entities: after the last entity of the same kind. */
function findInsertionOffsets({ scan }: Source): Record<string, number> {
  const findEndOfLast = (...kinds: EntityKind[]): number =>
    scan.entities.findLast((entity) => kinds.includes(entity.kind))?.end ?? scan.extent.end;
  return { '@': findEndOfLast('define', 'declare'), '#': findEndOfLast('attributes'), '!': scan.extent.end };
}

/** Returns splices that delete all `uselistorder` directives and summary entries, which any edit may invalidate. */
function findStaleDirectives(source: Source): Splice[] {
  const inFunctions = source.findOccurrences('uselistorder ', findInsertionOffsets(source)['@']).flatMap((start) => {
    const lineStart = source.bytes.lastIndexOf('\n', start) + 1;
    const isDirective = /^[ \t]+$/.test(source.getText(lineStart, start));
    return isDirective ? [{ start, end: source.bytes.indexOf('\n', start) }] : [];
  });
  return [...source.scan.invalidatedOnEdit, ...inFunctions].map(({ start, end }) => ({ start, end, text: '' }));
}
