import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { runCli } from '../../../support/cli.ts';
import {
  applyPasses,
  exportText,
  readFixture,
  loadFunctionWithCounts,
  getFunctionNames,
  openText,
  formatCfg,
  makeRegionText,
  makeTcDump,
} from '../../../support/hhvm.ts';
import { createTestDirectory } from '../../../support/temporary.ts';

const CHAINED = readFixture('chained.txt');

const getEdgeCounts = (module, name?) =>
  Object.fromEntries(
    loadFunctionWithCounts(module, name).blocks.flatMap((block) =>
      block.successors.map((edge) => [`${block.label}-${edge.to.label}`, edge.count]),
    ),
  );
const getGuards = (module, name?) =>
  module.getTranslations(loadFunctionWithCounts(module, name)).map((member) => member.guards.join());

describe('region text', () => {
  test.each(['chained.txt', 'region-3.6.txt'])('%s round-trips', (name) => {
    expect(exportText(openText(readFixture(name)), true)).toBe(readFixture(name));
  });

  test('translations keep their IDs, keys, guards, counts and links', () => {
    const module = openText(CHAINED);
    expect(module.listFunctions()).toEqual([{ name: 'A::f', entryCount: 1000, blockCount: 4 }]);
    expect(module.getTranslations(loadFunctionWithCounts(module))[1]).toMatchObject({
      localId: '3',
      sourceKey: 'A::f(id 0x2a)@0',
      guards: ['Local{0} :: Int'],
      count: 700,
      next: '2',
    });
    expect(getEdgeCounts(module)).toMatchObject({ '1-3': 999, '3-2': 299 });
  });

  test('HHVM 3.6 prints guards as predict lines, and has no counts', () => {
    const module = openText(readFixture('region-3.6.txt'));
    expect(module.listFunctions()).toEqual([{ name: 'Shop\\Cart::add', entryCount: NaN, blockCount: 3 }]);
    expect(getGuards(module)).toEqual(['', 'Local{0} :: Int', 'Local{0} :: Dbl']);
    expect(exportText(applyPasses(module, 'chain').module)).toContain('Arcs:\n4 -> 5\n5 -R-> 6\n');
  });

  test('the oldest format is parsed as a linear trace without block IDs', () => {
    const text = 'Region (2 blocks):\nBlock f@0 length 1\n 0  Nop\nBlock f@1 length 1\n 1  RetC\n';
    expect(formatCfg(openText(text))).toBe('-2 -3 | -2>-3');
  });

  test('a region that is quoted, escaped and repeated in a crash report is read once', () => {
    const module = openText(readFixture('crash-report.txt'));
    expect(getFunctionNames(module)).toEqual(['(top level)']);
    expect(loadFunctionWithCounts(module).blocks.map((block) => block.count)).toEqual([4, NaN]);
    expect(getGuards(module)).toEqual(['Local{0} :: Obj<=Walker', '']);
    expect(exportText(module)).toBe(readFixture('crash-report.txt'));
    expect(readFixture('crash-report.txt')).toContain(exportText(module, true));
  });

  test.each([
    ['CRLF and a BOM', `\uFEFF${CHAINED.replaceAll('\n', '\r\n')}`],
    ['carriage returns', CHAINED.replaceAll('\n', '\r')],
    ['ANSI escape codes and no-break spaces', CHAINED.replace(/.+/g, '\x1b[32m$&\x1b[0m').replaceAll(' ', '\u00a0')],
    ['blank lines', CHAINED.replaceAll('\n', '\n\n')],
    ['one escaped line', `[error] ${JSON.stringify(CHAINED)}\n`],
  ])('parses identically with %s', (_, text) => {
    expect(exportText(openText(text), true)).toBe(CHAINED);
  });

  test('a trace log yields each region once, at the requested stage', () => {
    const before = makeRegionText(
      [
        [1, 0, 9],
        [2, 1, 3],
        [3, 1, 6],
      ],
      '1>2 1>3',
    );
    const after = exportText(applyPasses(before, 'chain').module);
    const log = `selectHotCFG: before chainRetransBlocks:\n${before}\nnoise
selectHotCFG: final version after optimizeProfiledGuards:\n${after}\n${after}`;
    expect(getFunctionNames(openText(log))).toEqual(['f']);
    expect(formatCfg(openText(log))).toBe('1 2 3 | 1>2 1>3');
    expect(formatCfg(openText(log, { snapshot: 'final' }))).toBe('1 3 2 | 1>3 3~2');
    expect(() => openText(log, { snapshot: 'other' })).toThrow('"before chainRetransBlocks"');
  });

  test('later regions of a function are named by their offsets', () => {
    const text = [
      makeRegionText([[1, 0, 1]], ''),
      makeRegionText([[2, 7, 1]], ''),
      makeRegionText([[3, 7, 1]], ''),
    ].join('');
    expect(getFunctionNames(openText(text))).toEqual(['f', 'f@7', 'f@7#2']);
  });
});

describe('malformed input', () => {
  test.each([
    ['Region (4', 'Region (5', 'dump:13: expected block 5 of 5'],
    ['Region (4', 'Region (3', 'dump:10: the region has more blocks'],
    ['Block 2 ', 'Block 3 ', 'dump:7: block 3 is listed twice'],
    ['"B2" -> "B4"', '"B2" -> "B9"', 'dump:22: block 9 is not among'],
    ['"B2" -> "B4"', '"B2" -> "B3" [label=R]', 'is a cycle'],
    ['"B2" -> "B4"', '"B2" -> "B4" [label=R]', 'different source keys'],
    [':: Dbl', 'Dbl', 'dump:8: expected a location and a type'],
    [/digraph[^]*/, '', 'expected "digraph RegionCFG {" or "Arcs:", but the input ends'],
    [/\}\n$/, '', 'but the input ends'],
  ])('%s changed to %s', (from, to, message) => {
    expect(() => openText(CHAINED.replace(from, to))).toThrow(message);
  });

  test('a truncated region is exported unchanged, and the others are optimized', () => {
    const truncatedText = CHAINED.slice(0, CHAINED.indexOf('Block 2'));
    const warnings = [];
    const module = openText(truncatedText + readFixture('region-3.6.txt'), {
      warn: (message) => warnings.push(message),
    });
    expect(warnings).toEqual([expect.stringContaining('dump:7: expected block 3 of 4')]);
    const text = exportText(applyPasses(module, 'chain').module);
    expect(text).toContain('5 -R-> 6');
    expect(text).toContain(truncatedText);
    expect(() => exportText(module, true)).toThrow('expected block 3 of 4');
  });

  test('reprinting reports a violated invariant', () => {
    expect(() =>
      exportText(
        openText(
          makeRegionText(
            [
              [1, 0, 1],
              [2, 1, 1],
            ],
            '',
          ),
        ),
        true,
      ),
    ).toThrow('invariant 7');
  });

  test('a Jump-Start file is rejected with a hint on how to dump a supported format', () => {
    expect(() => openText('HHVM\0\0\0\0rest')).toThrow(/Jump-Start.*TRACE=print_profiles:1/);
  });
});

describe('TransCFGs', () => {
  const transCfg = readFixture('trans-cfg.dot');

  test.each([
    transCfg,
    transCfg.replace(/\{\ncomment.*/, '{ // function: A::f'),
    transCfg.replace(/TransCFG \{\ncomment.*/, 'CFG {\n# function: A::f'),
  ])('header %#', (text) => {
    const module = openText(text);
    expect(module.listFunctions()).toEqual([{ name: 'A::f', entryCount: 1000, blockCount: 5 }]);
    expect(exportText(module, true)).toContain(transCfg.slice(transCfg.indexOf('t1 [')));
  });

  test('a TransCFG can be in a sidecar file', () => {
    const module = openText(CHAINED, { sidecarFiles: [{ name: 'cfg.dot', bytes: Buffer.from(transCfg) }] });
    expect(getEdgeCounts(module, 'A::f')['3-4']).toBe(650);
  });

  test('a region gets its arc weights, and any missing block weights, from the TransCFG', () => {
    const module = openText(transCfg + CHAINED.replace(/p: \d+/g, 'p: 0'));
    expect(getFunctionNames(module)).toEqual(['A::f (TransCFG)', 'A::f']);
    expect(getEdgeCounts(module, 'A::f')).toEqual({ '1-3': 999, '3-2': 299, '3-4': 650, '2-4': 250 });
  });
});

describe('translation-cache dumps', () => {
  const withAnnotations = (bytes: Buffer) => ({ sidecarFiles: [{ name: 'annotations', bytes }] });

  test.each(['current', '2015'] as const)('%s records are joined with their annotations', (formatVersion) => {
    const { data, annotations } = makeTcDump(formatVersion);
    const module = openText(data, withAnnotations(gunzipSync(annotations)));
    expect(getFunctionNames(module)).toEqual(['A::f', 'A::f (TransCFG)', 'A::f (translations)']);
    expect(module.printFunction(module.load('A::f'))).toBe(`Translation 6 (Optimize):\n${CHAINED}`);
    expect(getEdgeCounts(module, 'A::f')['3-4']).toBe(650);
    expect(getGuards(module, 'A::f (TransCFG)')[4]).toBe('Local{0} :: Str');
    expect(formatCfg(module, 'A::f (translations)')).toBe('7 8 | 7~8');
  });

  test.each([{}, withAnnotations(Buffer.from('of another run'))])('the records open without annotations', (options) => {
    const warnings = [];
    const module = openText(makeTcDump('current').data, { ...options, warn: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringContaining('annotations')]);
    expect(formatCfg(module)).toBe('1 2 3 5 6 7 8 4 | 2~3 3~5 7~8');
    expect(module.getTranslations(loadFunctionWithCounts(module))[0].sourceKey).toBe('A::f(id 0x2a)@0e');
  });

  test('the command line finds the annotations in the directory of the dump', () => {
    const directory = createTestDirectory();
    const { data, annotations } = makeTcDump('2015');
    writeFileSync(join(directory, 'tc_data.txt.gz'), gzipSync(data));
    writeFileSync(join(directory, 'tc_annotations.txt.gz'), annotations);
    expect(runCli('optimize', join(directory, 'tc_data.txt.gz')).stdout).toContain('"B3" -> "B2" [label=R,color=red]');
    expect(runCli('optimize', join(directory, 'tc_data.txt.gz'), '--passes', 'none').stdout).toBe(data);
  });
});

test('profile JSON lines yield chains in creation order, which the chain pass sorts', () => {
  const module = openText(readFixture('profile.log'));
  expect(module.listFunctions()).toEqual([{ name: 'f', entryCount: 100, blockCount: 3 }]);
  expect(getGuards(module)).toEqual(['Local{0} :: Str', 'Local{0} :: Int,Stack{1} :: Obj=A', '']);
  const chainedModule = applyPasses(module, 'chain').module;
  expect(formatCfg(chainedModule)).toBe('2 0 1 | 2~0');
  const reopenedModule = openText(exportText(chainedModule));
  expect(getFunctionNames(reopenedModule).map((name) => formatCfg(reopenedModule, name))).toEqual(['2 0 | 2~0', '1 |']);
});

test('changes replay to the same module, arc weights included', () => {
  const importedModule = openText(readFixture('trans-cfg.dot') + readFixture('profile.log'));
  const first = applyPasses(importedModule, 'select-regions').module;
  const second = applyPasses(first, 'chain').module;
  const replayedModule = importedModule.fork(
    JSON.parse(JSON.stringify([...first.getChanges(), ...second.getChanges()])),
  );
  expect(replayedModule.listFunctions()).toEqual(second.listFunctions());
  expect(exportText(replayedModule)).toBe(exportText(second));
  expect(getEdgeCounts(replayedModule)).toEqual({ '1-3': 999, '3-2': 299, '3-4': 650, '2-4': 250 });
  expect(replayedModule.getChanges()).toEqual([]);
});
