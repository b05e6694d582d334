import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { HHVM_REMARK_CODES } from '../../src/main/formats/hhvm/passes/remark-codes.ts';
import { ION_REMARK_CODES } from '../../src/main/formats/ion/passes/remark-codes.ts';
import { LLVM_REMARK_CODES } from '../../src/main/formats/llvm/passes/remark-codes.ts';
import { PASS_MANAGER_REMARK_CODES } from '../../src/main/core/pass/remark-codes.ts';
import { runFileTest } from '../support/filetests.ts';
import { getLlvmToolName, runProgram } from '../support/llvm.ts';
import { createTestDirectory } from '../support/temporary.ts';

const REMARK_CODES = { llvm: LLVM_REMARK_CODES, ion: ION_REMARK_CODES, hhvm: HHVM_REMARK_CODES };
const testPaths = globSync('*/*.{ll,ion,hhvm}', { cwd: import.meta.dirname }).sort();
const getAbsolutePath = (path: string) => join(import.meta.dirname, path);
const runTestFile = (path: string) => runFileTest(basename(path), readFileSync(getAbsolutePath(path), 'utf8'));

it.each(testPaths)('%s', async (path) => {
  await expect(runTestFile(path).refreshedText).toMatchFileSnapshot(getAbsolutePath(path));
});

it.each(Object.entries(REMARK_CODES))('every %s remark code appears in a file test', (format, codes) => {
  const emittedCodes = testPaths
    .flatMap((path) => runTestFile(path).results)
    .flatMap((result) =>
      result.remarks.filter(({ code }) => result.format === format || code in PASS_MANAGER_REMARK_CODES),
    )
    .map(({ code }) => code);
  expect([...new Set(emittedCodes)].sort()).toEqual(Object.keys(codes).sort());
});

it("LLVM's verifier accepts every input and output", () => {
  const directory = createTestDirectory();
  const files = testPaths
    .filter((path) => path.endsWith('.ll'))
    .flatMap((path) => {
      const { input, results } = runTestFile(path);
      if (results.some(({ remarks }) => remarks.some(({ code }) => code === 'unreadable'))) return [];
      return [...new Set([input, ...results.map(({ output }) => output)])].map((ir, index) => {
        const file = join(directory, `${path.replace(/\W/g, '-')}.${index}.ll`);
        writeFileSync(file, ir);
        return file;
      });
    });
  // One process for all files: without the type map, llvm-link verifies each input, and `--only-needed` avoids clashes.
  const flags = ['--disable-debug-info-type-map', '--only-needed', '--suppress-warnings', '-o', join(directory, 'all')];
  expect(runProgram(getLlvmToolName('llvm-link'), [...flags, ...files])).toMatchObject({ status: 0, stderr: '' });
});
