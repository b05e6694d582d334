import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { readInput } from '../../../src/main/platform/files.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const TEXT = '; größe 𝛑\r\n';
const encodeUtf16 = () => Buffer.from(`\ufeff${TEXT}`, 'utf16le');

async function readBytes(content: Buffer) {
  const file = join(createTestDirectory(), 'input');
  writeFileSync(file, content);
  return (await readInput(file)).bytes;
}

it.each([
  ['little-endian', encodeUtf16()],
  ['big-endian', encodeUtf16().swap16()],
  ['compressed', gzipSync(encodeUtf16())],
])('reads %s UTF-16 as UTF-8', async (_, content) => {
  expect((await readBytes(content)).toString()).toBe(TEXT);
});

it('rejects UTF-16 that ends inside a code unit', async () => {
  await expect(readBytes(encodeUtf16().subarray(0, -1))).rejects.toThrow('UTF-16 text is truncated');
});

it('returns binary content unchanged', async () => {
  const content = Buffer.from('4243c0de0d0afffeefbbbf0d', 'hex');
  expect(await readBytes(content)).toEqual(content);
});
