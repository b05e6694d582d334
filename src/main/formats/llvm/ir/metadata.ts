import { decodeString } from './names.ts';
import type { Overlay } from './overlay.ts';
import * as C from '../reader/characters.ts';
import { Cursor } from '../reader/cursor.ts';

/** A node whose operands are source text: `!12`, `i32 7`, `!"text"`, `null`, or an inline node. */
export interface MetadataNode {
  readonly distinct: boolean;
  /** The specialized node kind, such as `DILocation`; empty for a tuple. */
  readonly kind: string;
  readonly operands: readonly string[];
  /** One per operand; empty for positional operands, as in tuples and expressions. */
  readonly fieldNames: readonly string[];
}

export function makeTuple(operands: readonly string[], distinct = false): MetadataNode {
  return { distinct, kind: '', operands, fieldNames: operands.map(() => '') };
}

export function getField(node: MetadataNode | null, name: string): string | null {
  const value = node?.operands[node.fieldNames.indexOf(name)];
  return value === undefined || value === 'null' ? null : value;
}

/** Returns a copy of `node` with `fields` set. A null value removes the field. */
export function withFields(node: MetadataNode, fields: Record<string, string | null>): MetadataNode {
  const mergedFields = { ...Object.fromEntries(node.fieldNames.map((name, i) => [name, node.operands[i]])), ...fields };
  const fieldNames = Object.keys(mergedFields).filter((name) => mergedFields[name] !== null);
  return { ...node, fieldNames, operands: fieldNames.map((name) => mergedFields[name] as string) };
}

/** Decodes `!"text"` or `"text"`. */
export function parseStringOperand(operand: string): string {
  return decodeString(operand.slice(operand.indexOf('"') + 1, -1));
}

/** Returns 7 for `i32 7`. */
export function parseNumberOperand(operand: string): number {
  return Number(operand.slice(operand.lastIndexOf(' ') + 1));
}

export function printMetadataNode({ distinct, kind, operands, fieldNames }: MetadataNode): string {
  const list = operands.map((operand, i) => (fieldNames[i] ? `${fieldNames[i]}: ${operand}` : operand)).join(', ');
  return `${distinct ? 'distinct ' : ''}${kind ? `!${kind}(${list})` : `!{${list}}`}`;
}

/** Fast path for the most frequently read nodes: branch weights, TBAA tags and scope lists. */
const SIMPLE_TUPLE = /^!\d+ = !\{((?:(?:i\d+ -?\d+|!\d+|!"[\w ]*")(?:, (?!\})|(?=\})))+)\}$/;

/** The parsed numbered nodes of each source, which all of its revisions share. */
const importedNodesBySource = new WeakMap<object, Map<string, MetadataNode>>();

/** Parses nodes lazily. Existing nodes are shared, so add a modified copy instead of redefining one. */
export class MetadataTable {
  readonly #overlay: Overlay;
  readonly #parsedNodes = new Map<string, MetadataNode | null>();
  readonly #importedNodes: Map<string, MetadataNode>;
  /** Nodes added in this step, by text. Reusing an earlier step's nodes would differ from optimizing its export. */
  readonly #addedNodes = new Map<string, string>();
  #nextNumber: number;

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
    this.#importedNodes = importedNodesBySource.get(overlay.source) ?? new Map();
    importedNodesBySource.set(overlay.source, this.#importedNodes);
    this.#nextNumber = overlay.source.scan.nodeStarts.length;
    for (const [key, text] of overlay.edits) {
      if (!/^!\d/.test(key) || text === null) continue;
      this.#nextNumber = Math.max(this.#nextNumber, Number(key.slice(1)) + 1);
    }
  }

  /** `reference` is `!12`, `!llvm.module.flags` or an inline node. Returns null if it does not denote a node. */
  get(reference: string | null | undefined): MetadataNode | null {
    if (!reference) return null;
    let node = this.#parsedNodes.get(reference);
    if (node !== undefined) return node;
    const isImported = C.isDigit(reference.charCodeAt(1)) && !this.#overlay.edits.has(reference);
    node = (isImported && this.#importedNodes.get(reference)) || this.#readNode(reference);
    if (isImported && node) this.#importedNodes.set(reference, node);
    this.#parsedNodes.set(reference, node);
    return node;
  }

  /** Returns the new node's reference. */
  add(node: MetadataNode): string {
    const existingReference = node.distinct ? undefined : this.#addedNodes.get(printMetadataNode(node));
    return existingReference ?? this.defineNode(this.reserveReference(), node);
  }

  /** Reserves a reference for a node that is part of a cycle. The caller must then call `defineNode`. */
  reserveReference(): string {
    return `!${this.#nextNumber++}`;
  }

  defineNode(reference: string, node: MetadataNode): string {
    const text = printMetadataNode(node);
    this.#overlay.set(reference, `${reference} = ${text}`);
    this.#parsedNodes.set(reference, node);
    this.#addedNodes.set(text, reference);
    return reference;
  }

  #readNode(reference: string): MetadataNode | null {
    if (/^(distinct )?!(\w+\(|\{)/.test(reference)) return parseNode(new Cursor(reference));
    const cursor = reference[0] === '!' ? this.#overlay.openCursor(reference) : null;
    if (!cursor) return null;
    const simpleTupleMatch = SIMPLE_TUPLE.exec(cursor.text);
    if (simpleTupleMatch) return makeTuple(simpleTupleMatch[1].split(', '));
    cursor.skipItem();
    cursor.expect(C.EQUALS);
    return parseNode(cursor);
  }
}

/** Adds nodes inline, as in `!prof !{...}`, so that they use no numbers and the overlay is not modified. */
export class InlineMetadataTable extends MetadataTable {
  override add(node: MetadataNode): string {
    return printMetadataNode(node);
  }
}

function parseNode(cursor: Cursor): MetadataNode {
  const distinct = cursor.consumeWord('distinct');
  cursor.expect(C.BANG);
  const kind = cursor.readWord();
  const close = kind ? C.CLOSE_PAREN : C.CLOSE_BRACE;
  cursor.expect(kind ? C.OPEN_PAREN : C.OPEN_BRACE);
  const operands: string[] = [];
  const fieldNames: string[] = [];
  while (!cursor.consume(close)) {
    const wordEnd = cursor.findWordEnd(cursor.offset);
    const isNamed = cursor.text.charCodeAt(wordEnd) === C.COLON;
    fieldNames.push(isNamed ? cursor.text.slice(cursor.offset, wordEnd) : '');
    if (isNamed) cursor.offset = wordEnd + 1;
    operands.push(parseOperand(cursor, close));
    cursor.consume(C.COMMA);
  }
  return { distinct, kind, operands, fieldNames };
}

function parseOperand(cursor: Cursor, close: number): string {
  let next = cursor.peek();
  const start = cursor.offset;
  let end = start;
  for (; next !== C.COMMA && next !== close; next = cursor.peek()) {
    if (next === C.PLUS || next === C.STAR || next === 0x7c) cursor.offset++;
    else cursor.skipItem();
    end = cursor.offset;
  }
  return cursor.text.slice(start, end);
}
