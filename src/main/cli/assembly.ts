import type { Command } from 'commander';
import type { AssemblyDiff } from '../../shared/assembly.ts';
import { alignOperands } from '../core/assembly/symbolic-text.ts';
import { InputError } from '../core/errors.ts';
import { toUnifiedLines } from '../core/view/text-diff.ts';
import { isElfFile } from '../platform/elf.ts';
import { isRegularFile, writeOutput } from '../platform/files.ts';
import type { MachineCode } from '../services/assembly/machine-code.ts';
import { addCodeOptions, addProfileOptions, withTrustedFlags, type InputOptions } from './input.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';
import { openInput } from './prepare-input.ts';
import { runInterruptible } from './subprocess.ts';

const LINE_PREFIXES = { same: ' ', removed: '-', added: '+', gap: '@@' };

interface AssemblyOptions extends InputOptions {
  diff?: string;
  lto?: boolean;
}

interface Build {
  code: MachineCode;
  /** Includes the functions of a module that have no symbol. */
  names: string[];
}

export function addAssemblyCommand(program: Command): void {
  const command = program
    .command('assembly')
    .description('print the machine code of a module or binary, or its difference from another')
    .argument('<file>', 'LLVM IR, bitcode or source to compile, or an ELF executable or shared library')
    .option('--function <name>', 'only this function')
    .option('--diff <baseline>', 'print what changed since this module or binary')
    .option('--lto', 'compile modules as whole programs, as for those in .hotbench/modules')
    .option('-o, --output <file>', 'the output file (default: standard output)');
  addCodeOptions(addProfileOptions(command)).action(async (file: string, options: AssemblyOptions) => {
    const build = await loadBuild(file, options);
    const baseline = options.diff === undefined ? undefined : await loadBuild(options.diff, options);
    const name = await resolveName(file, build.names.concat(baseline?.names ?? []), options.function);
    const lines = baseline ? await formatDiff(baseline.code, build.code, name) : await formatCode(build.code, name);
    writeOutput(options.output, lines.map((line) => `${escapeControlCharacters(line)}\n`).join(''));
  });
}

async function loadBuild(file: string, options: AssemblyOptions): Promise<Build> {
  const { compileMachineCode, readMachineCode } = await import('../services/assembly/machine-code.ts');
  if (isRegularFile(file) && isElfFile(file)) {
    const code = await runInterruptible((context) => readMachineCode(file, context));
    return { code, names: [...code.symbols] };
  }
  const { module } = await openInput(file, { ...options, function: undefined, output: undefined });
  const code = await runInterruptible((context) =>
    compileMachineCode(module, { isLinked: options.lto }, withTrustedFlags(context, options)),
  );
  return { code, names: [...code.symbols, ...module.listFunctions().map(({ name }) => name)] };
}

async function resolveName(file: string, names: string[], query: string | undefined): Promise<string | undefined> {
  if (query === undefined) return undefined;
  const { matchFunctionName } = await import('../services/function-names.ts');
  const name = matchFunctionName([...new Set(names)], query.replace(/^@/, ''), { file });
  if (name !== null) return name;
  const hint = 'A function that was inlined everywhere has no symbol in a binary: name its caller, or omit --function.';
  throw new InputError({ file, cause: `there is no function "${query}"`, hint });
}

async function formatCode(code: MachineCode, name: string | undefined): Promise<string[]> {
  const { findInliningCaller } = await import('../services/assembly/machine-code.ts');
  let symbols = name === undefined ? [...code.symbols] : [name];
  if (name !== undefined && !code.symbols.has(name)) {
    const caller = findInliningCaller(name, [code]);
    warnOfMissingSymbol(name, caller);
    symbols = caller === undefined ? [] : [caller];
  }
  return symbols.flatMap((symbol) => [
    `${symbol}:`,
    ...code
      .getInstructions(symbol)
      .flatMap(({ label, text }) => (label ? [`${label}:`] : []).concat(`  ${alignOperands(text)}`)),
  ]);
}

async function formatDiff(before: MachineCode, after: MachineCode, name: string | undefined): Promise<string[]> {
  const { diffAllAssembly, diffFunctionAssembly } = await import('../services/assembly/diff-assembly.ts');
  const diffs = name === undefined ? diffAllAssembly(before, after) : [diffFunctionAssembly(before, after, name)];
  if (name !== undefined && (diffs[0].caller !== null || diffs[0].symbols.length === 0)) {
    warnOfMissingSymbol(name, diffs[0].caller ?? undefined);
  }
  const lines = diffs.filter(({ text }) => text.hunks.length > 0).flatMap(formatSymbolDiff);
  return lines.length > 0 ? lines : ['The machine code is the same.'];
}

function formatSymbolDiff({ symbols, instructionCounts: { before, after }, text }: AssemblyDiff): string[] {
  const lines = toUnifiedLines(text).map(({ kind, text: line }) => LINE_PREFIXES[kind] + line);
  return [`@@ ${symbols.join(', ')}: ${before} -> ${after} instructions`].concat(lines);
}

function warnOfMissingSymbol(name: string, caller: string | undefined): void {
  printWarning(
    caller === undefined
      ? `LLVM removes ${name}, so it has no machine code`
      : `LLVM inlines or removes ${name} at every call, so its caller ${caller} is shown`,
  );
}
