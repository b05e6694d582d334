import { toLinkageName } from '../annotation/definitions.ts';
import { getAttachment } from '../ir/attachments.ts';
import type { LlvmModule } from '../module.ts';
import { toCanonicalSymbol, unescapeBytes } from '../ir/names.ts';

const ALIASEE = /\balias\b.*,\s*ptr (@(?:[-\w$.]+|"[^"]*"))\s*(?:,|$)/;

/** Maps between symbols and the PGO name hashes in value profiles. Names are byte strings, decoded as Latin-1. */
export class ProfileNames {
  readonly #module: LlvmModule;
  readonly #file: string;
  readonly #symbols = new Map<bigint, string>();
  /** Name variants not yet indexed, cheapest first. The later ones parse every header and are rarely needed. */
  readonly #pendingNameGenerators: ((symbol: string) => string[])[] = [
    (symbol) => [toLinkageName(symbol), `${this.#file};${toLinkageName(symbol)}`],
    (symbol) => this.#getAlternativeNames(symbol),
  ];

  constructor(module: LlvmModule) {
    this.#module = module;
    this.#file = unescapeBytes(/"(.*)"/.exec(module.overlay.get('source_filename') ?? '')?.[1] ?? '<unknown>');
  }

  /** Returns the function whose PGO name has `hash`, resolving aliases; null if the module has none. */
  findSymbolByHash(hash: bigint): string | null {
    // Hash 0 represents any uninstrumented function.
    while (hash !== 0n && !this.#symbols.has(hash)) {
      const generateNames = this.#pendingNameGenerators.shift();
      if (!generateNames) break;
      for (const symbol of this.#module.symbols.listSymbols().filter((symbol) => this.#mayBeCallable(symbol))) {
        for (const key of generateNames(symbol).map((name) => this.#hashCached(name)))
          if (!this.#symbols.has(key)) this.#symbols.set(key, symbol);
      }
    }
    const symbol = this.#symbols.get(hash);
    if (!symbol || this.#module.symbols.getSignature(symbol)) return symbol ?? null;
    const aliasee = ALIASEE.exec(this.#module.overlay.get(symbol) ?? '')?.[1];
    return aliasee ? toCanonicalSymbol(aliasee) : null;
  }

  computeNameHash(symbol: string): bigint {
    const isLocal = /\b(internal|private)\b/.test(this.#module.symbols.getSignature(symbol)?.header.linkage ?? '');
    return hashName(this.#getPgoName(symbol) ?? (isLocal ? `${this.#file};` : '') + toLinkageName(symbol));
  }

  /** Most variables are string literals, which clang names `.str.N`. */
  #mayBeCallable(symbol: string): boolean {
    return !symbol.startsWith('@.str') || this.#module.overlay.source.entities.get(symbol)?.kind !== 'global';
  }

  #hashCached(name: string): bigint {
    const { nameHashes } = this.#module.overlay.source;
    const hash = nameHashes.get(name) ?? hashName(name);
    nameHashes.set(name, hash);
    return hash;
  }

  #getPgoName(symbol: string): string | null {
    const attachments = this.#module.symbols.getSignature(symbol)?.header.attachments ?? '';
    const node = getAttachment(attachments, 'PGOFuncName') ?? getAttachment(attachments, 'PGOName');
    const operand = this.#module.metadata.get(node)?.operands[0];
    return operand ? unescapeBytes(operand.slice(2, -1)) : null;
  }

  #getAlternativeNames(symbol: string): string[] {
    if (!this.#module.symbols.getSignature(symbol)) return [];
    const name = toLinkageName(symbol);
    const baseName = stripSuffixes(name);
    const names = [`${this.#file}:${name}`];
    if (baseName !== name) names.push(baseName, `${this.#file};${baseName}`, `${this.#file}:${baseName}`);
    const pgoName = this.#getPgoName(symbol);
    return pgoName === null ? names : [pgoName, ...names];
  }
}

export function hashName(name: string): bigint {
  return process.getBuiltinModule('node:crypto').hash('md5', Buffer.from(name, 'latin1'), 'buffer').readBigInt64LE();
}

/** Strips suffixes added by optimizations, such as `.llvm.123`, but retains the front end's `.__uniq.123`. */
export function stripSuffixes(name: string): string {
  return /^.*?\.__uniq\.[^.]*|^[^.]+/.exec(name)?.[0] ?? name;
}
