import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../src/main/core/errors.ts';
import { openModule } from '../../../../src/main/formats/registry.ts';
import { readModuleFile } from '../../../../src/main/services/module-files.ts';
import {
  readDumpJson,
  readDumpText,
  expectViewable,
  exportDump,
  openDump,
  ORDERS,
  OSR,
  makeIonDump,
} from '../../../support/ion.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { runStep } from '../../../../src/main/services/run-step.ts';

const text = readDumpText(ORDERS);
const pruneAndExport = (dump: string | object) => exportDump(runStep(openDump(dump), { passes: ['prune'] }));

function openWithWarnings(dump: string) {
  const warnings: string[] = [];
  return { module: openDump(dump, { warn: (message) => warnings.push(message) }), warnings };
}

describe('reading ion.json', () => {
  const reverseKeys = (_: string, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

  it.each([
    ['a byte order mark', `\uFEFF${text}`],
    ['surrounding log output', `$ js app.js\n{"level":"info"}\n${text}\n42\n`],
    ['indentation and CRLF', JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')],
    ['keys in another order', JSON.stringify(JSON.parse(text), reverseKeys)],
  ])('produces the same result with %s', (_, variant) => {
    expect(pruneAndExport(variant)).toEqual(pruneAndExport(text));
  });

  it('parses unescaped opcode text', () => {
    const opcode = String.raw`Constant function "a[" at C:\work\app.js`;
    const dump = JSON.stringify(makeIonDump({ code: ['0 OPCODE', '1 Return'] })).replace('OPCODE', opcode);
    expect(exportDump(openDump(dump)).functions[0].passes[0].mir.blocks[0].instructions[0].opcode).toBe(opcode);
  });

  it('upgrades version 0', () => {
    // Downgrade a version 1 dump from SpiderMonkey to version 0.
    const version1Dump = readDumpJson(OSR);
    const version0Text = JSON.stringify(version1Dump, (key, value) => {
      if (['version', 'ptr', 'mirPtr', 'loopDepth'].includes(key)) return undefined;
      if (key === 'opcode') return value.toLowerCase().replace(' <-', '').replaceAll('#', '');
      if (key === 'attributes') return value.filter((attribute: string) => attribute !== 'osr');
      return value?.instructions ? { ...value, id: undefined, number: value.id } : value;
    });
    const getCfgStructure = (dump: typeof version1Dump) =>
      dump.functions.map(({ passes }) =>
        passes.map(({ mir }) => mir.blocks.map(({ id, successors, attributes }) => [id, successors, attributes])),
      );
    const result = pruneAndExport(version0Text);
    expectViewable(result);
    expect(getCfgStructure(result)).toEqual(getCfgStructure(pruneAndExport(version1Dump)));
    const getLoopDepths = (dump: typeof version1Dump) =>
      dump.functions.map(({ passes }) => passes[0].mir.blocks.map((block) => block.loopDepth));
    expect(getLoopDepths(result)).toEqual(getLoopDepths(version1Dump));
  });

  it('rejects a newer version, and two dumps in one file', () => {
    expect(() => openDump('{"version":2,"functions":[]}')).toThrow(/version 2/);
    expect(() => openDump(`${text}\n${text}`)).toThrow(/second dump/);
  });

  it('rejects unrelated JSON with a "functions" key, but accepts an empty dump', () => {
    expect(() => openDump({ result: [{ functions: [] }] })).toThrow(/contains no graph/);
    expect(() => openDump({ functions: [{ name: 'f', ranges: [] }] })).toThrow(/contains no graph/);
    expect(openDump({ version: 1, functions: [] }).listFunctions()).toEqual([]);
  });

  it('exports the other functions when one is malformed', () => {
    const { functions } = pruneAndExport(text.replace('"successors":[1]', '"successors":null'));
    expect(functions.map(({ passes }) => passes.length)).toEqual([1, 2, 2]);
  });

  it('exports a malformed function unchanged, with a warning', () => {
    const dump = makeIonDump({ to: [1], code: ['0 Bail', '1 Goto'] }, { code: ['2 Return <- Add#7'] });
    const warnings: string[] = [];
    const result = runStep(openDump(dump), { passes: ['prune'] }, { onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([
      expect.stringMatching(/"BuildSSA" of f.js:1, an operand references undefined instruction 7/),
    ]);
    expect(exportDump(result).functions[0].passes[1].mir.blocks).toHaveLength(2);
  });
});

describe('a truncated or corrupt dump', () => {
  it('recovers every complete snapshot at any truncation offset', () => {
    const dump = readDumpJson(ORDERS);
    const smallDump = JSON.stringify({
      version: 1,
      functions: [0, 1].map(() => ({ name: 'f', passes: dump.functions[2].passes.slice(0, 2) })),
    });
    for (let length = 30; length < smallDump.length; length += 7) {
      const truncatedDump = smallDump.slice(0, length);
      const completeSnapshotCount = truncatedDump.split('"lir":{"blocks":[]}}').length - 1;
      if (completeSnapshotCount === 0) {
        expect(() => openDump(truncatedDump)).toThrow(InputError);
        continue;
      }
      const { module, warnings } = openWithWarnings(truncatedDump);
      expect(module.listFunctions().flatMap(({ name }) => module.listSnapshots!(name))).toHaveLength(
        completeSnapshotCount,
      );
      expect(warnings).toEqual([expect.stringContaining('is truncated')]);
    }
  });

  it('reports the lost snapshots', () => {
    const { warnings } = openWithWarnings(text.slice(0, text.lastIndexOf('"GVN"') + 100));
    expect(warnings).toEqual([
      'ion.json is truncated. Recovered 3 compilations; lost the snapshots of orders.js:2 from "GVN" on, and any later compilations.',
    ]);
  });

  it('skips the empty entries that the logger writes when out of memory', () => {
    const { module, warnings } = openWithWarnings(text.replace('"functions":[', '"functions":[{},'));
    expect(module.listFunctions()).toHaveLength(3);
    expect(warnings).toEqual([expect.stringContaining('skipped 1')]);
  });

  it('is recovered from a truncated gzip file, which is an error for other content', async () => {
    const readTruncatedGzip = (content: string) => {
      const file = join(createTestDirectory(), 'cut.gz');
      const compressedBytes = gzipSync(content);
      writeFileSync(file, compressedBytes.subarray(0, compressedBytes.length >> 1));
      return readModuleFile(file);
    };
    const warnings: string[] = [];
    const module = openModule(await readTruncatedGzip(text), { warn: (message) => warnings.push(message) });
    expect(module.listFunctions()[0].name).toBe('orders.js:21');
    expect(warnings).toEqual([expect.stringContaining('is truncated')]);
    await expect(readTruncatedGzip(`; ${text.replaceAll('"', '')}`)).rejects.toThrow(/gzip data is truncated/);
  });
});
