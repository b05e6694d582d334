import type { Command } from 'commander';
import type { FunctionStats } from '../../shared/api/functions.ts';
import { UsageError } from '../core/errors.ts';
import { rankFunctionCosts } from '../core/samples/function-costs.ts';
import type { InputFile } from '../formats/format.ts';
import { detectProfileKind } from '../formats/input-kind.ts';
import { isDirectory, isRegularFile, writeOutput } from '../platform/files.ts';
import { toToolOptions } from '../services/task-context.ts';
import { readModuleFile } from '../services/module-files.ts';
import { rankFunctions } from '../services/ranking.ts';
import { addModuleCommand, type InputOptions } from './input.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';
import { openFile } from './prepare-input.ts';
import { addFilterOptions, hasFilterOption, loadSelection, type SampleOptions } from './sample-input.ts';
import { formatJson } from './serializers/json.ts';
import { serializeFunctionCost, serializeRankedFunction } from './serializers/ranking.ts';
import { formatTextTable } from './text-table.ts';
import { runInterruptible } from './subprocess.ts';
import { withProgress } from './progress.ts';

interface FunctionsOptions extends InputOptions, SampleOptions {
  json?: boolean;
  mangled?: boolean;
}

export function addFunctionsCommand(program: Command): void {
  const description = 'rank the functions of a module by executed instructions, or of a time profile by self time';
  addFilterOptions(addModuleCommand(program, 'functions', description))
    .argument('[profiles...]', 'more time profiles, to merge with the first')
    .option('--json', 'write JSON')
    .option('--mangled', 'do not demangle C++ and Rust symbols')
    .option('-o, --output <file>', 'the output file (default: standard output)')
    .action(async (path: string, additionalPaths: string[], options: FunctionsOptions) => {
      if (options.workspace !== undefined) return printFunctionCosts([path, ...additionalPaths], options);
      const { isTimeProfile } = await import('../services/samples/load.ts');
      // A pipe can be read only once.
      const source = isRegularFile(path) || isDirectory(path) ? path : await readModuleFile(path);
      if (!isDirectory(path) && (await isTimeProfile(source, options))) {
        return printFunctionCosts([source, ...additionalPaths], options);
      }
      if (additionalPaths.length > 0 || hasFilterOption(options)) {
        throw new UsageError(`${path} is not a time profile, so it cannot be merged or filtered.`);
      }
      const { ranking, unit } = await rankInput(path, source, options);
      const { demangleName, getShortName } = await import('../services/function-names.ts');
      if (options.json) return writeOutput(options.output, formatRankingJson(ranking, demangleName));
      const displayedRanking = ranking.map((func) => ({
        ...func,
        name: options.mangled ? func.name : getShortName(func.name),
      }));
      writeOutput(options.output, formatRankingTable(displayedRanking, unit));
    });
}

async function printFunctionCosts(sources: (string | InputFile)[], options: FunctionsOptions): Promise<void> {
  if (options.profile) throw new UsageError('--profile applies to a module. To merge time profiles, list them all.');
  const selection = await loadSelection(sources, options);
  const costs = rankFunctionCosts(selection);
  if (options.json) return writeOutput(options.output, formatJson(costs.map(serializeFunctionCost)));
  const { demangleName } = await import('../services/function-names.ts');
  const totalCost = costs.reduce((sum, { self }) => sum + self, 0);
  const formatCostFraction = (cost: number): string => `${((cost / totalCost) * 100).toFixed(2)}%`;
  const rows = costs.map(({ name, self, total }) => [
    formatCostFraction(self),
    formatCostFraction(total),
    String(self),
    options.mangled ? name : demangleName(name),
  ]);
  const { name, unit } = selection.event;
  const header = ['self', 'total', escapeControlCharacters(unit === 'events' ? name : unit), 'function'];
  writeOutput(options.output, formatTextTable([header, ...rows]));
}

async function rankInput(
  path: string,
  source: string | InputFile,
  options: InputOptions,
): Promise<{ ranking: FunctionStats[]; unit?: string }> {
  const file = typeof source !== 'string' ? source : isDirectory(path) ? null : await readModuleFile(path);
  if (file && detectProfileKind(file.bytes) === null) {
    const { module } = await openFile(file, options);
    return {
      ranking: withProgress((progress) => rankFunctions(module, { warn: printWarning, progress })),
      unit: module.countUnit,
    };
  }
  const { rankProfileFunctions, readProfileFiles } = await import('../services/llvm/profiles.ts');
  const profiles = file ? [file] : await readProfileFiles([path]);
  const ranking = await runInterruptible((context) =>
    rankProfileFunctions(profiles, { ...toToolOptions(context), binary: options.binary }),
  );
  printWarning(
    `ranking by counters or samples only. To rank by executed instructions, pass the code with --profile ${path}`,
  );
  return { ranking };
}

function formatRankingJson(ranking: FunctionStats[], demangle: (name: string) => string): string {
  return formatJson(ranking.map((func) => serializeRankedFunction(func, demangle(func.name))));
}

export function formatRankingTable(ranking: FunctionStats[], unit = 'weight'): string {
  const totalWeight = ranking.reduce((sum, { weight }) => sum + (weight ?? 0), 0);
  const rows = ranking.map(({ name, entryCount, weight, blockCount }) => [
    weight === null || totalWeight === 0 ? '?' : `${((weight / totalWeight) * 100).toFixed(1)}%`,
    String(weight ?? '?'),
    String(entryCount ?? '?'),
    String(blockCount),
    name,
  ]);
  return formatTextTable([['percent', unit, 'entries', 'blocks', 'function'], ...rows]);
}
