import { BANG, COMMA } from '../reader/characters.ts';
import { Cursor } from '../reader/cursor.ts';

/* Attachments are stored unparsed, as in `, !dbg !12, !tbaa !3`, because most are never queried. */

const PRINTED_NODE = / !\d+/y;

/** Returns the reference of the node attached under `kind`, such as `!12`. */
export function getAttachment(attachments: string, kind: string): string | null {
  const offset = attachments.indexOf(kind);
  if (offset < 0) return null;
  PRINTED_NODE.lastIndex = offset + kind.length;
  if (attachments.charCodeAt(offset - 1) === BANG && PRINTED_NODE.test(attachments)) {
    return attachments.slice(offset + kind.length + 1, PRINTED_NODE.lastIndex);
  }
  return listAttachments(attachments).find((entry) => entry.kind === kind)?.node ?? null;
}

/** Returns `attachments` with `kind` set to `node`, or removed if `node` is null. */
export function withAttachment(attachments: string, kind: string, node: string | null): string {
  const entries = listAttachments(attachments);
  const index = entries.findIndex((entry) => entry.kind === kind);
  if (node === null) return index < 0 ? attachments : printAttachments(entries.toSpliced(index, 1));
  return printAttachments(index < 0 ? [...entries, { kind, node }] : entries.with(index, { kind, node }));
}

export function filterAttachments(attachments: string, shouldKeep: (kind: string) => boolean): string {
  return printAttachments(listAttachments(attachments).filter((entry) => shouldKeep(entry.kind)));
}

export interface Attachment {
  kind: string;
  node: string;
}

export function listAttachments(attachments: string): Attachment[] {
  const entries: Attachment[] = [];
  const cursor = new Cursor(attachments);
  while (cursor.consume(COMMA)) entries.push({ kind: cursor.readItem().slice(1), node: cursor.readItem() });
  return entries;
}

function printAttachments(entries: readonly Attachment[]): string {
  return entries.map(({ kind, node }) => `, !${kind} ${node}`).join('');
}
