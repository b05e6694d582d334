import { formatPlural } from '../../../../shared/plural.ts';
import { InputError } from '../../../core/errors.ts';
import { MAX_LOG_BYTES, type InputFile } from '../../format.ts';
import { JsonSyntaxError, JsonNestingError, JsonCursor, MAX_NESTING, type Span } from './json-cursor.ts';

/** The byte ranges of one pass's snapshot in the file. */
export interface SnapshotEntry extends Span {
  name: string;
  mir: Span;
  lir: Span | null;
  blockCount: number;
}

export interface Compilation {
  /** Unique in the dump. */
  name: string;
  /** The name as written in the dump. Recompilations have the same `sourceName`. */
  sourceName: string;
  snapshots: SnapshotEntry[];
  /** Other JSON members, such as JavaScriptCore's `tier`, as `"key":value` text. */
  extraMembers: string[];
}

const MAX_SUPPORTED_VERSION = 1;
/** A snapshot is parsed in one piece, which needs many times its size in memory. */
const MAX_SNAPSHOT_BYTES = 256 << 20;
const FUNCTIONS_KEY = '"functions"';
/** The search window around `FUNCTIONS_KEY`: back to the opening brace, and forward to the first compilation. */
const MAX_LOOKBEHIND_BYTES = 65536;
const MAX_LOOKAHEAD_BYTES = 256;
const GCOV_KEY =
  /"(gcc_version|unexecuted_block|blocks_executed|execution_count|start_column)"\s*:|"files"\s*:\s*\[\s*\{/;
const REDUMP_HINT = 'Dump the program again with IONFLAGS=logs.';

/** Returns the byte offset of the dump's opening brace, which may follow log output, or -1. */
export function findDumpOffset(bytes: Buffer): number {
  const head = bytes.subarray(0, MAX_LOG_BYTES);
  for (let offset = head.indexOf(FUNCTIONS_KEY); offset >= 0; offset = head.indexOf(FUNCTIONS_KEY, offset + 1)) {
    if (!/^"functions"\s*:\s*\[\s*([{\]]|$)/.test(bytes.toString('latin1', offset, offset + MAX_LOOKAHEAD_BYTES)))
      continue;
    const start = Math.max(0, offset - MAX_LOOKBEHIND_BYTES);
    const precedingText = bytes.toString('latin1', start, offset + 1);
    const openingBrace = [...precedingText.matchAll(/^(?:\xef\xbb\xbf)?[ \t]*\{(?=\s*")/gm)].at(-1);
    // gcov's JSON has the same key, in each of its files.
    if (GCOV_KEY.test(bytes.toString('latin1', start, offset + MAX_LOOKAHEAD_BYTES))) return -1;
    return openingBrace ? start + openingBrace.index + openingBrace[0].length - 1 : -1;
  }
  return -1;
}

/** Indexes all compilations and snapshots in one scan. Recovers the complete snapshots of a truncated file. */
export function indexDump(file: InputFile, warn: (message: string) => void): Compilation[] {
  const scanner = new DumpScanner(file);
  try {
    scanner.scan();
  } catch (error) {
    if (error instanceof JsonNestingError)
      throw scanner.createError(`the JSON is nested deeper than the limit of ${MAX_NESTING}`, REDUMP_HINT);
    if (!(error instanceof JsonSyntaxError)) throw error;
    warn(scanner.formatRecoveryWarning());
  }
  const { compilations, emptyEntryCount } = scanner;
  if (emptyEntryCount > 0) {
    warn(`${file.name}: skipped ${emptyEntryCount} entries without a graph. The logger may have run out of memory.`);
  }
  const nonEmptyCompilations = compilations.filter((compilation) => compilation.snapshots.length > 0);
  const names = makeUniqueNames(nonEmptyCompilations.map((compilation) => compilation.sourceName));
  nonEmptyCompilations.forEach((compilation, i) => (compilation.name = names[i]));
  return nonEmptyCompilations;
}

/** Appends a number to duplicates: the second `a.js:1` becomes `a.js:1#2`. */
export function makeUniqueNames(names: readonly string[]): string[] {
  const usedNames = new Set(names);
  const lastSuffixByName = new Map<string, number>();
  return names.map((name) => {
    let suffix = (lastSuffixByName.get(name) ?? 0) + 1;
    while (suffix > 1 && usedNames.has(`${name}#${suffix}`)) suffix++;
    lastSuffixByName.set(name, suffix);
    return suffix > 1 ? `${name}#${suffix}` : name;
  });
}

export function getLineNumber(bytes: Buffer, offset: number): number {
  let line = 1;
  for (
    let newlineOffset = bytes.indexOf(0x0a);
    newlineOffset >= 0 && newlineOffset < offset;
    newlineOffset = bytes.indexOf(0x0a, newlineOffset + 1)
  )
    line++;
  return line;
}

class DumpScanner {
  readonly compilations: Compilation[] = [];
  emptyEntryCount = 0;
  readonly #file: InputFile;
  readonly #cursor: JsonCursor;
  /** The compilation and snapshot that are being scanned, for diagnostics. */
  #compilation: Compilation | null = null;
  #snapshotName: string | null = null;

  constructor(file: InputFile) {
    this.#file = file;
    this.#cursor = new JsonCursor(file.bytes, findDumpOffset(file.bytes));
  }

  scan(): void {
    const cursor = this.#cursor;
    let hasFunctionsKey = false;
    cursor.forEachMember((key) => {
      hasFunctionsKey ||= key === 'functions';
      if (key === 'functions') cursor.forEachElement(() => this.#scanCompilation());
      else if (key === 'version') this.#checkVersion(this.#getText(cursor.skipValue()));
      else cursor.skipValue();
    });
    const hasGraph = this.compilations.some((compilation) => compilation.snapshots.length > 0);
    if (!hasFunctionsKey || (this.emptyEntryCount > 0 && !hasGraph)) {
      throw this.createError(
        'the JSON contains no graph in ion.json format',
        'Use the file that IONFLAGS=logs writes.',
      );
    }
    if (findDumpOffset(this.#file.bytes.subarray(cursor.offset)) >= 0) {
      throw this.createError('a second dump follows the first', 'Split the file into one file per dump.');
    }
  }

  /** Returns a warning that lists the recovered and lost data. Throws if no snapshot is complete. */
  formatRecoveryWarning(): string {
    const { name, bytes } = this.#file;
    const offset = this.#cursor.offset;
    const errorDescription = offset >= bytes.length ? 'is truncated' : `has invalid JSON at byte ${offset}`;
    const recoveredCompilations = this.compilations.filter((compilation) => compilation.snapshots.length > 0);
    if (recoveredCompilations.length === 0)
      throw this.createError(`the dump ${errorDescription}, before the end of its first snapshot`, REDUMP_HINT);
    return `${name} ${errorDescription}. Recovered ${formatPlural(recoveredCompilations.length, 'compilation')}; lost ${this.#formatLostData()}.`;
  }

  #formatLostData(): string {
    const laterCompilations = 'any later compilations';
    if (!this.#compilation) return laterCompilations;
    const { sourceName, snapshots } = this.#compilation;
    const lastSnapshot = snapshots.at(-1);
    if (!lastSnapshot) return `all of ${sourceName}, and ${laterCompilations}`;
    const missingRange =
      this.#snapshotName === null ? `after "${lastSnapshot.name}"` : `from "${this.#snapshotName}" on`;
    return `the snapshots of ${sourceName} ${missingRange}, and ${laterCompilations}`;
  }

  #scanCompilation(): void {
    const cursor = this.#cursor;
    const compilation: Compilation = { name: '', sourceName: 'unknown', snapshots: [], extraMembers: [] };
    cursor.forEachMember((key) => {
      if (this.#compilation !== compilation) this.compilations.push((this.#compilation = compilation));
      if (key === 'name') compilation.sourceName = cursor.readString();
      else if (key === 'passes') cursor.forEachElement(() => this.#scanSnapshot(compilation));
      else compilation.extraMembers.push(`${JSON.stringify(key)}:${this.#getText(cursor.skipValue())}`);
    });
    if (compilation.snapshots.length === 0) this.emptyEntryCount++;
    this.#compilation = null;
  }

  #scanSnapshot(compilation: Compilation): void {
    const cursor = this.#cursor;
    const start = cursor.offset;
    let mir: Span | null = null;
    let lir: Span | null = null;
    let blockCount = 0;
    const countBlock = (): void => {
      cursor.skipValue();
      blockCount++;
    };
    cursor.forEachMember((key) => {
      const valueStart = cursor.offset;
      if (key === 'name') this.#snapshotName = cursor.readString();
      else if (key === 'lir') lir = cursor.skipValue();
      else if (key !== 'mir') cursor.skipValue();
      else {
        cursor.forEachMember((mirKey) =>
          mirKey === 'blocks' ? cursor.forEachElement(countBlock) : cursor.skipValue(),
        );
        mir = { start: valueStart, end: cursor.offset };
      }
    });
    const name = this.#snapshotName ?? 'unknown';
    if (cursor.offset - start > MAX_SNAPSHOT_BYTES) {
      throw this.createError(
        `snapshot "${name}" is larger than the limit of 256 MiB`,
        'Exclude the script with IONFILTER.',
      );
    }
    if (mir && blockCount > 0) compilation.snapshots.push({ name, start, end: cursor.offset, mir, lir, blockCount });
    else this.emptyEntryCount++;
    this.#snapshotName = null;
  }

  #checkVersion(version: string): void {
    if (Number(version.replaceAll('"', '')) <= MAX_SUPPORTED_VERSION) return;
    const cause = `ion.json version ${version.slice(0, 20)} is not supported (maximum: ${MAX_SUPPORTED_VERSION})`;
    throw this.createError(cause, 'Update Hotbench.');
  }

  #getText({ start, end }: Span): string {
    return this.#file.bytes.toString('utf8', start, end);
  }

  createError(cause: string, hint: string): InputError {
    return new InputError({
      file: this.#file.name,
      line: getLineNumber(this.#file.bytes, this.#cursor.offset),
      cause,
      hint,
    });
  }
}
