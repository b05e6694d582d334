import { InputError } from '../../../core/errors.ts';
import type { Type } from '../../../core/ir/type.ts';
import type { Overlay } from './overlay.ts';
import * as C from '../reader/characters.ts';
import { readReturnAttributes, readSignature, type Signature } from '../reader/header.ts';
import { OperandReader } from '../reader/operands.ts';
import { findSymbolReferences } from '../reader/source.ts';
import type { TypeTable } from './types.ts';

export interface GlobalVariable {
  /** The keywords before the type: `internal unnamed_addr constant`. */
  qualifiers: string[];
  type: Type;
  /** Null for a declaration. */
  initializer: string | null;
  /** In bytes; 0 if unspecified. */
  alignment: number;
}

const INTERPOSABLE_LINKAGE = /\b(weak|linkonce|extern_weak|common)\b/;

/** The globals of a revision, keyed by symbol, such as `@f`. */
export class SymbolTable {
  readonly #overlay: Overlay;
  readonly #types: TypeTable;
  readonly #signatures = new Map<string, Signature | null>();
  readonly #variables = new Map<string, GlobalVariable | null>();

  readonly #annotateSignature: (signature: Signature) => Signature;

  /** `annotateSignature` applies the active profile to a parsed signature. */
  constructor(overlay: Overlay, types: TypeTable, annotateSignature: (signature: Signature) => Signature) {
    this.#annotateSignature = annotateSignature;
    this.#overlay = overlay;
    this.#types = types;
  }

  /** Returns the symbols in file order. */
  listSymbols(): string[] {
    return this.#overlay.listKeys('@');
  }

  /** Returns null unless `symbol` is a function with a valid header. */
  getSignature(symbol: string): Signature | null {
    return this.#readCached(this.#signatures, symbol, (reader) =>
      reader.cursor.peek() === C.AT ? null : this.#annotateSignature(readSignature(reader)),
    );
  }

  /** Whether `symbol` is an external function declaration, as opposed to a definition, alias or ifunc. */
  isDeclaredFunction(symbol: string): boolean {
    return this.getSignature(symbol) !== null && /^\s*declare\b/.test(this.#overlay.get(symbol) ?? '');
  }

  /** Returns null unless `symbol` is a valid global variable. */
  getVariable(symbol: string): GlobalVariable | null {
    return this.#readCached(this.#variables, symbol, (reader) =>
      reader.cursor.peek() === C.AT ? readVariable(reader) : null,
    );
  }

  /** Whether the linker or loader may replace the definition of `symbol` with one that behaves differently. */
  isInterposable(symbol: string): boolean {
    const linkage = this.getSignature(symbol)?.header.linkage ?? this.getVariable(symbol)?.qualifiers.join(' ');
    if (linkage === undefined || INTERPOSABLE_LINKAGE.test(linkage)) return true;
    if (/\b(dso_local|internal|private|hidden|protected)\b/.test(linkage)) return false;
    // The one-definition rule guarantees that any replacement is equivalent.
    if (/_odr\b/.test(linkage)) return false;
    return (this.#arePublicSymbolsPreemptible ??= this.#isPreemptionPossible());
  }

  #arePublicSymbolsPreemptible: boolean | undefined;

  /** In an ELF shared library, the executable or `LD_PRELOAD` can override any symbol that is not `dso_local`. */
  #isPreemptionPossible(): boolean {
    const hasFlag = (text: string): boolean => this.#overlay.source.findOccurrences(text).length > 0;
    if (hasFlag('!"SemanticInterposition", i32 1')) return true;
    const isElf = !/apple|windows|wasm/.test(this.#overlay.get('target triple') ?? '');
    return isElf && hasFlag('!"PIC Level"') && !hasFlag('!"PIE Level"');
  }

  /** Maps each symbol to the `candidateUsers` that reference it. Scans their text on every call. */
  collectUsers(candidateUsers: readonly string[] = this.listSymbols()): Map<string, string[]> {
    const users = new Map<string, string[]>();
    for (const user of candidateUsers) {
      const text = this.#overlay.get(user) ?? '';
      const nameOffset = text.indexOf('@');
      for (const symbol of findSymbolReferences(text.slice(0, nameOffset) + text.slice(nameOffset + 1)).keys()) {
        if (!users.get(symbol)?.push(user)) users.set(symbol, [user]);
      }
    }
    return users;
  }

  /** Sets the full `text` of a global, or removes it if `text` is null. Use `Module.save` for function definitions. */
  set(symbol: string, text: string | null): void {
    this.#overlay.set(symbol, text);
    this.#signatures.delete(symbol);
    this.#variables.delete(symbol);
  }

  #readCached<T>(cache: Map<string, T | null>, symbol: string, read: (reader: OperandReader) => T | null): T | null {
    let result = cache.get(symbol);
    if (result !== undefined) return result;
    const cursor = this.#overlay.openCursor(symbol, 'header');
    try {
      result = cursor && read(new OperandReader(cursor, this.#types));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      result = null;
    }
    cache.set(symbol, result);
    return result;
  }
}

function readVariable(reader: OperandReader): GlobalVariable | null {
  const { cursor } = reader;
  cursor.skipItem();
  cursor.expect(C.EQUALS);
  const qualifiers = readReturnAttributes(cursor).split(/\s+/);
  if (!qualifiers.includes('global') && !qualifiers.includes('constant')) return null;
  const type = reader.readType();
  const isDeclaration = qualifiers.includes('external') || qualifiers.includes('extern_weak');
  const value = isDeclaration ? null : reader.readValue(type);
  const alignment = Number(/, align (\d+)/.exec(cursor.text.slice(cursor.offset))?.[1] ?? 0);
  return { qualifiers, type, initializer: value?.kind === 'constant' ? value.text : null, alignment };
}
