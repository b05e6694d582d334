import { Random } from '../../scripts/fuzz/random.ts';

/** Returns a seeded source of standard normal values. */
export function createNoise(seed: number): () => number {
  const random = new Random(seed, 'noise');
  return () => Math.sqrt(-2 * Math.log(random.nextFloat())) * Math.cos(2 * Math.PI * random.nextFloat());
}
