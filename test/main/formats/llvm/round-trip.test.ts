import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { listCorpusPrograms } from '../../../support/corpus.ts';
import { normalizeIr } from '../../../support/llvm.ts';
import { exportBytes, openIr } from '../../../support/modules.ts';
import { hasShared, listSharedFiles } from '../../../support/shared.ts';

function expectRoundTrip(path: string) {
  const input = readFileSync(path);
  const module = openIr(input);
  expect(exportBytes(module).equals(input)).toBe(true);
  const printedBytes = exportBytes(module, { reprint: true });
  if (!printedBytes.equals(input)) expect(normalizeIr(printedBytes) === normalizeIr(input)).toBe(true);
}

describe.skipIf(!hasShared)("LLVM's regression tests (read from ../shared)", () => {
  it.each(listSharedFiles('data/llvm-tests', '.ll').map((path) => [basename(path), path]))('%s', (_, path) =>
    expectRoundTrip(path),
  );
});

describe('the corpus', () => {
  it.for(listCorpusPrograms())('$name', (program, { skip }) => {
    skip(!program.isBuilt);
    expectRoundTrip(program.profiledPath);
  });
});
