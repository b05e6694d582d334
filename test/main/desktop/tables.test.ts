import { expect, it } from 'vitest';
import { deserializePreferences, serializePreferences } from '../../../src/main/desktop/serializers/preferences.ts';
import { USE_CASES } from '../../../src/main/desktop/use-cases.ts';
import { mergeTables } from '../../../src/shared/merge-tables.ts';

it('rejects a duplicate handler, and lists only API calls', () => {
  expect(() => mergeTables([{ listSteps: 1 }, { listSteps: 2 }])).toThrow('"listSteps" is defined in two tables');
  expect(USE_CASES).toHaveProperty('previewStep');
  expect(USE_CASES).not.toHaveProperty('runPreview');
});

it('round-trips the settings.json of release 0.1.0', () => {
  const record = {
    llvmFolder: '/llvm',
    workspaces: ['a.hotbench'],
    recentFiles: [['a.ll']],
    programPaths: ['in'],
    sourcePaths: ['a.c'],
  };
  expect(deserializePreferences(record).llvmDirectory).toBe('/llvm');
  expect(serializePreferences(deserializePreferences(record))).toEqual(record);
});
