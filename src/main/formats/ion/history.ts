import { assertDefined } from '../../core/errors.ts';
import type { Change } from '../../core/ir/module.ts';

/** The state of a function after one pass. */
export interface FunctionEdit {
  blockCount: number;
  /** The MIR blocks, as JSON. */
  blocks: string;
}

/** Key of the change that lists the executed passes. All other keys are `PASS_INDEX FUNCTION_NAME`. */
const PASSES_KEY = 'passes';

/** The passes executed on a dump and their edits to each function. An export contains one snapshot per pass. */
export class PassHistory {
  #passes: string[] = [];
  /** Keyed by function name, then by pass index. The inner maps are immutable and shared between forks. */
  #edits = new Map<string, ReadonlyMap<number, FunctionEdit>>();
  #passCountAtFork = 0;
  readonly #changesSinceFork = new Map<string, Change>();

  getLatestEdit(name: string): FunctionEdit | undefined {
    return [...(this.#edits.get(name)?.values() ?? [])].at(-1);
  }

  /** Returns one entry per pass. `edit` is undefined if the pass did not change function `name`. */
  getPassResults(name: string): { pass: string; edit?: FunctionEdit }[] {
    return this.#passes.map((pass, passIndex) => ({ pass, edit: this.#edits.get(name)?.get(passIndex) }));
  }

  /** Attributes `edit` to the pass that the next `finishPass` call names. */
  recordEdit(name: string, edit: FunctionEdit): void {
    const passIndex = this.#passes.length;
    const key = `${passIndex} ${name}`;
    this.#setEdit(name, passIndex, edit);
    this.#changesSinceFork.set(key, { key, text: `${edit.blockCount} ${edit.blocks}`, function: name });
  }

  finishPass(name: string): void {
    this.#passes.push(name);
  }

  getChanges(): Change[] {
    // Passes that edited no function leave the revision unchanged, so they add no snapshot.
    if (this.#changesSinceFork.size === 0) return [];
    if (this.#passes.length === this.#passCountAtFork) return [...this.#changesSinceFork.values()];
    return [...this.#changesSinceFork.values(), { key: PASSES_KEY, text: JSON.stringify(this.#passes) }];
  }

  fork(changes: readonly Change[]): PassHistory {
    const fork = new PassHistory();
    fork.#passes = [...this.#passes];
    fork.#edits = new Map(this.#edits);
    for (const change of changes) {
      const text = assertDefined(change.text, 'text of a change');
      if (change.key === PASSES_KEY) {
        fork.#passes = JSON.parse(text) as string[];
      } else {
        const [passIndex, name] = splitNumberPrefix(change.key);
        const [blockCount, blocks] = splitNumberPrefix(text);
        fork.#setEdit(name, passIndex, { blockCount, blocks });
      }
    }
    fork.#passCountAtFork = fork.#passes.length;
    return fork;
  }

  #setEdit(name: string, passIndex: number, edit: FunctionEdit): void {
    this.#edits.set(name, new Map(this.#edits.get(name)).set(passIndex, edit));
  }
}

function splitNumberPrefix(text: string): [number, string] {
  const spaceIndex = text.indexOf(' ');
  return [Number(text.slice(0, spaceIndex)), text.slice(spaceIndex + 1)];
}
