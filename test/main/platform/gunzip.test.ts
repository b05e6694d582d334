import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { decompressGzip } from '../../../src/main/platform/gunzip.ts';

const createGzipMembers = (...texts: string[]) => Buffer.concat(texts.map((text) => gzipSync(text)));

it.each([
  ['empty content', ['']],
  ['one member', ['text']],
  ['highly compressible text', ['a'.repeat(100_000)]],
  ['several members', ['a'.repeat(50_000), 'b']],
])('inflates %s up to the limit and returns null above it', async (_, texts) => {
  const text = texts.join('');
  expect(String(await decompressGzip(createGzipMembers(...texts), text.length))).toBe(text);
  expect(await decompressGzip(createGzipMembers(...texts, '!'), text.length)).toBeNull();
});

it('rejects highly compressed padding before reaching the limit', async () => {
  const padding = Array(80).fill(gzipSync(Buffer.alloc(1 << 20)));
  // Inflating this member would throw.
  const corruptMember = createGzipMembers('text').fill(1, 10);
  expect(await decompressGzip(Buffer.concat([...padding, corruptMember, Buffer.alloc(3 << 20)]), 2 ** 31)).toBeNull();
});

it('rejects truncated or corrupt data', async () => {
  const compressedBytes = createGzipMembers('define void @f() {\n  ret void\n}\n');
  await expect(decompressGzip(compressedBytes.subarray(0, -9), 1000)).rejects.toMatchObject({ code: 'Z_BUF_ERROR' });
  await expect(decompressGzip(compressedBytes.fill(1, 12, 20), 1000)).rejects.toMatchObject({ code: 'Z_DATA_ERROR' });
});
