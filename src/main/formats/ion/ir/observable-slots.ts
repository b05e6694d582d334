import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getEntryResumePoint, getFrames, getFuncDetail } from './details.ts';

/** A resume point slot that code outside the function may read after a bailout. */
export interface ObservableSlot {
  value: Instruction;
  /** The slot's contents as a noun phrase, for remarks. */
  description: string;
  /** 0 for the innermost frame. */
  frameIndex: number;
}

const ENVIRONMENT_SLOT = 0;
const RETURN_VALUE_SLOT = 1;

/**
 * Conservatively finds the observable slots. The exact set depends on information that a dump lacks, such as strict
 * mode. A false positive only prevents an optimization, whereas a false negative miscompiles the program.
 */
export class ObservableSlots {
  /** Indices in the outermost frame: environment, return value, arguments object, `this`, formals, other slots. */
  readonly #thisSlot: number;
  readonly #lastFormalSlot: number;
  readonly #hasThisLocal: boolean;

  constructor(func: Func) {
    const entryState = getEntryResumePoint(func.entry);
    const slots = entryState ? getFrames(entryState)[0] : [];
    const isParameter = (value: Instruction): boolean => value.op === 'parameter';
    this.#thisSlot = slots.findIndex(isParameter);
    this.#lastFormalSlot = entryState ? slots.findLastIndex(isParameter) : Infinity;
    this.#hasThisLocal = getFuncDetail(func).hasThisLocal;
  }

  getSlots(resumePoint: Instruction): ObservableSlot[] {
    const frames = getFrames(resumePoint);
    return frames.flatMap((values, frameIndex) =>
      values.flatMap((value, slot) => {
        const description = this.#describeSlot(slot, frameIndex < frames.length - 1);
        return description ? [{ value, description, frameIndex }] : [];
      }),
    );
  }

  #describeSlot(slot: number, isInlined: boolean): string | null {
    if (slot === ENVIRONMENT_SLOT) return 'the environment';
    if (slot === RETURN_VALUE_SLOT) return null;
    // An inlined frame has no parameter instructions, so its number of formals is unknown.
    if (isInlined) return 'a possible `this` or argument of an inlined call';
    if (slot < this.#thisSlot) return 'the arguments object';
    if (slot === this.#thisSlot) return '`this`';
    if (slot <= this.#lastFormalSlot) return 'an argument';
    return this.#hasThisLocal ? 'a possible `this` of a derived constructor' : null;
  }
}
