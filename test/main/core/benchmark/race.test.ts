import { expect, test } from 'vitest';
import { raceCandidates } from '../../../../src/main/core/benchmark/race.ts';
import { createNoise } from '../../../support/noise.ts';

function runRace(secondsByName: Record<string, number | null>, maxRunCount = Infinity) {
  const nextNoise = createNoise(1);
  let runCount = 0;
  return raceCandidates('incumbent', Object.keys(secondsByName), {
    async measure(name) {
      runCount++;
      const seconds = name === 'incumbent' ? 1 : secondsByName[name];
      return seconds && seconds * Math.exp(0.01 * nextNoise());
    },
    hasTimeFor: (count) => runCount + count <= maxRunCount,
  });
}

test('decides a clear winner and a clear loser in three rounds, and a small gain later', async () => {
  const entries = await runRace({ winner: 0.85, loser: 1.1, close: 0.98 });
  expect(entries.get('winner')).toMatchObject({ isFaster: true, roundCount: 3, ratio: expect.closeTo(0.85, 1) });
  expect(entries.get('loser')).toMatchObject({ isFaster: false, roundCount: 3 });
  expect(entries.get('close')?.isFaster).toBe(true);
  expect(entries.get('close')?.roundCount).toBeGreaterThan(3);
});

test('omits a disqualified challenger, and decides nothing from fewer than three rounds', async () => {
  expect([...(await runRace({ wrong: null, winner: 0.5 })).keys()]).toEqual(['winner']);
  expect((await runRace({ winner: 0.5 }, 5)).size).toBe(0);
});
