import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from './paths.js';

export function readFixture(name: string): string {
  return readFileSync(join(ROOT, 'test/fixtures/hhvm', name), 'utf8');
}

/** Generates a translation-cache dump and gzipped annotations for the function in chained.txt and trans-cfg.dot. */
export function makeTcDump(formatVersion: 'current' | '2015'): { data: string; annotations: Buffer } {
  const values = [
    [' after code gen ', 'no newline ends this long listing '.repeat(9)],
    ['RegionDesc', readFixture('chained.txt')],
    ['TransCFG', readFixture('trans-cfg.dot')],
  ];
  let offset = 0;
  const rows = values.map(([title, value]) => {
    const row = `     ["${title}"] = file:tc_annotations.txt.gz:${offset}:${value.length}\n`;
    offset += formatVersion === '2015' ? gzipSync(value).length : value.length;
    return row;
  });
  const formatRecord = (id: number, kind: string, start: number, guard: string, annotations: string[] = []): string => {
    const key = ((id === 1 ? 4n : 0n) << 61n) | (BigInt(start) << 32n) | 0x2an;
    const source = formatVersion === '2015' ? `src.resumed = 0\n  src.bcStart = ${start}` : `src.key = ${key}`;
    const guards = guard ? `1\n    Local{0} :: ${guard} (DataTypeSpecific)` : '0';
    return `Translation ${id} {\n  src.funcName = A::f\n  ${source}\n  src.blocks = 1\n    ab12 0 ${start + 2}
  src.guards = ${guards}\n  kind = 3 (Trans${kind})\n  aLen = 0x10
  annotations = ${annotations.length}\n${annotations.join('')}  bcMapping = 0\n}\n\n`;
  };
  const data = [
    'repo_schema      = 1ce53e\na.base           = 0x1\n\ntotal_translations = 9\n\nTranslation -1 {\n}\n\n',
    formatRecord(1, 'Profile', 0, ''),
    formatRecord(2, 'Profile', 0, 'Dbl'),
    formatRecord(3, 'Profile', 0, 'Int'),
    formatRecord(4, 'Profile', 2, ''),
    formatRecord(5, 'Profile', 0, 'Str'),
    formatRecord(6, 'Optimize', 0, '', rows),
    formatRecord(7, 'Live', 0, 'Vec'),
    formatRecord(8, 'Live', 0, 'Dict'),
  ].join('');
  return { data, annotations: Buffer.concat(values.map(([, value]) => gzipSync(value))) };
}
