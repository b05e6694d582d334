import { expect, test } from 'vitest';
import { computeInlineShares } from '../../../../src/main/core/samples/inline-shares.ts';
import type { SampleProfile } from '../../../../src/main/core/samples/profile.ts';

test('counts a sample for the innermost named function of its symbol, and never for a caller', () => {
  // main calls run, which has step inlined, which has load inlined.
  const profile = {
    strings: ['', 'main', 'run', 'step', 'load'],
    frames: { name: [1, 2, 3, 4], isInlined: [0, 0, 1, 1] },
    stacks: { parent: [-1, 0, 1, 2], frame: [0, 1, 2, 3] },
    samples: { stack: [0, 1, 2, 3, 3], event: [0, 0, 0, 0, 1], weight: [1, 2, 3, 4, 100] },
  } as unknown as SampleProfile;
  const shares = computeInlineShares(profile, new Set(['main', 'step']));
  expect(Object.fromEntries(shares)).toEqual({ main: 0.1, step: 0.7 });
});
