import type { SnapshotInfo } from '../../../../shared/api/snapshots.ts';
import { InputError } from '../../../core/errors.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { InputFile } from '../../format.ts';
import { indexDump, getLineNumber, makeUniqueNames, type Compilation, type SnapshotEntry } from './dump-index.ts';
import type { Span } from './json-cursor.ts';
import { readGraph } from './read-graph.ts';
import { SnapshotError, type SnapshotJson } from '../ir/schema.ts';
import { parseSnapshot } from './snapshot.ts';
import { StableLabels } from './stable-labels.ts';

/** A compilation and its input snapshot, which is the one that passes run on. */
export interface CompilationInput {
  compilation: Compilation;
  snapshot: SnapshotEntry;
}

/** Matches operations that occur only in a derived class constructor or a function nested in one. */
const DERIVED_CONSTRUCTOR_PATTERN = /"(CheckThis|CheckReturn)/i;

/** The imported file and its index. Immutable, and shared by all revisions of the module. */
export class IonDump {
  readonly file: InputFile;
  readonly inputs: ReadonlyMap<string, CompilationInput>;
  /** Caches the labels of one compilation, since the viewer loads the snapshots of one function at a time. */
  #labelCache: { compilation: Compilation; labels: StableLabels; indexedCount: number } | null = null;

  constructor(file: InputFile, snapshotName: string | undefined, warn: (message: string) => void) {
    this.file = file;
    const compilations = indexDump(file, warn);
    const inputs = compilations.flatMap((compilation) => {
      const snapshot = findSnapshot(compilation, snapshotName);
      return snapshot ? [{ compilation, snapshot }] : [];
    });
    const skippedCount = compilations.length - inputs.length;
    if (skippedCount > 0 && inputs.length === 0) {
      const availableNames = new Set(compilations.flatMap(getSnapshotNames));
      const hint = `Choose one of: ${[...availableNames].join(', ')}.`;
      throw new InputError({ file: file.name, cause: `there is no snapshot "${snapshotName}"`, hint });
    }
    if (skippedCount > 0) {
      warn(
        `${file.name}: skipped ${skippedCount} of ${compilations.length} compilations without snapshot "${snapshotName}".`,
      );
    }
    this.inputs = new Map(inputs.map((input) => [input.compilation.name, input]));
  }

  parseInput(input: CompilationInput): SnapshotJson {
    return this.withErrorContext(input, () => parseSnapshot(this.getText(input.snapshot)));
  }

  /** Returns null for a malformed snapshot. The error is reported when that snapshot is loaded. */
  tryParseInput(input: CompilationInput): SnapshotJson | null {
    try {
      return parseSnapshot(this.getText(input.snapshot));
    } catch (error) {
      if (error instanceof SnapshotError) return null;
      throw error;
    }
  }

  buildGraph(input: CompilationInput, json: SnapshotJson): Func {
    const { name, snapshots } = input.compilation;
    // Search the first snapshot: a later pass may have removed the matching instructions.
    const hasThisLocal = DERIVED_CONSTRUCTOR_PATTERN.test(this.getText(snapshots[0]));
    return this.withErrorContext(input, () => readGraph(name, json, hasThisLocal));
  }

  listSnapshots({ compilation, snapshot: inputSnapshot }: CompilationInput): SnapshotInfo[] {
    const names = getSnapshotNames(compilation);
    return compilation.snapshots.map((snapshot, i, snapshots) => ({
      name: names[i],
      blockCount: snapshot.blockCount,
      changed:
        i === 0 ||
        !this.#hasSameBytes(snapshot.mir, snapshots[i - 1].mir) ||
        !this.#hasSameBytes(snapshot.lir, snapshots[i - 1].lir),
      isInput: snapshot === inputSnapshot,
    }));
  }

  /** Loads snapshot `index` with stable labels, which equal the IDs in `input.snapshot`, the one that passes edit. */
  buildLabeledGraph(input: CompilationInput, index: number): Func {
    const { compilation } = input;
    if (this.#labelCache?.compilation !== compilation) {
      const labels = new StableLabels();
      labels.addSnapshot(this.parseInput(input));
      this.#labelCache = { compilation, labels, indexedCount: 0 };
    }
    const cache = this.#labelCache;
    const requestedInput = { compilation, snapshot: compilation.snapshots[index] };
    for (; cache.indexedCount <= index; cache.indexedCount++) {
      const snapshotJson = this.tryParseInput({ compilation, snapshot: compilation.snapshots[cache.indexedCount] });
      if (snapshotJson) cache.labels.addSnapshot(snapshotJson);
    }
    const func = this.buildGraph(requestedInput, this.parseInput(requestedInput));
    cache.labels.applyLabels(func);
    return func;
  }

  /** Calls `read`, and converts a `SnapshotError` to an `InputError` with the file, line and snapshot name. */
  withErrorContext<T>({ compilation, snapshot }: CompilationInput, read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SnapshotError)) throw error;
      throw new InputError({
        file: this.file.name,
        line: getLineNumber(this.file.bytes, snapshot.start),
        cause: `in snapshot "${snapshot.name}" of ${compilation.name}, ${error.message}`,
        hint: 'Choose another snapshot, or dump the program again.',
      });
    }
  }

  getText({ start, end }: Span): string {
    return this.file.bytes.toString('utf8', start, end);
  }

  #hasSameBytes(a: Span | null, b: Span | null): boolean {
    return a && b ? this.file.bytes.compare(this.file.bytes, a.start, a.end, b.start, b.end) === 0 : a === b;
  }
}

function getSnapshotNames(compilation: Compilation): string[] {
  return makeUniqueNames(compilation.snapshots.map((snapshot) => snapshot.name));
}

function findSnapshot(compilation: Compilation, name: string | undefined): SnapshotEntry | undefined {
  if (name === undefined) return compilation.snapshots[0];
  const index = getSnapshotNames(compilation).findIndex((candidate) => candidate.toLowerCase() === name.toLowerCase());
  return compilation.snapshots[index];
}
