import type { SnapshotInfo } from '../../../../shared/api/snapshots.ts';
import type { SourceLocation } from '../../../../shared/remark.ts';
import { assertDefined, InputError, type Diagnostic } from '../../../core/errors.ts';
import type { Dialect } from '../../../core/ir/dialect.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Change, FunctionInfo, Module } from '../../../core/ir/module.ts';
import type { Translation } from '../../../core/ir/translation.ts';
import type { OpenOptions } from '../../format.ts';
import { Overlay } from '../ir/overlay.ts';
import { countBlocks, LlvmModule } from '../module.ts';
import { Source } from '../reader/source.ts';
import type { PassDump } from './pass-dumps.ts';
import { getComparableText, indexSnapshots, selectInputSnapshots, type Snapshot } from './snapshots.ts';

/** IR that is not one whole module: pasted or filtered functions, or the dumps of several passes. View-only. */
export class PartialLlvmModule implements Module {
  readonly format = 'llvm-partial';
  readonly fileName: string;
  readonly viewOnlyDiagnostic: Diagnostic;
  readonly #snapshots: Map<string, Snapshot[]>;
  readonly #inputSnapshots: Map<string, Snapshot>;
  /** Maps the dialect of a loaded function to the module that parsed it, and therefore holds its metadata. */
  readonly #owners = new WeakMap<Dialect, LlvmModule>();
  #lastOpened: { dump: PassDump; module: LlvmModule } | null = null;
  #infos: FunctionInfo[] | null = null;

  constructor(dumps: readonly PassDump[], diagnostic: Diagnostic & { file: string }, options: OpenOptions) {
    this.fileName = diagnostic.file;
    this.viewOnlyDiagnostic = diagnostic;
    this.#snapshots = indexSnapshots(this.fileName, dumps, options.warn);
    this.#inputSnapshots = selectInputSnapshots(this.fileName, this.#snapshots, options.snapshot);
  }

  listFunctions(): readonly FunctionInfo[] {
    return (this.#infos ??= Array.from(this.#inputSnapshots, ([name, { dump }]) =>
      assertDefined(this.#openDump(dump).getFunctionInfo(name), name),
    ));
  }

  load(name: string): Func {
    return this.#openDump(assertDefined(this.#inputSnapshots.get(name), name).dump).load(name);
  }

  listSnapshots(name: string): SnapshotInfo[] {
    const snapshots = this.#snapshots.get(name) ?? [];
    const texts = snapshots.map(({ bytes }) => getComparableText(bytes));
    return snapshots.map((snapshot, index) => ({
      name: snapshot.name,
      blockCount: countBlocks(snapshot.bytes.toString('latin1', snapshot.bodyOffset + 1)),
      changed: texts[index] !== texts[index - 1],
      isInput: snapshot === this.#inputSnapshots.get(name),
    }));
  }

  loadSnapshot(name: string, index: number): Func {
    const snapshot = this.#snapshots.get(name)?.[index];
    if (snapshot) return this.#openDump(snapshot.dump).load(name);
    const cause = `${name} has no snapshot ${index}`;
    throw new InputError({ file: this.fileName, cause, hint: 'Choose a listed snapshot.' });
  }

  computeCounts(func: Func): void {
    this.#getOwner(func).computeCounts(func);
  }

  printFunction(func: Func): string {
    return this.#getOwner(func).printFunction(func);
  }

  getTranslations(func: Func): Translation[] {
    return this.#getOwner(func).getTranslations(func);
  }

  getSourceLocations(instruction: Instruction): SourceLocation[] {
    return this.#getOwner(assertDefined(instruction.parent.func, 'function')).getSourceLocations(instruction);
  }

  fork(): this {
    return this;
  }

  getChanges(): Change[] {
    return [];
  }

  save(): never {
    throw new InputError(this.viewOnlyDiagnostic);
  }

  write(): never {
    throw new InputError(this.viewOnlyDiagnostic);
  }

  #getOwner({ dialect, name }: Func): LlvmModule {
    return assertDefined(this.#owners.get(dialect), `the module of ${name}`);
  }

  #openDump(dump: PassDump): LlvmModule {
    if (this.#lastOpened?.dump === dump) return this.#lastOpened.module;
    const module = new LlvmModule(new Overlay(new Source({ name: this.fileName, bytes: dump.bytes }, undefined, dump)));
    this.#owners.set(module.dialect, module);
    this.#lastOpened = { dump, module };
    return module;
  }
}
