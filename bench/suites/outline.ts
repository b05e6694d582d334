import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOpt, runLlvm, runProgram } from '../../scripts/lib/llvm.ts';
import type { CorpusProgram } from '../corpus/corpus.ts';
import { countBranches } from '../lib/count-branches.ts';
import { findExecutedFunctions, countInstructionsInFunctions } from '../lib/function-sizes.ts';
import type { Suite, SuiteContext } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

const formatCount = (count: number): string => count.toLocaleString('en');

/** Returns the profiled IR unmodified, after `llvmPass` and after `hotbenchPass`. */
function buildVariants(program: CorpusProgram, llvmPass: string, hotbenchPass: string): string[] {
  const inputIr = readFileSync(program.profiledPath, 'utf8');
  const [node, ...args] = getHotbenchCommand('optimize', program.profiledPath, '--passes', hotbenchPass);
  const { stdout, stderr, status } = runProgram(node, args);
  if (status !== 0) throw new Error(stderr);
  return [inputIr, runOpt(inputIr, [`-passes=${llvmPass}`]), stdout];
}

function measureRunTimes(
  program: CorpusProgram,
  modules: string[],
  { roundCount, tempDirectory }: SuiteContext,
): string[] {
  const commands = modules.map((ir, index) => {
    const executable = join(tempDirectory, `${program.name}-${index}`);
    writeFileSync(`${executable}.ll`, ir);
    runLlvm('clang', ['-O2', '-w', `${executable}.ll`, '-o', executable, ...program.linkFlags]);
    checkOutput(program, runProgram(executable, ['test']).stdout);
    return [executable, 'test'];
  });
  return timeProcesses(commands, roundCount).map(({ seconds }) => formatMilliseconds(seconds));
}

function checkOutput(program: CorpusProgram, output: string): void {
  if (output !== program.readExpectedOutput('test')) throw new Error(`${program.name} printed\n${output}`);
}

function benchmarkOutlining(program: CorpusProgram, context: SuiteContext): string[] {
  const modules = buildVariants(program, 'hotcoldsplit', 'outline');
  const executedFunctions = findExecutedFunctions(modules[0]);
  const sizes = modules.map((ir) => formatCount(countInstructionsInFunctions(ir, executedFunctions)));
  return [program.name, ...sizes, ...measureRunTimes(program, modules, context)];
}

function benchmarkPartialInlining(program: CorpusProgram, context: SuiteContext): string[] {
  const modules = buildVariants(program, 'partial-inliner', 'partial-inline');
  const [before, ...after] = modules.map((ir) => {
    const { directCalls, output } = countBranches(ir, { link: program.linkFlags, args: ['test'] });
    checkOutput(program, output);
    return directCalls;
  });
  const savedCallCounts = after.map((calls) => formatCount(before - calls));
  return [program.name, formatCount(before), ...savedCallCounts, ...measureRunTimes(program, modules, context)];
}

export const runSuite: Suite = (context) => {
  const times = ['Time before', 'LLVM', 'Hotbench'];
  console.log('\n`outline` against `hotcoldsplit`: instructions in the functions that the training run entered,');
  console.log('and the time of the test workload after `clang -O2`:\n');
  const outliningRows = context.corpus.map((program) => benchmarkOutlining(program, context));
  console.log(formatMarkdownTable(['Program', 'Instructions before', 'LLVM', 'Hotbench', ...times], outliningRows));
  console.log('\n`partial-inline` against `partial-inliner`: direct calls that the test workload executes,');
  console.log('and its time after `clang -O2`:\n');
  const inliningRows = context.corpus.map((program) => benchmarkPartialInlining(program, context));
  console.log(formatMarkdownTable(['Program', 'Calls before', 'LLVM saves', 'Hotbench saves', ...times], inliningRows));
};
