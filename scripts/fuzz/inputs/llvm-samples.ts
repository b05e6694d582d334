import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../lib/paths.js';
import { buildProgram, withTempDirectorySync, runOpt, runLlvm, runProgram } from '../../lib/llvm.ts';

/** One small program and its profile in each format that is read through LLVM's tools, as Latin-1 strings. */
export type LlvmSamples = Record<'ir' | 'bitcode' | 'raw' | 'indexed' | 'text', string>;

/** A sample profile for the same program, written from the format's documentation. */
export const SAMPLE_PROFILE = `main:3200:1
 1: 1
 3: 100
 3.1: 100 step:100
 5: 1
step:900:100
 1: 100
 2: 100 twice:75 thrice:25
 2: next:100
  0: 100
twice:150:75
 0: 75
`;

const LINE_COUNTS = Array.from({ length: 40 }, (_, index) => ({ line: index + 1, count: (index % 4) * 25 }));

/** Counts for every line of the same program. */
export const GCOV_REPORT = JSON.stringify({
  gcc_version: '12.2.0',
  files: [
    {
      file: '<stdin>',
      functions: [{ name: 'main', start_line: 20, execution_count: 1 }],
      lines: LINE_COUNTS.map(({ line, count }) => ({
        line_number: line,
        function_name: line < 20 ? undefined : 'main',
        count,
        branches: [{ count, throw: false }, { count: 0 }],
      })),
    },
  ],
});

export const CALLGRIND_LINES = `events: Ir\nfl=<stdin>\nfn=main\n${LINE_COUNTS.map(({ line, count }) => `${line} ${count}\n`).join('')}cfn=step\ncalls=1 3\n21 9\n`;

export const COMPILE_DATABASE = JSON.stringify(
  [
    { directory: '/src/my app', file: 'main.c', command: `ccache cc -O2 -DNAME='"a b"' -MD -MF main.d -c main.c` },
    { directory: 'build', file: '../shapes.cpp', arguments: ['clang++-19', '-c', '../shapes.cpp', '-o', 'shapes.o'] },
  ],
  null,
  2,
);

let cachedSamples: LlvmSamples | undefined;

export function getLlvmSamples(): LlvmSamples {
  return (cachedSamples ??= withTempDirectorySync((directory) => {
    const getPath = (name: string): string => join(directory, name);
    const readOutput = (name: string): string => readFileSync(getPath(name), 'latin1');
    const input = readFileSync(join(ROOT, 'test/fixtures/programs/counts.c'));
    const flags = ['-O1', '-gline-tables-only', '-fdebug-compilation-dir=.', '-S', '-emit-llvm'];
    const ir = runLlvm('clang', ['-x', 'c', ...flags, '-o', '-', '-'], { input });
    runLlvm('llvm-as', ['-o', getPath('bitcode')], { input: ir });
    const instrumented = runOpt(ir, ['-passes=pgo-instr-gen,instrprof']);
    const program = buildProgram(instrumented, getPath('program'), { link: ['-fprofile-generate', '-no-pie'] });
    runProgram('env', [`LLVM_PROFILE_FILE=${getPath('raw')}`, program]);
    runLlvm('llvm-profdata', ['merge', getPath('raw'), '-o', getPath('indexed')]);
    runLlvm('llvm-profdata', ['merge', '--text', getPath('raw'), '-o', getPath('text')]);
    return {
      ir,
      bitcode: readOutput('bitcode'),
      raw: readOutput('raw'),
      indexed: readOutput('indexed'),
      text: readOutput('text'),
    };
  }));
}
