import {
  getFrame,
  getPlaceholderName,
  NONE,
  type Frame,
  type Library,
  type SampleEvent,
  type SampleProfile,
  type Thread,
} from './profile.ts';
import { TupleTable } from './tuple-table.ts';

/** Copies `text`, because V8 keeps a whole chunk of input alive for as long as a substring of it. */
export function detachString(text: string): string {
  return Buffer.from(text).toString();
}

class ValueTable<Value> {
  readonly values: Value[] = [];
  readonly #indexes = new Map<string, number>();

  intern(value: Value): number {
    const key = JSON.stringify(value);
    if (!this.#indexes.has(key)) this.#indexes.set(key, this.values.push(JSON.parse(key) as Value) - 1);
    return this.#indexes.get(key) ?? NONE;
  }
}

/** Returns the frames, outermost first, that replace `frame`. Libraries are indexes in the source profile. */
export type FrameMapper = (frame: Required<Frame>) => Frame[];

/** Each `add` method returns the index of an equal row if there is one. */
export class ProfileBuilder {
  readonly #strings = new Map([['', 0]]);
  readonly #events = new ValueTable<SampleEvent>();
  readonly #threads = new ValueTable<Thread>();
  readonly #libraries = new ValueTable<Library>();
  readonly #frames = new TupleTable(7);
  readonly #addresses: number[] = [];
  readonly #stacks = new TupleTable(2);
  readonly #samples = new TupleTable(3);
  readonly #sampleWeights: number[] = [];
  readonly #calls = new TupleTable(4);
  readonly #callWeights: number[] = [];

  constructor() {
    this.addLibrary({ path: '' });
  }

  addEvent({ name, unit }: SampleEvent): number {
    return this.#events.intern({ name, unit });
  }

  addThread({ name = '', threadId = '', processId = '' }: Partial<Thread> = {}): number {
    return this.#threads.intern({ name, threadId, processId });
  }

  addLibrary({ path = '', buildId = null, addressKind = 'unknown' }: Partial<Library>): number {
    return this.#libraries.intern({ path, buildId, addressKind });
  }

  /** A frame whose `name` is '' is named after its library. */
  addFrame({ name, library = 0, address = NONE, file = '', line = 0, isInlined = false }: Frame): number {
    const exactAddress = Number.isSafeInteger(address) && address >= 0 ? address : NONE;
    const index = this.#frames.intern(
      this.#addString(name || getPlaceholderName(this.#libraries.values[library].path)),
      library,
      this.#addString(file),
      line,
      Number(isInlined),
      exactAddress % 2 ** 32,
      Math.floor(exactAddress / 2 ** 32),
    );
    this.#addresses[index] = exactAddress;
    return index;
  }

  addStack(parent: number, frame: number): number {
    return this.#stacks.intern(parent, frame);
  }

  /** `stack` is `NONE` for a sample without frames. */
  addSample(stack: number, thread: number, event: number, weight: number): void {
    if (weight === 0) return;
    const leaf = stack === NONE ? this.addStack(NONE, this.addFrame({ name: '' })) : stack;
    addWeight(this.#sampleWeights, this.#samples.intern(leaf, thread, event), weight);
  }

  addCall(caller: number, callee: number, thread: number, event: number, weight: number): void {
    if (weight !== 0) addWeight(this.#callWeights, this.#calls.intern(caller, callee, thread, event), weight);
  }

  /** Adds all of `profile`. Weights of events with the same name and unit are summed. */
  addProfile(profile: SampleProfile, mapFrame: FrameMapper = (frame) => [frame]): void {
    const { stacks, samples, calls } = profile;
    const events = profile.events.map((event) => this.addEvent(event));
    const threads = profile.threads.map((thread) => this.addThread(thread));
    const libraries = profile.libraries.map((library) => this.addLibrary(library));
    const frames = Array.from(profile.frames.name, (_, index) =>
      mapFrame(getFrame(profile, index)).map((frame) =>
        this.addFrame({ ...frame, library: libraries[frame.library ?? 0] }),
      ),
    );
    const newStacks = new Int32Array(stacks.frame.length);
    stacks.parent.forEach((parent, index) => {
      let stack = parent === NONE ? NONE : newStacks[parent];
      for (const frame of frames[stacks.frame[index]]) stack = this.addStack(stack, frame);
      newStacks[index] = stack;
    });
    samples.weight.forEach((weight, row) =>
      this.addSample(newStacks[samples.stack[row]], threads[samples.thread[row]], events[samples.event[row]], weight),
    );
    calls.weight.forEach((weight, row) => {
      const [caller, callee] = [frames[calls.caller[row]][0], frames[calls.callee[row]][0]];
      this.addCall(caller, callee, threads[calls.thread[row]], events[calls.event[row]], weight);
    });
  }

  build(): SampleProfile {
    const [frames, stacks, samples, calls] = [this.#frames, this.#stacks, this.#samples, this.#calls];
    return {
      strings: [...this.#strings.keys()],
      events: this.#events.values,
      threads: this.#threads.values,
      libraries: this.#libraries.values,
      frames: {
        name: frames.copyColumn(0),
        library: frames.copyColumn(1),
        file: frames.copyColumn(2),
        line: frames.copyColumn(3),
        isInlined: frames.copyColumn(4),
        address: Float64Array.from(this.#addresses),
      },
      stacks: { parent: stacks.copyColumn(0), frame: stacks.copyColumn(1) },
      samples: {
        stack: samples.copyColumn(0),
        thread: samples.copyColumn(1),
        event: samples.copyColumn(2),
        weight: Float64Array.from(this.#sampleWeights),
      },
      calls: {
        caller: calls.copyColumn(0),
        callee: calls.copyColumn(1),
        thread: calls.copyColumn(2),
        event: calls.copyColumn(3),
        weight: Float64Array.from(this.#callWeights),
      },
    };
  }

  #addString(text: string): number {
    const index = this.#strings.get(text);
    if (index !== undefined) return index;
    // Copying replaces lone surrogates, so the copy may already be interned.
    const copy = detachString(text);
    if (!this.#strings.has(copy)) this.#strings.set(copy, this.#strings.size);
    return this.#strings.get(copy) ?? 0;
  }
}

function addWeight(weights: number[], index: number, weight: number): void {
  if (index === weights.length) weights.push(weight);
  else weights[index] += weight;
}
