import type { Input, Output } from '../../../shared/api/index.ts';
import type { CallTreeRow, FilterChoice, FlameGraph, TimeFunction } from '../../../shared/api/time.ts';
import type { TimeBreakdown } from '../../../shared/time.ts';
import { layoutFlameGraph } from '../../core/samples/flame-graph.ts';
import { getBaseName, NONE } from '../../core/samples/profile.ts';
import { computeProfileBreakdown } from '../../services/samples/time-profile.ts';
import type { Workspace } from '../workspace.ts';
import { getViewTree } from './call-trees.ts';
import { loadTimeProfile } from './stored-profiles.ts';

/** Bounds the time that the renderer takes to parse and draw a graph. */
const MAX_FLAME_BOXES = 12_000;
const MAX_FILTER_CHOICES = 100;
/** A top-down tree opens along the calls with this fraction of the total, to this depth. */
const MIN_EXPANDED_FRACTION = 0.2;
const MAX_EXPANDED_DEPTH = 16;

export function getTimeBreakdown(
  workspace: Workspace,
  { timeProfile, filter }: Input<'getTimeBreakdown'>,
): TimeBreakdown {
  const loaded = loadTimeProfile(workspace, timeProfile);
  const key = ['time breakdown', timeProfile, loaded.revision, filter];
  return workspace.memoize(key, () => computeProfileBreakdown(loaded, filter));
}

export function listTimeFilters(
  workspace: Workspace,
  { timeProfile }: Input<'listTimeFilters'>,
): Output<'listTimeFilters'> {
  const { events, threads, libraries, frames, stacks, samples } = loadTimeProfile(workspace, timeProfile).profile;
  const [threadWeights, libraryWeights] = [new Float64Array(threads.length), new Float64Array(libraries.length)];
  samples.weight.forEach((weight, row) => {
    threadWeights[samples.thread[row]] += weight;
    libraryWeights[frames.library[stacks.frame[samples.stack[row]]]] += weight;
  });
  const toChoice = (name: string, id: string): FilterChoice => ({
    value: id || name,
    label: id ? `${name} (${id})`.trim() : name,
  });
  return {
    event: events.map(({ name }) => toChoice(name, '')),
    thread: rankChoices(
      threads.map(({ name, threadId }) => toChoice(name, threadId)),
      threadWeights,
    ),
    process: rankChoices(
      threads.map(({ name, processId }) => toChoice(processId && name, processId)),
      threadWeights,
    ),
    library: rankChoices(
      libraries.map(({ path }) => toChoice(getBaseName(path), '')),
      libraryWeights,
    ),
  };
}

/** Of choices with one value, such as a process before and after `exec`, the heaviest is kept. */
function rankChoices(choices: FilterChoice[], weights: Float64Array): FilterChoice[] {
  const ranked = new Map<string, FilterChoice>();
  for (const index of [...choices.keys()].sort((a, b) => weights[b] - weights[a])) {
    const { value } = choices[index];
    if (value !== '' && weights[index] > 0 && !ranked.has(value)) ranked.set(value, choices[index]);
  }
  return [...ranked.values()].slice(0, MAX_FILTER_CHOICES);
}

export function getFlameGraph(workspace: Workspace, input: Input<'getFlameGraph'>): FlameGraph {
  const viewTree = getViewTree(workspace, input.view);
  const { tree } = viewTree;
  const root = input.root < tree.name.length ? input.root : 0;
  const ancestors: number[] = [];
  for (let node = tree.parent[root]; node !== NONE && ancestors.length < MAX_FLAME_BOXES; node = tree.parent[node])
    ancestors.push(node);
  const boxes = [
    ...ancestors.reverse().map((node) => ({ node, x: 0, width: 1 })),
    ...layoutFlameGraph(tree, input.minWidth, root, MAX_FLAME_BOXES),
  ];
  const matches = viewTree.matchNames(input.search);
  const describeFunction = viewTree.createDescriber(input, matches);
  const functions: TimeFunction[] = [];
  const functionIndexes: number[] = [];
  return {
    ...viewTree.computeTotals(matches),
    boxes: boxes.map(({ node, x, width }) => ({
      ...viewTree.describeNode(node),
      function: (functionIndexes[tree.name[node]] ??= functions.push(describeFunction(tree.name[node])) - 1),
      x,
      width,
    })),
    functions,
  };
}

/** With a search, only the stacks that contain a match are listed, and they are expanded down to it. */
export function listCallTreeRows(workspace: Workspace, input: Input<'listCallTreeRows'>): Output<'listCallTreeRows'> {
  const { view, offset, limit } = input;
  const viewTree = getViewTree(workspace, view);
  const { tree, subtreeEnds } = viewTree;
  const matches = viewTree.matchNames(input.search);
  const hasMatchBelow = new Uint8Array(matches ? tree.name.length : 0);
  for (let node = hasMatchBelow.length - 1; matches && node > 0; node--)
    hasMatchBelow[tree.parent[node]] |= hasMatchBelow[node] | matches[tree.name[node]];
  const toggledNodes = new Set(input.toggledNodes);
  const describeFunction = viewTree.createDescriber(input, matches);
  const pending: { node: number; parentIndex: number; isInMatch: boolean }[] = [];
  const pushChildren = (parent: number, parentIndex: number, isParentInMatch: boolean): void => {
    for (const node of viewTree.listChildren(parent).sort((a, b) => tree.total[a] - tree.total[b] || b - a)) {
      const isInMatch = isParentInMatch || matches?.[tree.name[node]] === 1;
      if (isInMatch || hasMatchBelow[node]) pending.push({ node, parentIndex, isInMatch });
    }
  };
  pushChildren(0, NONE, matches === null);
  const rows: CallTreeRow[] = [];
  let totalCount = 0;
  for (let item = pending.pop(); item; item = pending.pop(), totalCount++) {
    const { node, parentIndex, isInMatch } = item;
    const hasChildren = subtreeEnds[node] > node + 1;
    const isHot = tree.total[node] >= MIN_EXPANDED_FRACTION * tree.total[0] && tree.depth[node] <= MAX_EXPANDED_DEPTH;
    const isExpandedByDefault = matches ? !isInMatch : isHot && !view.isInverted;
    const isExpanded = hasChildren && isExpandedByDefault !== toggledNodes.has(node);
    if (totalCount >= offset && rows.length < limit)
      rows.push({
        ...viewTree.describeNode(node),
        ...describeFunction(tree.name[node]),
        hasChildren,
        isExpanded,
        parentIndex,
      });
    if (isExpanded) pushChildren(node, totalCount, isInMatch);
  }
  return { ...viewTree.computeTotals(matches), totalCount, rows };
}
