import { abbreviateNames } from '../../../shared/abbreviate-name.ts';
import type { Page } from '../../../shared/api/call.ts';
import type {
  BlockDetail,
  FunctionRow,
  ListedFunction,
  Neighbor,
  WithDisplayName,
} from '../../../shared/api/functions.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { Edge } from '../../core/ir/edge.ts';
import { getRankedFunctions } from './function-rows.ts';
import { getDistinctNames, getShortName } from '../../services/function-names.ts';
import { getPage } from './paging.ts';
import { filterFunctions, withDisplayName } from './display-names.ts';
import { listProbeNotes } from '../../core/view/probe-notes.ts';
import type { Workspace } from '../workspace.ts';
import { toNullableCount } from '../../core/analysis/counts.ts';

/** What fits in the function list at its default width. */
const MAX_LISTED_NAME_LENGTH = 22;

export function listFunctions(workspace: Workspace, input: Input<'listFunctions'>): Page<ListedFunction> {
  const { step, filter, changedOnly } = input;
  const rows = workspace.getOrCompute(step, ['functions', filter, changedOnly], () =>
    filterFunctions(workspace, step, filter).filter((row) => row.changed || !changedOnly),
  );
  const page = getPage(rows, input);
  const names = getDistinctNames(page.rows.map(({ name }) => name));
  const abbreviations = abbreviateNames(names, MAX_LISTED_NAME_LENGTH);
  return {
    ...page,
    rows: page.rows.map((row, index) => ({
      ...withDisplayName(row),
      abbreviation: abbreviations.get(names[index]) ?? row.name,
    })),
  };
}

export function describeFunction(
  workspace: Workspace,
  { step, name }: Input<'describeFunction'>,
): (FunctionRow & WithDisplayName) | null {
  const functionRow = getRankedFunctions(workspace, step).find((row) => row.name === name);
  return functionRow ? withDisplayName(functionRow) : null;
}

export function describeBlock(workspace: Workspace, input: Input<'describeBlock'>): BlockDetail | null {
  const func = workspace.getFunctionWithCounts(input.step, input.name);
  const block = func?.blocks.find(({ label }) => label === input.block);
  if (!func || !block) return null;
  const guards = func.dialect.formatGuards?.(block) ?? [];
  const lines = block.getInstructions().map((instruction) => func.dialect.formatInstruction(instruction));
  const sources = block
    .getInstructions()
    .map((instruction) => workspace.getRevision(input.step).getSourceLocations(instruction));
  return {
    label: block.label,
    count: toNullableCount(block.count),
    estimated: block.estimated,
    text: guards.concat(lines).join('\n'),
    sources: [...guards.map(() => []), ...sources],
    predecessors: listNeighbors(block.predecessors, 'from'),
    successors: listNeighbors(block.successors, 'to'),
    probes: listProbeNotes(block, guards.length + 1),
  };
}

/** Returns one row per block at the `end` of `edges`, by descending count. */
function listNeighbors(edges: Edge[], end: 'from' | 'to'): Neighbor[] {
  const counts = new Map<string, number>();
  for (const edge of edges) counts.set(edge[end].label, (counts.get(edge[end].label) ?? 0) + edge.count);
  const rows = Array.from(counts, ([label, count]) => ({ label, count: toNullableCount(count) }));
  return rows.sort((a, b) => (b.count ?? 0) - (a.count ?? 0));
}

export function listShortNames(_workspace: Workspace, { names }: Input<'listShortNames'>): string[] {
  return names.map(getShortName);
}
