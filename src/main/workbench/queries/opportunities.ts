import type { WithDisplayName } from '../../../shared/api/functions.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { Opportunity, OptimizationOpportunities } from '../../../shared/api/overview.ts';
import { computeBenefit, createEstimate, sumAppliedEstimates } from '../../../shared/cost-estimate.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { Remark } from '../../../shared/remark.ts';
import { groupBy } from '../../core/group-by.ts';
import type { Module } from '../../core/ir/module.ts';
import { executeStep } from '../../services/optimize.ts';
import { computeGraphStats } from '../../core/view/graph-diff.ts';
import { getRankedFunctions } from './function-rows.ts';
import { shortenSymbols } from '../../services/function-names.ts';
import { withDisplayName } from './display-names.ts';
import { loadWithCounts } from '../../services/ranking.ts';
import { withCancellationPoints, type TaskContext } from '../../services/task-context.ts';
import type { Workspace } from '../workspace.ts';
import { PASS_TABLES } from '../../formats/registry.ts';

const MAX_LISTED_ROWS = 50;

type RawOpportunity = Omit<Opportunity, 'displayName' | 'signature'>;

/** The result of one pass for one function. */
interface DryRun {
  request: StepRequest & { function: string };
  opportunity: RawOpportunity | null;
  missedRemarks: Remark[];
  /** False if the result is part of a run on the whole module, whose functions share budgets and callees. */
  isExact: boolean;
}

const compareByWeightDescending = (a: Remark, b: Remark): number => (b.weight ?? 0) - (a.weight ?? 0);

/** Runs on the module only select the candidates. Each listed row comes from the same request as its preview. */
export function findOpportunities(
  workspace: Workspace,
  { step, passCount, settings = {} }: Input<'findOpportunities'>,
  context: TaskContext = {},
): OptimizationOpportunities {
  const module = workspace.getRevision(step);
  const passes = PASS_TABLES[module.format].passes.map(({ name }) => name);
  const dryRuns = passes.slice(0, passCount).flatMap((pass) => {
    const passSettings = Object.fromEntries(Object.entries(settings).filter(([key]) => key.startsWith(`${pass}.`)));
    const request = { passes: [pass], settings: passSettings };
    return workspace.getOrCompute(step, ['opportunities', request], () => dryRunOnModule(module, request, context));
  });
  const ranks = new Map(getRankedFunctions(workspace, step).map(({ name }, rank) => [name, rank]));
  const getRank = ({ name }: RawOpportunity): number => ranks.get(name) ?? 0;
  for (;;) {
    const opportunities = dryRuns
      .flatMap((dryRun) => (dryRun.opportunity ? { dryRun, row: dryRun.opportunity } : []))
      .sort(({ row: a }, { row: b }) => b.gain - a.gain || a.growth - b.growth || getRank(a) - getRank(b))
      .slice(0, MAX_LISTED_ROWS);
    const missedRemarks = dryRuns
      .flatMap((dryRun) => dryRun.missedRemarks.map((row) => ({ dryRun, row })))
      .sort((a, b) => compareByWeightDescending(a.row, b.row))
      .slice(0, MAX_LISTED_ROWS);
    const inexactRows = [...opportunities, ...missedRemarks].filter(({ dryRun }) => !dryRun.isExact);
    if (inexactRows.length === 0) {
      return {
        opportunities: opportunities.map(({ row }) => toDisplayRow(row)),
        missedRemarks: missedRemarks.map(({ row }) => toDisplayRow({ ...row, name: row.function })),
        pendingPasses: passes.slice(passCount ?? passes.length),
      };
    }
    for (const dryRun of new Set(inexactRows.map((entry) => entry.dryRun))) {
      const { after, remarks } = executeStep(module, dryRun.request, withCancellationPoints(context));
      // Updates the cached entry.
      Object.assign(dryRun, evaluateDryRun(module, after, dryRun.request, remarks), { isExact: true });
    }
  }
}

function dryRunOnModule(module: Module, request: StepRequest, context: TaskContext): DryRun[] {
  const { after, remarks } = executeStep(module, request, withCancellationPoints(context));
  const remarksByFunction = groupBy(remarks, (remark) => remark.function);
  return module.listFunctions().flatMap(({ name }) => {
    const functionRemarks = remarksByFunction.get(name);
    return functionRemarks ? evaluateDryRun(module, after, { ...request, function: name }, functionRemarks) : [];
  });
}

function evaluateDryRun(before: Module, after: Module, request: DryRun['request'], remarks: Remark[]): DryRun {
  const sortedRemarks = remarks.toSorted(compareByWeightDescending);
  const applied = sortedRemarks.filter(({ kind }) => kind === 'applied');
  const missedRemarks = sortedRemarks
    .filter((remark) => remark.kind === 'missed' && remark.function === request.function && (remark.weight ?? 0) > 0)
    .slice(0, MAX_LISTED_ROWS);
  const opportunity = applied.length > 0 ? evaluateOpportunity(before, after, request, applied) : null;
  return { request, opportunity, missedRemarks, isExact: false };
}

function toDisplayRow<Row extends { name: string; reason: string }>(row: Row): Row & WithDisplayName {
  return withDisplayName({ ...row, reason: shortenSymbols(row.reason) });
}

/** `remarks` are the applied remarks, by descending weight. */
function evaluateOpportunity(
  before: Module,
  after: Module,
  { passes: [pass], function: name }: DryRun['request'],
  remarks: Remark[],
): RawOpportunity {
  const statsBefore = computeGraphStats(loadWithCounts(before, name));
  const isRetained = after.listFunctions().some((info) => info.name === name);
  const statsAfter = isRetained ? computeGraphStats(loadWithCounts(after, name)) : statsBefore;
  const { hasCostEstimates } = PASS_TABLES[before.format];
  const estimate =
    hasCostEstimates && !before.hasRelativeCounts ? (sumAppliedEstimates(remarks) ?? createEstimate()) : null;
  const relativeGain = hasCostEstimates
    ? remarks.reduce((sum, { weight }) => sum + (weight ?? 0), 0)
    : Math.max((statsBefore.dynamicBranchCount ?? 0) - (statsAfter.dynamicBranchCount ?? Infinity), 0);
  const gain = estimate ? computeBenefit(estimate) : relativeGain;
  const growth = statsAfter.instructionCount - statsBefore.instructionCount;
  return { name, pass, reason: remarks[0].reason, gain, estimate, growth, appliedCount: remarks.length };
}
