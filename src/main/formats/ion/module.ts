import type { SnapshotInfo } from '../../../shared/api/snapshots.ts';
import type { SourceLocation } from '../../../shared/remark.ts';
import { InputError, assertDefined } from '../../core/errors.ts';
import type { Func } from '../../core/ir/function.ts';
import type { Instruction } from '../../core/ir/instruction.ts';
import type { Change, FunctionInfo, Module } from '../../core/ir/module.ts';
import type { Translation } from '../../core/ir/translation.ts';
import { assertValid, verifyFunction } from '../../core/ir/verifier.ts';
import { getBlockDetail } from './ir/details.ts';
import type { IonDump, CompilationInput } from './reader/dump.ts';
import { PassHistory } from './history.ts';
import type { Samples } from './reader/samples.ts';
import { SnapshotError, type BlockJson, type SnapshotJson } from './ir/schema.ts';
import { formatFunction } from './ir/text.ts';
import { writeGraph } from './writer/write-graph.ts';

/** The input snapshots of a dump, and the history of the edits that passes made to them. */
export class IonModule implements Module {
  readonly format = 'ion';
  readonly fileName: string;
  readonly countUnit?: 'samples';
  readonly #dump: IonDump;
  readonly #samples: ReadonlyMap<string, Samples>;
  readonly #history: PassHistory;

  constructor(dump: IonDump, samples: ReadonlyMap<string, Samples>, history = new PassHistory()) {
    this.fileName = dump.file.name;
    if (samples.size > 0) this.countUnit = 'samples';
    this.#dump = dump;
    this.#samples = samples;
    this.#history = history;
  }

  listFunctions(): FunctionInfo[] {
    return [...this.#dump.inputs].map(([name, { snapshot }]) => ({
      name,
      entryCount: NaN,
      blockCount: this.#history.getLatestEdit(name)?.blockCount ?? snapshot.blockCount,
      samples: this.#samples.get(name)?.total,
    }));
  }

  load(name: string): Func {
    const input = this.#getInput(name);
    const edit = this.#history.getLatestEdit(name);
    if (edit) return this.#dump.buildGraph(input, makeSnapshot('', JSON.parse(edit.blocks) as BlockJson[]));
    return this.#buildVerifiedGraph(input, this.#dump.parseInput(input));
  }

  save(func: Func): void {
    assertValid(func);
    this.#history.recordEdit(func.name, { blockCount: func.blocks.length, blocks: JSON.stringify(writeGraph(func)) });
  }

  computeCounts(func: Func): void {
    const samples = this.#samples.get(func.name)?.byBlock;
    func.isSampled = samples !== undefined;
    for (const block of func.blocks) {
      const { json } = getBlockDetail(block);
      block.count = samples ? (samples.get(json?.ptr ?? NaN) ?? 0) : (json?.count ?? NaN);
      block.estimated = samples !== undefined;
    }
  }

  printFunction(func: Func): string {
    return formatFunction(func);
  }

  getTranslations(): Translation[] {
    return [];
  }

  mayHaveTranslations(): boolean {
    return false;
  }

  /** A dump has no source locations except the one in the function name. */
  getSourceLocations(instruction: Instruction): SourceLocation[] {
    const { sourceName } = this.#getInput(assertDefined(instruction.parent.func, 'function').name).compilation;
    const locationMatch = /^(.+?):(\d+)(?::(\d+))?$/.exec(sourceName);
    return locationMatch
      ? [{ file: locationMatch[1], line: Number(locationMatch[2]), column: Number(locationMatch[3] ?? 0) }]
      : [];
  }

  fork(changes: readonly Change[] = []): Module {
    return new IonModule(this.#dump, this.#samples, this.#history.fork(changes));
  }

  getChanges(): Change[] {
    return this.#history.getChanges();
  }

  finishPass(name: string): void {
    this.#history.finishPass(name);
  }

  listSnapshots(name: string): SnapshotInfo[] {
    return this.#dump.listSnapshots(this.#getInput(name));
  }

  loadSnapshot(name: string, index: number): Func {
    const input = this.#getInput(name);
    if (index in input.compilation.snapshots) return this.#dump.buildLabeledGraph(input, index);
    throw new InputError({
      file: this.fileName,
      cause: `${name} has no snapshot ${index}`,
      hint: 'Choose a listed snapshot.',
    });
  }

  *write({ reprint = false } = {}): Iterable<Uint8Array> {
    yield Buffer.from('{"version":1,"functions":[');
    let separator = '';
    for (const input of this.#dump.inputs.values()) {
      const { sourceName, extraMembers } = input.compilation;
      const members = [`"name":${JSON.stringify(sourceName)}`, ...extraMembers];
      yield Buffer.from(
        `${separator}{${members.join(',')},"passes":[${this.#writeSnapshots(input, reprint).join(',')}]}`,
      );
      separator = ',';
    }
    yield Buffer.from(']}\n');
  }

  #writeSnapshots(input: CompilationInput, reprint: boolean): string[] {
    let snapshot = reprint ? this.#dump.parseInput(input) : this.#dump.tryParseInput(input);
    if (!snapshot) return [this.#dump.getText(input.snapshot)];
    if (reprint) snapshot.mir.blocks = writeGraph(this.#buildVerifiedGraph(input, snapshot));
    const texts = [JSON.stringify(snapshot)];
    for (const { pass, edit } of this.#history.getPassResults(input.compilation.name)) {
      // Drop the LIR after an edit: it is stale, and the viewer would display it instead of the MIR.
      snapshot = edit ? makeSnapshot(pass, JSON.parse(edit.blocks) as BlockJson[]) : { ...snapshot, name: pass };
      texts.push(JSON.stringify(snapshot));
    }
    return texts;
  }

  #buildVerifiedGraph(input: CompilationInput, snapshot: SnapshotJson): Func {
    const func = this.#dump.buildGraph(input, snapshot);
    return this.#dump.withErrorContext(input, () => {
      const [verifierError] = verifyFunction(func);
      if (verifierError) throw new SnapshotError(verifierError);
      return func;
    });
  }

  #getInput(name: string): CompilationInput {
    return assertDefined(this.#dump.inputs.get(name), `compilation ${name}`);
  }
}

function makeSnapshot(name: string, blocks: BlockJson[]): SnapshotJson {
  return { name, mir: { blocks }, lir: { blocks: [] } };
}
