import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { runOpt, runLlvm, runProgram } from '../../scripts/lib/llvm.ts';
import type { CorpusName } from '../corpus/corpus.ts';
import { LONG_FUNCTION_GENERATORS } from '../lib/long-functions.ts';
import type { Suite, SuiteContext } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

const LLVM_PASSES = 'instsimplify,simplifycfg,dce';
const DRIVERS = join(ROOT, 'bench/corpus/drivers');
const SIZES = [5_000, 50_000];

const CLANG_INPUTS: Record<Exclude<CorpusName, 'rust'>, string[]> = {
  sqlite: ['sqlite.c', '-I', join(ROOT, 'node_modules/better-sqlite3/deps/sqlite3')],
  duktape: ['duktape.c', '-idirafter', '/usr/share'],
  stb: ['stb.c'],
  json: ['json.cpp', '-std=c++17'],
};

function runChecked([program, ...args]: string[]): string {
  const { stdout, stderr, status } = runProgram(program, args);
  if (status !== 0) throw new Error(`${program} failed:\n${stderr}`);
  return stdout;
}

/** Returns the unoptimized IR that the front end emits at -O2, with debug info. */
function emitFrontEndIr(name: CorpusName): string {
  if (name === 'rust') {
    const flags = '--edition=2021 -g -Copt-level=2 -Ccodegen-units=1 -Cno-prepopulate-passes --emit=llvm-ir=-';
    return runChecked(['rustc', ...flags.split(' '), join(DRIVERS, 'rust.rs')]);
  }
  const [file, ...flags] = CLANG_INPUTS[name];
  return runLlvm('clang', [
    ...'-O2 -g -Xclang -disable-llvm-passes -S -emit-llvm -o -'.split(' '),
    join(DRIVERS, file),
    ...flags,
  ]);
}

/** `ir` must be in LLVM's printed form. Debug values whose location is poison, undef or empty are not counted. */
function collectStatistics(ir: string): { instructionCount: number; debugValueCount: number } {
  const records = ir.match(/^ {4}#dbg_value\(.*/gm) ?? [];
  return {
    instructionCount: ir.match(/^ {2}[%a-z]/gm)?.length ?? 0,
    debugValueCount: records.filter((record) => !/ (poison|undef)[,)]|\(!\{\}/.test(record)).length,
  };
}

function compareWithLlvm(name: CorpusName, tempDirectory: string): string[] {
  const [input, output] = [join(tempDirectory, 'input.ll'), join(tempDirectory, 'output.ll')];
  const ir = runOpt(emitFrontEndIr(name), ['-passes=sroa']);
  writeFileSync(input, ir);
  runChecked(getHotbenchCommand('optimize', input, '--passes', 'simplify', '-o', output));
  const results = [ir, runOpt(ir, [`-passes=${LLVM_PASSES}`]), runOpt(readFileSync(output), ['-passes=verify'])];
  const [before, llvmStatistics, hotbenchStatistics] = results.map(collectStatistics);
  const removedCounts = [llvmStatistics, hotbenchStatistics].map(
    ({ instructionCount }) => before.instructionCount - instructionCount,
  );
  const percentage = `${Math.round((100 * removedCounts[1]) / removedCounts[0])}%`;
  const values = [
    before.instructionCount,
    ...removedCounts,
    percentage,
    llvmStatistics.debugValueCount,
    hotbenchStatistics.debugValueCount,
  ];
  return [name, ...values.map((value) => value.toLocaleString('en'))];
}

function measureScaling(pattern: string, { tempDirectory, roundCount }: SuiteContext): string[] {
  const commands = SIZES.map((size) => {
    const file = join(tempDirectory, `long-${size}.ll`);
    writeFileSync(file, LONG_FUNCTION_GENERATORS[pattern](size));
    return getHotbenchCommand('optimize', file, '--passes', 'simplify', '-o', join(tempDirectory, 'output.ll'));
  });
  const [shortSeconds, longSeconds] = timeProcesses(commands, roundCount).map(({ seconds }) => seconds);
  return [
    pattern,
    formatMilliseconds(shortSeconds),
    formatMilliseconds(longSeconds),
    formatRatio(longSeconds / shortSeconds),
  ];
}

export const runSuite: Suite = (context) => {
  console.log(`\n\`simplify\` against \`opt -passes=${LLVM_PASSES}\`, on front-end IR after \`sroa\`:\n`);
  const headings = [
    'Module',
    'Instructions',
    'opt removes',
    'Hotbench removes',
    'Fraction',
    'Debug values, opt',
    'Hotbench',
  ];
  console.log(
    formatMarkdownTable(
      headings,
      context.corpus.map(({ name }) => compareWithLlvm(name, context.tempDirectory)),
    ),
  );
  console.log('\nOne function with a repeated pattern, whole process:\n');
  const rows = Object.keys(LONG_FUNCTION_GENERATORS).map((pattern) => measureScaling(pattern, context));
  console.log(
    formatMarkdownTable(['Pattern', ...SIZES.map((size) => `${size.toLocaleString('en')} times`), 'Growth'], rows),
  );
};
