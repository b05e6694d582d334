import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TIME_PROFILES } from '../../../../scripts/fuzz/inputs/time-profiles.ts';
import { loadTimeProfiles } from '../../../../src/main/services/samples/load.ts';
import { decodeSampleProfile, encodeSampleProfile } from '../../../../src/main/store/serializers/time-profile.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { importFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { recordProfile } from '../../../../src/main/workbench/profiles/record.ts';
import { findTimeLocation } from '../../../../src/main/workbench/time/locations.ts';
import {
  listTimeProfiles,
  locateProfiledBinary,
  mergeTimeProfiles,
  removeTimeProfile,
} from '../../../../src/main/workbench/time/manage.ts';
import { getFlameGraph, listCallTreeRows, listTimeFilters } from '../../../../src/main/workbench/time/queries.ts';
import {
  loadActiveTimeProfile,
  loadTimeProfile,
  readStoredBinary,
} from '../../../../src/main/workbench/time/stored-profiles.ts';
import type { Workspace } from '../../../../src/main/workbench/workspace.ts';
import type { Input } from '../../../../src/shared/api/index.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import {
  canRecord,
  compileProgram,
  formatPerfScript,
  recordProgram,
  runTool,
  SAMPLED_SOURCE,
} from '../../../support/time.ts';
import { createWorkspaceWith, getSamplePath, openWorkspace } from '../../../support/workspace.ts';

const VIEW = { timeProfile: 1, filter: {}, isInverted: false };
const HIGHLIGHT = { search: '', selectedFunction: null };
const STACKS = 'main;parse;lex 2\nmain;parse;parse;lex 1\nmain;emit;lex 5\nmain;emit 11\nmain 1\n';

function writeProfile(content: string) {
  const file = join(createTestDirectory(), 'profile');
  writeFileSync(file, content, 'latin1');
  return file;
}

async function createWorkspace(...contents: string[]) {
  const workspace = openWorkspace();
  await importFiles(workspace, { paths: contents.map(writeProfile) });
  return workspace;
}

function drawGraph(workspace: Workspace, input: Partial<Input<'getFlameGraph'>> = {}) {
  const graph = getFlameGraph(workspace, { view: VIEW, ...HIGHLIGHT, root: 0, minWidth: 0.001, ...input });
  return { ...graph, boxes: graph.boxes.map((box) => ({ ...box, ...graph.functions[box.function] })) };
}

function listRows(workspace: Workspace, input: Partial<Input<'listCallTreeRows'>> = {}) {
  const { rows } = listCallTreeRows(workspace, {
    view: VIEW,
    ...HIGHLIGHT,
    toggledNodes: [],
    offset: 0,
    limit: 99,
    ...input,
  });
  return rows.map(({ depth, name, total }) => `${'-'.repeat(depth - 1)}${name} ${total}`);
}

it.each(Object.entries(TIME_PROFILES))('stores %s without code, and reads it back unchanged', async (_, content) => {
  const workspace = openWorkspace();
  const file = writeProfile(content);
  expect(await importFiles(workspace, { paths: [file] })).toMatchObject({ kind: 'opened-time', timeProfileIds: [1] });
  expect(loadTimeProfile(workspace, 1).profile).toEqual(await loadTimeProfiles([file], {}, {}));
});

it('keeps the stored form of samples, and rejects a cycle of stacks', async () => {
  const profile = await loadTimeProfiles([writeProfile('a;b 3\n')], {}, {});
  await expect(encodeSampleProfile(profile).toString('base64')).toMatchFileSnapshot(
    '../../../fixtures/serializers/time-profile.txt',
  );
  profile.stacks.parent[0] = 1;
  expect(() => decodeSampleProfile(encodeSampleProfile(profile))).toThrow('does not follow its parent');
});

it('stores an unchanged file once, and a changed one with the same total again', async () => {
  const workspace = await createWorkspace('a 1\nb 2\n', 'a 1\nb 2\n', 'a 2\nb 1\n');
  expect(listTimeProfiles(workspace, {}).profiles).toHaveLength(2);
});

it('stores nothing if one of the files is malformed', async () => {
  const workspace = openWorkspace();
  const paths = [
    getSamplePath('packets.ll'),
    writeProfile(STACKS),
    writeProfile(TIME_PROFILES.cpuprofile.slice(0, -9)),
  ];
  await expect(importFiles(workspace, { paths })).rejects.toThrow('cannot read the file as .cpuprofile');
  expect([listModules(workspace), listTimeProfiles(workspace, {}).profiles]).toEqual([[], []]);
});

it('activates a profile for the open module only if it samples that module', async () => {
  const { workspace, module } = await createWorkspaceWith(getSamplePath('packets.ll'));
  expect((await importFiles(workspace, { paths: [writeProfile('main;other 1\n')], module })).kind).toBe('opened-time');
  expect(listTimeProfiles(workspace, { module }).activeId).toBeNull();
  await importFiles(workspace, { paths: [writeProfile('main;route 1\n')], module });
  expect(listTimeProfiles(workspace, { module }).activeId).toBe(2);
});

it('zooms, searches, inverts and compares', async () => {
  const workspace = await createWorkspace(STACKS, 'main;emit;lex 7\nmain;gone 3\n');
  const emit = drawGraph(workspace).boxes.find(({ name }) => name === 'emit')!;
  expect(emit).toMatchObject({ x: 0, width: 0.8, self: 11, total: 16 });
  const zoomedBoxes = drawGraph(workspace, { root: emit.node }).boxes;
  expect(zoomedBoxes.map(({ name, width }) => `${name} ${width}`)).toEqual(['all 1', 'main 1', 'emit 1', 'lex 0.3125']);
  expect(drawGraph(workspace, { search: 'PARSE' }).matchedTotal).toBe(3);
  const comparison = drawGraph(workspace, { view: { ...VIEW, baseline: 2 } });
  expect(comparison.boxes.map(({ baseline }) => baseline)).toEqual([10, 10, 7, 7, 0, 0, 0, 0]);
  expect(listRows(workspace)).toEqual(['main 20', '-emit 16', '--lex 5', '-parse 3']);
  expect(listRows(workspace, { toggledNodes: [emit.node], offset: 1 })).toEqual(['-emit 16', '-parse 3']);
  expect(listRows(workspace, { search: 'parse' })).toEqual(['main 20', '-parse 3']);
  expect(listRows(workspace, { view: { ...VIEW, isInverted: true } })).toEqual(['emit 11', 'lex 8', 'main 1']);
});

it('bounds the boxes of a graph, and keeps the parent of each', async () => {
  const workspace = await createWorkspace(Array.from({ length: 8000 }, (_, index) => `f${index};g;h 1\n`).join(''));
  const { boxes } = drawGraph(workspace, { minWidth: 1e-6 });
  expect(boxes).toHaveLength(12_000);
  expect(boxes.every(({ depth }, index) => depth <= (boxes[index - 1]?.depth ?? -1) + 1)).toBe(true);
});

it('filters by thread, also in a baseline whose threads have other IDs, and refuses another unit', async () => {
  const formatRun = (id: number) =>
    formatPerfScript([
      [id, ['f@/app'], `main ${id}/${id}`],
      [100 + id, ['g@/app'], `worker ${id}/${id + 1}`],
    ]);
  const workspace = await createWorkspace(formatRun(10), formatRun(20), STACKS);
  expect(listTimeFilters(workspace, { timeProfile: 1 }).thread.map(({ label }) => label)).toEqual([
    'worker (11)',
    'main (10)',
  ]);
  const view = { ...VIEW, filter: { thread: '11' }, baseline: 2 };
  expect(drawGraph(workspace, { view })).toMatchObject({ total: 110, baselineTotal: 120 });
  expect(() => drawGraph(workspace, { view: { ...VIEW, baseline: 3 } })).toThrow('does not measure cpu-clock');
  expect(() => mergeTimeProfiles(workspace, { timeProfiles: [1, 3] })).toThrow('Merge only profiles of the same event');
});

it.skipIf(!canRecord)('reports a missing binary, adds its symbols once located, and outlives it', async () => {
  const directory = createTestDirectory();
  const { binary, ir, recording } = recordProgram(directory);
  const [copy, stripped] = [join(directory, 'copy'), join(directory, 'stripped')];
  renameSync(binary, copy);
  const workspace = openWorkspace();
  await importFiles(workspace, { paths: [ir, recording] });
  const getOwnBinary = () => loadTimeProfile(workspace, 1).binaries.find(({ isOwn }) => isOwn)!;
  expect(getOwnBinary()).toMatchObject({ path: binary, problem: 'missing' });
  const locateBinary = (path: string) => locateProfiledBinary(workspace, { timeProfile: 1, path });
  await expect(locateBinary(compileProgram(join(directory, 'other'), '-O2'))).rejects.toThrow('from another build');
  copyFileSync(copy, stripped);
  runTool('strip', stripped);
  await locateBinary(stripped);
  expect(getOwnBinary().problem).toBe('stripped');
  await locateBinary(copy);
  const bytes = readFileSync(copy);
  [copy, recording].forEach((file) => rmSync(file));

  expect(getOwnBinary().problem).toBeNull();
  expect(readStoredBinary(workspace, getOwnBinary())?.equals(bytes)).toBe(true);
  const { boxes } = drawGraph(workspace, { selectedFunction: 'heavy' });
  const heavyIndex = boxes.findIndex(({ isSelected }) => isSelected);
  const step = listModules(workspace)[0].head;
  // The module has `step` only inlined in its callers.
  expect(boxes[heavyIndex + 1].name).toBe('step');
  const location = findTimeLocation(workspace, { step, target: { view: VIEW, node: boxes[heavyIndex + 1].node } });
  expect(location).toMatchObject({ function: 'heavy', block: expect.any(String), source: { line: 4 } });
  const storedBinary = getOwnBinary();
  removeTimeProfile(workspace, { timeProfile: 1 });
  expect(readStoredBinary(workspace, storedBinary)).toBeNull();
});

it.skipIf(!canRecord)('records time after counts, from a binary without counters', async () => {
  const source = join(createTestDirectory(), 'app.c');
  writeFileSync(source, SAMPLED_SOURCE);
  const workspace = openWorkspace();
  await importFiles(workspace, { paths: [source], compilerFlags: ['-O1', '-g'] });
  const runConfiguration = {
    args: '20000000',
    linkFlags: '',
    buildFlags: '',
    environment: '',
    directory: '',
    input: '',
  };
  const result = await recordProfile(workspace, { module: 1, runConfiguration, note: '', samplesTime: true });
  expect(result).toMatchObject({ profileIds: [1], timeProfileIds: [1], warnings: [] });
  expect(drawGraph(workspace, { search: 'heavy' }).matchedTotal).toBeGreaterThan(0);
  const binary = loadActiveTimeProfile(workspace, 1)!.binaries.find(({ isOwn }) => isOwn)!;
  expect(readStoredBinary(workspace, binary)?.includes('__llvm_prf_cnts')).toBe(false);
});
