import { expect, test } from 'vitest';
import { isSubtype, mayOverlap, parseType, relaxType } from '../../../../../src/main/formats/hhvm/ir/types.ts';

test.each([
  ['Int', 'Generic', 'Gen'],
  ['Int<5>', 'Specific', 'Int'],
  ['Obj=A', 'Specific', 'Obj'],
  ['Obj=A', 'Specialized', 'Obj=A'],
  ['Uninit', 'CountnessInit', 'Uninit'],
  ['StaticStr<"a|b">', 'BoxAndCountnessInit', 'UncountedInit'],
  ['Str', 'CountnessInit', 'Str'],
  ['Uninit', 'Countness', 'Uncounted'],
  ['Dict', 'IterBase', 'ArrLike'],
  ['Int', '', 'Int'],
  ['Unknown', 'Generic', 'Unknown'],
])('%s relaxes for %s to %s', (type, category, relaxed) => {
  expect(relaxType(parseType(type), category).text).toBe(relaxed);
});

test.each([
  ['Int', '{Int|Dbl}', true, true],
  ['Str', 'Uncounted', false, true],
  ['Obj=A', 'Obj<=A', true, true],
  ['Obj<=A', 'Obj<=B', false, true],
  ['Obj=A', 'Obj=B', false, false],
  ['BoxedInt', 'Cell', false, false],
  ['Unknown', 'Int', false, true],
  ['Int', 'Unknown', false, true],
])('%s and %s: within %s, overlapping %s', (a, b, expectedSubtype, expectedOverlap) => {
  expect(isSubtype(parseType(a), parseType(b))).toBe(expectedSubtype);
  expect(mayOverlap(parseType(a), parseType(b))).toBe(expectedOverlap);
});
