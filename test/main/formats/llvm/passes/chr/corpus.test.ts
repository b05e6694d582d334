import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkCorpusOutput, listCorpusPrograms } from '../../../../../support/corpus.ts';
import { interpretIr, verifyIr } from '../../../../../support/llvm.ts';
import { optimizeIr } from '../../../../../support/modules.ts';
import { hasShared, listSharedFiles, getSharedPath } from '../../../../../support/shared.ts';

const runChr = (path: string) => optimizeIr(readFileSync(path), { passes: ['chr'] });
const getTestFilePath = (name: string) => getSharedPath('data/llvm-tests/chr', name);

describe.skipIf(!hasShared)("LLVM's own tests (read from ../shared)", () => {
  it.each(listSharedFiles('data/llvm-tests', '.ll').map((path) => [basename(path), path]))('%s verifies', (_, path) => {
    const { module, text } = runChr(path);
    if (module.getChanges().length > 0) verifyIr(text);
    else expect(text).toBe(readFileSync(path, 'utf8'));
  });

  it('transforms every function of chr.ll that LLVM does', () => {
    const rows = readFileSync(getTestFilePath('expected.tsv'), 'utf8')
      .split('\n')
      .map((row) => row.split('\t'));
    const expected = rows
      .filter(([file, , transformed]) => file === 'chr.ll' && transformed === 'yes')
      .map((row) => row[1]);
    expect(expected).toHaveLength(22);
    expect(
      runChr(getTestFilePath('chr.ll'))
        .module.getChanges()
        .map((change) => change.function),
    ).toEqual(expect.arrayContaining(expected));
  });

  it('skips functions with convergent and noduplicate calls', () => {
    const { module, remarks } = runChr(getTestFilePath('chr-convergent.ll'));
    expect(module.getChanges()).toEqual([]);
    expect(remarks.map(({ code }) => code)).toEqual(['convergent', 'not-copyable']);
  });

  it('keeps the result of a select that another condition depends on', () => {
    const main = 'define i32 @main() {\n%r = call i1 @hoisted_later_select()\n%s = zext i1 %r to i32\nret i32 %s\n}';
    expect(interpretIr(`${runChr(getTestFilePath('chr-hoisted-select.ll')).text}\n${main}`).status).toBe(1);
  });
});

it.for(listCorpusPrograms())('$name still prints its expected output', (program, { skip }) => {
  skip(!program.isBuilt);
  const { text, remarks } = runChr(program.profiledPath);
  expect(remarks.some(({ kind }) => kind === 'applied')).toBe(true);
  verifyIr(text);
  checkCorpusOutput(program, text);
});
