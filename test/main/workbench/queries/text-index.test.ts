import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextIndex } from '../../../../src/main/workbench/queries/text-index.ts';
import { createTextMatcher } from '../../../../src/shared/text-matcher.ts';

test('returns the same rows as a per-row filter', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'B', 'İ', ' ', '\n'), maxLength: 6 });
  await fc.assert(
    fc.property(fc.array(text), text, (rows, filter) => {
      expect(new TextIndex(rows, String).findMatches(filter)).toEqual(rows.filter(createTextMatcher(filter)));
    }),
    { numRuns: 500 },
  );
});
