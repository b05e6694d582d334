import path from 'node:path';
import packageJson from '../../../package.json' with { type: 'json' };
import type { FunctionStats } from '../../shared/api/functions.ts';
import type { GraphStats, GraphOptions } from '../../shared/graph.ts';
import type { Func } from '../core/ir/function.ts';
import type { Module } from '../core/ir/module.ts';
import { computeGraphStats, buildGraphDiff } from '../core/view/graph-diff.ts';
import { getComparableText, computeTextDiff } from '../core/view/text-diff.ts';
import type { ReportContent, ReportStep, SourceFile } from '../report/content.ts';
import { renderReportPage } from '../report/page.ts';
import { MAX_STEPS } from '../report/steps.ts';
import { readInput } from '../platform/files.ts';
import { shortenSymbols } from './function-names.ts';
import { summarizeFunction, type FunctionSummary } from './function-summary.ts';
import { compareByHotness, computeFunctionHotness, loadWithCounts, toFunctionStats } from './ranking.ts';
import type { StepResult } from './optimize.ts';

const MAX_DRAWN_FUNCTIONS = 8;
/** Limits each graph to a size that is legible on one page. */
const GRAPH_OPTIONS: GraphOptions = { maxNodes: 18 };

export interface ReportOptions extends Pick<
  ReportContent,
  'profileMatch' | 'projectBuild' | 'command' | 'inputNote' | 'recipe' | 'time'
> {
  measurements?: ReportContent['measurements'];
  /** Allowlist of the source files that the report may quote. */
  sourcePaths?: readonly string[];
}

/** Returns the HTML report for `steps` applied to `input`. */
export async function buildReport(
  input: Module,
  steps: readonly StepResult[],
  options: ReportOptions,
): Promise<string> {
  const { sourcePaths = [], measurements = [], ...content } = options;
  const summariesByStep = steps.map(({ inputSummaries }) => new Map(inputSummaries));
  return renderReportPage({
    ...content,
    moduleName: path.basename(input.fileName),
    generator: `${packageJson.productName} ${packageJson.version}`,
    countUnit: input.countUnit,
    functions: rankAndSummarize(input, summariesByStep.at(0) ?? new Map()),
    steps: steps.map((step, index) =>
      buildReportStep(
        steps[index - 1]?.after ?? input,
        step,
        summariesByStep[index],
        index < MAX_STEPS ? MAX_DRAWN_FUNCTIONS : 0,
      ),
    ),
    measurements,
    sources: await Promise.all([...new Set(sourcePaths.map((file) => path.resolve(file)))].map(readSource)),
    toDisplayName: shortenSymbols,
  });
}

async function readSource(file: string): Promise<SourceFile> {
  return { path: file, text: new TextDecoder().decode((await readInput(file)).bytes) };
}

/** Parses only the functions that are not in `summaries`, and adds them to it. */
function rankAndSummarize(module: Module, summaries: Map<string, FunctionSummary>): FunctionStats[] {
  const addSummary = (func: Func): unknown => summaries.set(func.name, summarizeFunction(func));
  const rows = module.listFunctions().map((info) => {
    const summary = summaries.get(info.name);
    return summary
      ? toFunctionStats(info, summary.weight)
      : computeFunctionHotness(module, info, undefined, addSummary);
  });
  return rows.sort(compareByHotness);
}

function buildReportStep(
  before: Module,
  { request, after, changed, remarks }: StepResult,
  summaries: ReadonlyMap<string, FunctionSummary>,
  maxDrawnCount: number,
): ReportStep {
  const [loadBefore, loadAfter] = [before, after].map(createFunctionLoader);
  const totals = { before: computeGraphStats(null), after: computeGraphStats(null) };
  let uncountedCount = 0;
  const ranked = changed.flatMap((name) => {
    const summary = summaries.get(name);
    if (summary) return { name, weight: summary.weight || 0, previousStats: summary.stats };
    const previous = loadBefore(name);
    const func = previous ?? loadAfter(name);
    return func
      ? { name, weight: summarizeFunction(func).weight || 0, previousStats: computeGraphStats(previous) }
      : [];
  });
  ranked.sort((a, b) => b.weight - a.weight || (a.name < b.name ? -1 : 1));
  const changes = ranked.flatMap(({ name, previousStats }, index) => {
    const current = loadAfter(name);
    const currentStats = computeGraphStats(current);
    const hasCounts = previousStats.dynamicBranchCount !== null && currentStats.dynamicBranchCount !== null;
    if (!hasCounts) uncountedCount++;
    addGraphStats(totals.before, previousStats, hasCounts);
    addGraphStats(totals.after, currentStats, hasCounts);
    if (index >= maxDrawnCount) return [];
    const previous = loadBefore(name);
    const text = computeTextDiff(getComparableText(before, previous), getComparableText(after, current));
    return { name, graph: buildGraphDiff(previous, current, GRAPH_OPTIONS), text };
  });
  if (uncountedCount > 0 && uncountedCount === ranked.length)
    totals.before.dynamicBranchCount = totals.after.dynamicBranchCount = null;
  return {
    request,
    remarks,
    changedFunctionCount: ranked.length,
    totals,
    unprofiledFunctionCount: uncountedCount,
    changes,
  };
}

function createFunctionLoader(module: Module): (name: string) => Func | null {
  const names = new Set(module.listFunctions().map(({ name }) => name));
  return (name) => (names.has(name) ? loadWithCounts(module, name) : null);
}

function addGraphStats(
  total: GraphStats,
  { blockCount, instructionCount, dynamicBranchCount }: GraphStats,
  hasCounts: boolean,
): void {
  total.blockCount += blockCount;
  total.instructionCount += instructionCount;
  if (hasCounts) total.dynamicBranchCount = (total.dynamicBranchCount ?? 0) + (dynamicBranchCount ?? 0);
}
