import type { ChangedFunction, NewCallee } from '../../../shared/api/diffs.ts';
import type { Input, Output } from '../../../shared/api/index.ts';
import type { GraphDiff } from '../../../shared/graph.ts';
import type { TextDiff } from '../../../shared/text-diff.ts';
import { assertDefined, UsageError } from '../../core/errors.ts';
import { buildGraphDiff } from '../../core/view/graph-diff.ts';
import { getComparableText, computeTextDiff } from '../../core/view/text-diff.ts';
import { createGraphDetails } from '../../services/graphs.ts';
import { selectFunctionsChangedBetween } from '../../store/changes.ts';
import { selectStepIdsThroughStep } from '../../store/steps.ts';
import { getRankedFunctions } from './function-rows.ts';
import { runPreview } from '../history/preview.ts';
import { withDisplayName } from './display-names.ts';
import { getVersionFunction, getVersionModule } from '../history/versions.ts';
import type { Workspace } from '../workspace.ts';

const MAX_LISTED_FUNCTIONS = 500;

export function diffGraphs(workspace: Workspace, { before, after, name, options }: Input<'diffGraphs'>): GraphDiff {
  const [previous, current] = [before, after].map((version) => getVersionFunction(workspace, version, name));
  if (!previous && !current)
    throw new UsageError(`Neither step has the function ${name}. Select other steps or another function.`);
  const [previousDetails, currentDetails] = [before, after].map((version, side) => {
    const func = [previous, current][side];
    return func && createGraphDetails(getVersionModule(workspace, version), func);
  });
  return buildGraphDiff(previous, current, options, (block) =>
    assertDefined(block.func === current ? currentDetails : previousDetails, 'revision of a block').getTitle(block),
  );
}

export function diffTexts(workspace: Workspace, { before, after, name }: Input<'diffTexts'>): TextDiff {
  const [first, second] = [before, after].map((version) => {
    const func = getVersionFunction(workspace, version, name);
    const text = getComparableText(getVersionModule(workspace, version), func);
    const ranges = func?.dialect.syntax.findBlockLines(text.split('\n')) ?? [];
    return {
      text,
      lines: func?.blocks.map(({ label }, index): [string, number] => [label, ranges[index].start]) ?? [],
    };
  });
  return { ...computeTextDiff(first.text, second.text), blockLines: { before: first.lines, after: second.lines } };
}

export function diffFunctions(workspace: Workspace, pair: Input<'diffFunctions'>): Output<'diffFunctions'> {
  const rows = listChangedFunctions(workspace, pair);
  const ranks = new Map(getRankedFunctions(workspace, pair.before.step).map(({ name }, rank) => [name, rank]));
  const getRank = ({ name }: ChangedFunction): number => ranks.get(name) ?? ranks.size;
  const listedRows = rows.sort((a, b) => getRank(a) - getRank(b)).slice(0, MAX_LISTED_FUNCTIONS);
  return { totalCount: rows.length, rows: listedRows.map(withDisplayName) };
}

export function listNewCallees(workspace: Workspace, input: Input<'listNewCallees'>): NewCallee[] {
  const addedFunctions = listChangedFunctions(workspace, input).filter(({ status }) => status === 'added');
  const func = addedFunctions.length > 0 ? getVersionFunction(workspace, input.after, input.name) : null;
  if (!func) return [];
  const operands = func.blocks.flatMap((block) => block.getInstructions()).flatMap(({ operands }) => operands);
  const constants = new Set(operands.flatMap((value) => (value.kind === 'constant' ? value.text : [])));
  const symbols = new Map(
    [...constants].map((text) => [func.dialect.syntax.resolveReference(func, text).function, text]),
  );
  return addedFunctions.flatMap(({ name }) => {
    const symbol = symbols.get(name);
    return symbol === undefined ? [] : [withDisplayName({ name, symbol })];
  });
}

function listChangedFunctions(workspace: Workspace, { before, after }: Input<'diffFunctions'>): ChangedFunction[] {
  const changedNames = after.request
    ? [...runPreview(workspace, after.step, after.request).changed]
    : listFunctionsDifferingBetween(workspace, before.step, after.step);
  const [previous, current] = [before, after].map(
    (version) =>
      new Set(
        getVersionModule(workspace, version)
          .listFunctions()
          .map(({ name }) => name),
      ),
  );
  return changedNames
    .filter((name) => previous.has(name) || current.has(name))
    .map((name) => ({ name, status: !previous.has(name) ? 'added' : current.has(name) ? 'changed' : 'removed' }));
}

function listFunctionsDifferingBetween(workspace: Workspace, firstStep: number, secondStep: number): string[] {
  const { store } = workspace;
  const steps = [firstStep, secondStep];
  const names = selectFunctionsChangedBetween(store, firstStep, secondStep);
  if (selectStepIdsThroughStep(store, Math.max(...steps)).includes(Math.min(...steps))) return names;
  // Two branches may have made the same change, with different metadata numbers.
  return workspace.getOrCompute(firstStep, ['differing functions', secondStep], () => {
    const modules = steps.map((step) => workspace.getRevision(step));
    const nameSets = modules.map((module) => new Set(module.listFunctions().map(({ name }) => name)));
    const getText = (side: number, name: string): string =>
      getComparableText(modules[side], nameSets[side].has(name) ? modules[side].load(name) : null);
    return names.filter((name) => getText(0, name) !== getText(1, name));
  });
}
