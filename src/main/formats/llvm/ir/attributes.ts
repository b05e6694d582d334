import type { Overlay } from './overlay.ts';
import { END } from '../reader/characters.ts';
import { Cursor } from '../reader/cursor.ts';
import { isAtTypeStart } from './types.ts';

const KEYWORDS_WITH_ARGUMENT = new Set(['align', 'section', 'partition', 'gc', 'cc']);
const KEYWORDS_WITH_CONSTANT = new Set(['personality', 'prefix', 'prologue']);

/** Splits `text` into attributes: `nounwind`, `align 8`, `memory(read)`, `"key"="value"`, `personality ptr @p`. */
function splitAttributes(text: string): string[] {
  const attributes: string[] = [];
  const cursor = new Cursor(text.replace(/\b(align|alignstack)=(\d+)/g, (_, key, n) => printAlignment(key, n)));
  while (cursor.peek() !== END) {
    const start = cursor.offset;
    const item = cursor.readItem();
    if (KEYWORDS_WITH_ARGUMENT.has(item)) cursor.skipItem();
    // The constant extends to the next keyword in `KEYWORDS_WITH_CONSTANT`, or to the end of the text.
    if (KEYWORDS_WITH_CONSTANT.has(item) && isAtTypeStart(cursor)) {
      while (cursor.peek() !== END && !KEYWORDS_WITH_CONSTANT.has(cursor.peekWord())) cursor.skipItem();
    }
    attributes.push(cursor.text.slice(start, cursor.offset).trimEnd());
  }
  return attributes;
}

function printAlignment(key: string, bytes: string): string {
  return key === 'align' ? `align ${bytes}` : `alignstack(${bytes})`;
}

/** Returns `memory` for `memory(read)`. The name of a string attribute includes its quotes. */
function getAttributeName(attribute: string): string {
  return /^"[^"]*"|^[^\s(]*/.exec(attribute)?.[0] ?? attribute;
}

/** Maps an attribute name to the attribute's full text. */
export type AttributeSet = ReadonlyMap<string, string>;

/** Returns `read` for `memory(read)`, `8` for `align 8` and `v` for `"k"="v"`. Null if `name` is absent. */
export function getAttributeArgument(attributes: AttributeSet, name: string): string | null {
  const rest = attributes.get(name)?.slice(name.length);
  return rest === undefined ? null : rest.replace(/^\s*(?:=\s*"|\()(.*)[")]$/s, '$1').trim();
}

export class AttributeTable {
  readonly #overlay: Overlay;
  readonly #expanded = new Map<string, AttributeSet>();
  readonly #groups = new Map<string, string>();

  constructor(overlay: Overlay) {
    this.#overlay = overlay;
  }

  /** Parses `text`, replacing each group reference `#N` with the group's attributes. */
  expandGroups(text: string): AttributeSet {
    let set = this.#expanded.get(text);
    if (!set) {
      const attributes = splitAttributes(text).flatMap((item) =>
        item[0] === '#' ? this.#getGroupMembers(item) : [item],
      );
      this.#expanded.set(
        text,
        (set = new Map(attributes.map((attribute) => [getAttributeName(attribute), attribute]))),
      );
    }
    return set;
  }

  /** Returns the reference `#N` of a new or existing group with exactly `attributes`; '' if there are none. */
  internGroup(attributes: readonly string[]): string {
    if (attributes.length === 0) return '';
    const body = `{ ${attributes.join(' ').replace(/\balignstack\((\d+)\)/, 'alignstack=$1')} }`;
    let key = this.#groups.get(body);
    if (!key) this.#groups.set(body, (key = this.#findOrAddGroup(body)));
    return key;
  }

  #findOrAddGroup(body: string): string {
    const keys = this.#overlay.listKeys('#');
    const existingKey = keys.find((key) => this.#overlay.get(key)?.endsWith(`= ${body}`));
    if (existingKey) return existingKey;
    let number = keys.reduce((maxNumber, key) => Math.max(maxNumber, Number(key.slice(1))), -1) + 1;
    // LLVM accepts references to undefined groups. Skip those numbers: defining one would change its users.
    const { source } = this.#overlay;
    while (!source.scan.isLlvmOutput && source.bytes.includes(`#${number}`)) number++;
    const key = `#${number}`;
    this.#overlay.set(key, `attributes ${key} = ${body}`);
    return key;
  }

  #getGroupMembers(key: string): string[] {
    const text = this.#overlay.get(key) ?? '{}';
    return splitAttributes(text.slice(text.indexOf('{') + 1, -1));
  }
}
