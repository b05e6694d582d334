import assert from 'node:assert/strict';
import type { Module } from '../../../src/main/core/ir/module.ts';
import { applyStep } from '../../../src/main/workbench/history/apply-step.ts';
import { importModule } from '../../../src/main/workbench/import/import-module.ts';
import { listModules, removeModule } from '../../../src/main/workbench/import/modules.ts';
import { runPreview } from '../../../src/main/workbench/history/preview.ts';
import { Workspace } from '../../../src/main/workbench/workspace.ts';
import type { StepRequest } from '../../../src/shared/pass-description.ts';

const serializeModule = (module: Module): Buffer => Buffer.concat([...module.write()]);

/** Stores one module at a time. Asserts that saved data round-trips and that a failed operation saves nothing. */
export class CheckedWorkspace {
  readonly #writer: Workspace;
  /** A second connection, which shares no cache with `#writer`. */
  readonly #reader: Workspace;

  constructor(file: string) {
    this.#writer = new Workspace(file);
    this.#writer.store.run('PRAGMA synchronous = OFF');
    this.#reader = new Workspace(file);
  }

  async import(paths: string[]): Promise<Module> {
    for (const { id } of listModules(this.#writer)) removeModule(this.#writer, { module: id });
    try {
      await importModule(this.#writer, { paths });
    } catch (error) {
      assert.deepEqual(listModules(this.#reader), []);
      throw error;
    }
    return this.#writer.getRevision(listModules(this.#writer)[0].head);
  }

  apply(request: StepRequest): void {
    const [{ id, head }] = listModules(this.#writer);
    try {
      applyStep(this.#writer, { module: id, request });
    } catch (error) {
      assert.equal(listModules(this.#reader)[0].head, head);
      throw error;
    }
    const savedRevision = this.#reader.getRevision(listModules(this.#reader)[0].head);
    const { module: result } = runPreview(this.#writer, head, request);
    // A step without changes is not saved.
    const expected = result.getChanges().length > 0 ? result : this.#writer.getRevision(head);
    assert(
      serializeModule(savedRevision).equals(serializeModule(expected)),
      'The revision read from the workspace differs from the output of the step',
    );
  }

  close(): void {
    assert.deepEqual(this.#reader.store.selectColumn('PRAGMA integrity_check'), ['ok']);
    this.#reader.close();
    this.#writer.close();
  }
}
