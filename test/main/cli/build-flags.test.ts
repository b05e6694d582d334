import { execSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';

function createFiles(files: Record<string, string>) {
  const directory = createTestDirectory();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return (name: string) => join(directory, name);
}

const DENORMAL_PROGRAM = `int puts(const char *);
  volatile float value = 1e-38f;
  int main(void) { value = value / 100; puts(value == 0 ? "flushed" : "kept"); }`;

it('carries -ffast-math to record and, through an .ll file, to the link command', () => {
  const getPath = createFiles({ 'main.c': DENORMAL_PROGRAM });
  expect(runCli('record', getPath('main.c'), '--cflags=-ffast-math', '-o', getPath('app.ll')).stdout).toBe('flushed\n');
  const { stderr } = runCli('optimize', getPath('app.ll'), '-o', getPath('app.o'));
  const command = `${stderr.replace('Link it with: ', '').trim()} && ./program`;
  expect(execSync(command, { cwd: getPath('.'), encoding: 'utf8' })).toBe('flushed\n');
});

it('exports for the target of the source, and writes its dependency file', () => {
  const getPath = createFiles({ 'a.c': '#include "a.h"\nint get(void) { return 1; }', 'a.h': '' });
  runCli('optimize', getPath('a.c'), '--cflags=--target=aarch64-linux-gnu -MD', '-o', getPath('a.o'));
  const EM_AARCH64 = 183;
  expect(readFileSync(getPath('a.o')).readUInt16LE(18)).toBe(EM_AARCH64);
  expect(readFileSync(getPath('a.d'), 'utf8')).toMatch(/a\.o:[^]*a\.h/);
});

it('writes no output of a borrowed command line', () => {
  const getPath = createFiles({ 'a.c': 'int get(void) { return 1; }', 'b.rs': 'fn main() {}', app: 'original' });
  const { stderr } = runCli('print', getPath('a.c'), `--cflags=cc -MD -MF ${getPath('a.d')} -o ${getPath('app')}`);
  expect(stderr).toContain('not applied: -MD -MF');
  expect(runCli('print', getPath('b.rs'), `--cflags=-o ${getPath('app')}`).status).toBe(0);
  expect([readFileSync(getPath('app'), 'utf8'), existsSync(getPath('a.d'))]).toEqual(['original', false]);
});

it('rejects a stored flag that can execute code until the user repeats it', () => {
  const getPath = createFiles({ 'a.ll': 'define i32 @main() {\n  ret i32 0\n}\n' });
  const flag = `-B${getPath('.')}`;
  appendFileSync(getPath('a.ll'), `!hotbench.flags = !{!0}\n!0 = !{!"${flag}"}\n`);
  const args = ['record', getPath('a.ll'), '-o', getPath('out.ll')];
  expect(runCli(...args).stderr).toContain(`can execute code or write files: ${flag}`);
  expect(runCli(...args, `--link=${flag}`).status).toBe(0);
});

it('records the files before -- as one program', () => {
  const getPath = createFiles({
    'main.c': 'void show(char *); int main(int argc, char **argv) { show(argv[1]); }',
    'show.c': 'int puts(const char *); void show(char *text) { puts(text); }',
  });
  expect(runCli('record', getPath('main.c'), getPath('show.c'), '-o', getPath('a.ll'), '--', 'x.c').stdout).toBe(
    'x.c\n',
  );
});

it('records the chosen target of a compilation database, with the library and assembly that it needs', () => {
  const getPath = createFiles({
    'first.c': 'int get(void); int printf(const char *, ...); int main(void) { printf("%d", get()); }',
    'second.c': 'int get(void) { return 0; } int main(void) {}',
    'library.c': 'extern int value; int get(void) { return value; }',
    'unused.c': 'int missing(void); int call_missing(void) { return missing(); }',
    'value.S': '.data\n.globl value\nvalue: .long VALUE\n.section .note.GNU-stack,"",%progbits\n',
  });
  const entries = [
    'first.c first',
    'second.c second',
    'library.c static',
    'library.c shared',
    'unused.c static',
    'value.S static',
  ]
    .map((line) => line.split(' '))
    .map(([file, target]) => ({
      directory: '.',
      file,
      command: `cc -O2 -DVALUE=42 -o CMakeFiles/${target}.dir/${file}.o -c ${file}`,
    }));
  writeFileSync(getPath('compile_commands.json'), JSON.stringify(entries));
  const args = ['record', getPath('compile_commands.json'), '--run-commands', '-o', getPath('a.ll')];
  expect(runCli(...args).stderr).toContain('Choose one with --target: first, second');
  expect(runCli(...args, '--target', 'first').stdout).toBe('42');
});
