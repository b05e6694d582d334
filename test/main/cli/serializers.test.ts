import { expect, it } from 'vitest';
import { serializeAnnotation } from '../../../src/main/cli/serializers/annotation.ts';
import { serializeComparison } from '../../../src/main/cli/serializers/comparison.ts';
import { formatGraphJson } from '../../../src/main/cli/serializers/graph.ts';
import { formatJson } from '../../../src/main/cli/serializers/json.ts';
import { serializeProfileMatch } from '../../../src/main/cli/serializers/profile-match.ts';
import { serializeProfile } from '../../../src/main/cli/serializers/profile.ts';
import { serializeRankedFunction } from '../../../src/main/cli/serializers/ranking.ts';
import { serializeToolchainReport } from '../../../src/main/cli/serializers/toolchain.ts';
import {
  COMPARISON,
  GRAPH,
  PROFILE_MATCH,
  PROFILES,
  RANKING,
  readExpectedOutput,
  TOOLCHAIN_REPORT,
} from '../../support/serializer-inputs.ts';

it.each([
  ['compare.json', serializeComparison(COMPARISON)],
  ['doctor.json', serializeToolchainReport(TOOLCHAIN_REPORT)],
  ['fit.json', serializeProfileMatch(PROFILE_MATCH)],
  ['functions.json', [serializeRankedFunction(RANKING[0], 'f()'), serializeRankedFunction(RANKING[1], 'main')]],
  ['runs.json', [serializeProfile(PROFILES[0], true), serializeProfile(PROFILES[1], false)]],
])('writes %s in the 0.1.0 format', (fileName, json) => {
  expect(formatJson(json)).toBe(readExpectedOutput(fileName));
});

it('writes graph.json in the 0.1.0 format', () => {
  expect(formatGraphJson(GRAPH)).toBe(readExpectedOutput('graph.json'));
});

it('writes annotate.json', () => {
  const frames = [{ name: 'f', file: '/a.c', line: 3, column: 5 }];
  const instructions = [{ address: 0x1190, label: '.L1', text: 'jmp .L1', frames, weight: 4 }];
  const annotation = {
    name: 'f',
    event: { name: 'cpu-clock', unit: 'nanoseconds' },
    profileWeight: 10,
    selfWeight: 4,
    inlinedWeight: 0,
    symbols: [{ name: 'f', binary: '/a', isInlinedCopy: false, weight: 4, instructions }],
    lines: [{ file: '/a.c', line: 3, self: 4, total: 4 }],
    locations: [{ frames, weight: 4 }],
    warnings: [],
  };
  expect(formatJson(serializeAnnotation(annotation, () => 'for (;;);'))).toBe(readExpectedOutput('annotate.json'));
});
