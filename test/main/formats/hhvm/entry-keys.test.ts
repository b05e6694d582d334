import { expect, it } from 'vitest';
import { openText } from '../../../support/hhvm.ts';

const ENTRY_TAG = 4n << 61n;

const reprintText = (text: string) => Buffer.concat([...openText(text).write({ reprint: true })]).toString();

function formatEntryRecord(argumentCount: number, id: number) {
  const key = ENTRY_TAG | (BigInt(argumentCount) << 32n) | 0x2an;
  const fields = ['src.sn = 0', 'src.funcName = add', `src.key = ${key}`, 'src.blocks = 1', `  00 0 0 ${key} 0`];
  return `Translation ${id} {\n  ${fields.join('\n  ')}\n  kind = 2 (TransProfile)\n}\n`;
}

it.each([
  [[2], ['@0e']],
  [
    [2, 1],
    ['@0a1e', '@0e'],
  ],
])('reads entry keys for %j arguments as %j, and reads them back', (argumentCounts, keys) => {
  const text = reprintText(`repo_schema = 0\n${argumentCounts.map(formatEntryRecord).join('')}`);
  expect(text.match(/(?<=^Block .*)@\w+/gm)).toEqual(keys);
  expect(reprintText(text)).toBe(text);
});
