import { createHash } from 'node:crypto';

const MODULUS = 0x7fffffff;

export class Random {
  #state: number;

  /** Hashes `streamName` with `seed`, so that different streams and consecutive seeds are uncorrelated. */
  constructor(seed: number, streamName: string) {
    this.#state = 1 + (createHash('md5').update(`${streamName} ${seed}`).digest().readUInt32LE() >>> 2);
  }

  /** Returns a number in (0, 1) from the Park-Miller generator. */
  nextFloat(): number {
    return (this.#state = (this.#state * 48271) % MODULUS) / MODULUS;
  }

  /** Returns an integer from `min` to `max`, inclusive. */
  nextInt(min: number, max: number): number {
    return min + Math.floor(this.nextFloat() * (max - min + 1));
  }

  nextBoolean(probability: number): boolean {
    return this.nextFloat() < probability;
  }

  pickItem<T>(choices: readonly T[]): T {
    return choices[this.nextInt(0, choices.length - 1)];
  }

  pickWeighted<T>(choices: readonly (readonly [number, T])[]): T {
    let remainingWeight = this.nextFloat() * choices.reduce((total, [weight]) => total + weight, 0);
    return (choices.find(([weight]) => (remainingWeight -= weight) < 0) ?? choices[0])[1];
  }

  /** Returns an array of random length from `min` to `max`, inclusive. */
  generateArray<T>(min: number, max: number, createItem: (index: number) => T): T[] {
    return Array.from({ length: this.nextInt(min, max) }, (_, index) => createItem(index));
  }
}
