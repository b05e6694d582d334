import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { NEWEST_LLVM } from '../../../scripts/lib/llvm.ts';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const listChangedLines = (output: string) => output.split('\n').filter((line) => /^[-+]/.test(line));

it.each(['-pie', '-no-pie'])('diffs two binaries (%s) without the addresses that a new function moved', (linkFlag) => {
  const directory = createTestDirectory();
  const [before, after] = ['', 'int extra[99] = {1}; int pad(void) { return puts("pad") + extra[9]; }'].map(
    (prefix, index) => {
      const binary = join(directory, `app${index}`);
      const source = `int puts(const char *); ${prefix} int table[64];
        int main(int n) { while (n-- > 0) table[n] += puts("text"); return table[3]; }`;
      const flags = ['-O2', '-w', linkFlag === '-pie' ? '-fpie' : '-fno-pie', linkFlag];
      execFileSync(`clang-${NEWEST_LLVM}`, [...flags, '-x', 'c', '-', '-o', binary], { input: source });
      return binary;
    },
  );
  const { stdout } = runCli('assembly', after, '--diff', before);
  expect(stdout.match(/^@@ \w+/gm)).toEqual(['@@ pad']);
  expect(stdout).toContain('extra+36(%rip)');
});

it('diffs the caller of a function that LLVM inlines everywhere', () => {
  const directory = createTestDirectory();
  const [before, after] = [1000, 2000].map((constant) => {
    const file = join(directory, `${constant}.ll`);
    const define = (header: string, value: string) => `define ${header}(i32 %x) {\n  %y = ${value}\n  ret i32 %y\n}\n`;
    writeFileSync(
      file,
      define('internal i32 @leaf', `xor i32 %x, ${constant}`) +
        define('internal i32 @middle', 'call i32 @leaf(i32 %x)') +
        define('i32 @root', 'call i32 @middle(i32 %x)'),
    );
    return file;
  });
  const { stdout, stderr } = runCli('assembly', after, '--diff', before, '--function', 'leaf', '--lto');
  expect(stderr).toContain('its caller root is shown');
  expect(listChangedLines(stdout)).toEqual(['-  xorl    $1000, %eax', '+  xorl    $2000, %eax']);
});
