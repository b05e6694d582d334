import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ProfileMatch } from '../../shared/profile-match.ts';
import type { StepRequest } from '../../shared/pass-description.ts';
import { UsageError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import { formatRemarksFile } from '../report/remark-files.ts';
import { readInput, writeOutput } from '../platform/files.ts';
import { getDefaultPasses, optimizeModule, type OptimizeResult } from '../services/optimize.ts';
import { appendPath, resolveFunctionOption, addModuleCommand, type InputOptions } from './input.ts';
import { formatEstimateTable } from './estimates.ts';
import { printWarning } from './messages.ts';
import { openInput } from './prepare-input.ts';
import { writeModule } from './output.ts';
import type { ReportFlags } from './report.ts';
import { formatPassHelp } from './pass-help.ts';
import { createInstrumentation, type PassDiagnosticFlags } from './pass-diagnostics.ts';
import { normalizeRequest } from '../services/run-step.ts';
import { withProgress } from './progress.ts';

export interface StepFlags {
  passes?: string[];
  function?: string;
  blocks?: string[];
  set?: Record<string, string>;
  recipe?: string;
}

interface OptimizeOptions extends InputOptions, StepFlags, ReportFlags, PassDiagnosticFlags {
  output?: string;
  saveRecipe?: string;
  remarks?: string;
  report?: string;
  printEstimate?: boolean;
}

interface OptimizePlan {
  module: Module;
  match?: ProfileMatch;
  snapshot?: string;
  steps: StepRequest[];
}

export function addOptimizeCommand(program: Command): void {
  const command = addModuleCommand(program, 'optimize', 'run passes and write the module in its input format').option(
    '-o, --output <file>',
    'the output file (default: standard output); .bc and .o are compiled',
  );
  addStepOptions(command)
    .option('--save-recipe <file>', 'write the steps as a recipe')
    .option('--remarks <file>', 'write the remarks as JSON, or as CSV (.csv) or LLVM remarks YAML (.yaml)')
    .option('--report <file>', 'write an HTML report')
    .option('--report-source <file>', 'a source file that the report may quote; may be repeated', appendPath)
    .option('--report-time <file>', 'a time profile, whose flame graph the report shows')
    .option('--report-measurement <file>', 'output of `measure --json` for the report; may be repeated', appendPath)
    .option('--print-estimate', 'print the estimated cost and benefit of each pass to standard error')
    .option('--time-passes', 'print the time of each pass to standard error')
    .option('--verify-each', 'verify each function after every pass')
    .option('--print-after <pass|all>', 'print each function that the pass changes to standard error')
    .addHelpText('after', formatPassHelp)
    .action(optimizeFile);
}

export function addStepOptions(command: Command): Command {
  const recipe = new Option('--recipe <file>', 'run the steps of a recipe, one at a time');
  return command
    .option('--passes <a,b>', "the passes in order, or none (default: the format's pipeline)", parsePasses)
    .option('--function <name>', 'optimize only this function')
    .option('--blocks <a,b>', 'with --function: optimize only these blocks', parseList)
    .option('--set <pass.option=value>', 'set an option of a pass; may be repeated', addSetting)
    .addOption(recipe.conflicts(['passes', 'function', 'blocks', 'set']));
}

export async function buildStepRequest(module: Module, flags: StepFlags): Promise<StepRequest> {
  return normalizeRequest(module.format, {
    passes: flags.passes ?? getDefaultPasses(module),
    function: flags.function && (await resolveFunctionOption(module, flags.function)),
    blocks: flags.blocks,
    settings: flags.set,
  });
}

async function optimizeFile(file: string, options: OptimizeOptions): Promise<void> {
  if (options.report === undefined && (options.reportSource ?? options.reportMeasurement ?? options.reportTime)) {
    throw new UsageError('--report-source, --report-time and --report-measurement require --report.');
  }
  const plan = await (options.recipe === undefined
    ? planPasses(file, options)
    : planRecipe(file, options.recipe, options));
  const collectRemarks = (options.remarks ?? options.report ?? options.printEstimate) !== undefined;
  const request = {
    steps: plan.steps,
    collectRemarks,
    collectSummaries: options.report !== undefined,
    instrumentation: createInstrumentation(options),
  };
  const result = withProgress((progress) => optimizeModule(plan.module, request, { warn: printWarning, progress }));
  await writeModule(options.output, result.output, options);
  const remarks = result.steps.flatMap((step) => step.remarks);
  if (options.remarks !== undefined) writeOutput(options.remarks, formatRemarksFile(options.remarks, remarks));
  if (options.printEstimate) process.stderr.write(formatEstimateTable(remarks));
  if (options.saveRecipe !== undefined) writeOutput(options.saveRecipe, await formatPlanRecipe(plan));
  if (options.report !== undefined) writeOutput(options.report, await buildResultReport(plan, result, options));
}

async function planPasses(file: string, options: OptimizeOptions): Promise<OptimizePlan> {
  const { module, match } = await openInput(file, options);
  return { module, match, snapshot: options.snapshot, steps: [await buildStepRequest(module, options)] };
}

async function planRecipe(file: string, recipeFile: string, options: OptimizeOptions): Promise<OptimizePlan> {
  const { checkRecipeFormat, parseRecipe } = await import('../services/recipe.ts');
  const recipe = parseRecipe(await readInput(recipeFile));
  const snapshot = options.snapshot ?? recipe.snapshot;
  const { module, match } = await openInput(file, { ...options, snapshot });
  checkRecipeFormat(recipeFile, recipe, module);
  return { module, match, snapshot, steps: recipe.steps };
}

async function formatPlanRecipe({ module, snapshot, steps }: OptimizePlan): Promise<string> {
  const { serializeRecipe } = await import('../services/recipe.ts');
  return serializeRecipe({ format: module.format, snapshot, steps: steps.filter(({ passes }) => passes.length > 0) });
}

async function buildResultReport(
  plan: OptimizePlan,
  result: OptimizeResult,
  options: OptimizeOptions,
): Promise<string> {
  const { buildCommandReport } = await import('./report.ts');
  const recipe =
    options.recipe === undefined ? undefined : { fileName: options.recipe, text: await formatPlanRecipe(plan) };
  const steps = result.steps.filter(({ request }) => request.passes.length > 0);
  return buildCommandReport(plan.module, steps, options, { profileMatch: plan.match, recipe });
}

function parsePasses(text: string): string[] {
  return text === 'none' ? [] : parseList(text);
}

function parseList(text: string): string[] {
  return text.split(',').map((name) => name.trim());
}

function addSetting(text: string, settings: Record<string, string> = {}): Record<string, string> {
  const separatorIndex = text.indexOf('=');
  if (separatorIndex < 0) throw new InvalidArgumentError('Expected pass.option=value.');
  return { ...settings, [text.slice(0, separatorIndex)]: text.slice(separatorIndex + 1) };
}
