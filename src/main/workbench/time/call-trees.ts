import { LRUCache } from 'lru-cache';
import type {
  TimeFilter,
  TimeFunction,
  TimeHighlight,
  TimeNode,
  TimeTotals,
  TimeView,
} from '../../../shared/api/time.ts';
import { removeQualifiers } from '../../../shared/flame-style.ts';
import { createTextMatcher } from '../../../shared/text-matcher.ts';
import { buildCallTree, type CallTree } from '../../core/samples/call-tree.ts';
import { matchBaselineTotals } from '../../core/samples/flame-graph.ts';
import { mapFunctionOrigins, type FunctionOrigin } from '../../core/samples/function-origins.ts';
import type { SampleEvent } from '../../core/samples/profile.ts';
import { selectBaselineSamples, selectSamples } from '../../core/samples/select.ts';
import { demangleName } from '../../services/function-names.ts';
import { getFunctionKey, getShortFrameName } from '../../services/samples/frame-names.ts';
import { listOwnPaths } from '../../services/samples/time-profile.ts';
import { selectTimeProfile } from '../../store/time-profiles.ts';
import type { Workspace } from '../workspace.ts';
import { loadTimeProfile } from './stored-profiles.ts';

/** A tree can take hundreds of megabytes. Two allow switching between top-down and bottom-up. */
const MAX_CACHED_TREES = 2;
const treeCaches = new WeakMap<Workspace, LRUCache<string, ViewTree>>();

/** The call tree of a `TimeView`. */
export class ViewTree {
  readonly tree: CallTree;
  /** By node: the index that follows its subtree. */
  readonly subtreeEnds: Int32Array;
  readonly #event: SampleEvent;
  readonly #baselineTotals: Float64Array | null;
  readonly #origins: Map<string, FunctionOrigin>;
  readonly #demangledNames: string[] = [];
  readonly #functionKeys: string[] = [];

  constructor(workspace: Workspace, { timeProfile, filter, isInverted, baseline }: TimeView) {
    const { profile, binaries } = loadTimeProfile(workspace, timeProfile);
    const selection = selectSamples(profile, filter);
    const tree = (this.tree = buildCallTree(selection, { isInverted }));
    const buildBaselineTree = (id: number, baselineFilter: TimeFilter): CallTree =>
      buildCallTree(selectBaselineSamples(loadTimeProfile(workspace, id).profile, selection, baselineFilter), {
        isInverted,
      });
    this.#event = selection.event;
    this.#baselineTotals =
      baseline === undefined ? null : matchBaselineTotals(tree, buildBaselineTree(baseline, filter));
    this.#origins = mapFunctionOrigins(profile, listOwnPaths(binaries));
    const ends = (this.subtreeEnds = tree.parent.map((_, node) => node + 1));
    for (let node = ends.length - 1; node > 0; node--)
      ends[tree.parent[node]] = Math.max(ends[tree.parent[node]], ends[node]);
  }

  describeNode(node: number): TimeNode {
    const { depth, self, total } = this.tree;
    return { node, depth: depth[node], self: self[node], total: total[node], baseline: this.#baselineTotals?.[node] };
  }

  /** Returns a function that describes the function with the string index `name`. */
  createDescriber({ selectedFunction }: TimeHighlight, matches: Uint8Array | null): (name: number) => TimeFunction {
    const selectedKeys = (selectedFunction === null ? [] : [getFunctionKey(selectedFunction)]).flatMap((key) => [
      key,
      removeQualifiers(key),
    ]);
    return (name) => {
      const symbol = this.tree.strings[name];
      return {
        name: this.#getDemangledName(name) || 'all',
        shortName: getShortFrameName(symbol) || 'all',
        ...(this.#origins.get(symbol) ?? { category: 'own', library: '' }),
        isMatch: matches?.[name] === 1,
        isSelected:
          selectedKeys.length > 0 && selectedKeys.includes((this.#functionKeys[name] ??= getFunctionKey(symbol))),
      };
    };
  }

  /** Returns 1 for each string that matches `search`, or null if `search` is blank. */
  matchNames(search: string): Uint8Array | null {
    if (search.trim() === '') return null;
    const isMatch = createTextMatcher(search);
    return Uint8Array.from(this.tree.strings, (_, name) => Number(isMatch(this.#getDemangledName(name))));
  }

  computeTotals(matches: Uint8Array | null): TimeTotals {
    const { name, total, isEstimate } = this.tree;
    let matchedTotal = 0;
    for (let node = 1; matches && node < name.length; node = matches[name[node]] ? this.subtreeEnds[node] : node + 1) {
      if (matches[name[node]]) matchedTotal += total[node];
    }
    const baselineTotal = this.#baselineTotals?.[0] ?? null;
    return { event: this.#event, total: total[0], baselineTotal, matchedTotal, isEstimate };
  }

  listChildren(node: number): number[] {
    const children: number[] = [];
    for (let child = node + 1; child < this.subtreeEnds[node]; child = this.subtreeEnds[child]) children.push(child);
    return children;
  }

  #getDemangledName(name: number): string {
    return (this.#demangledNames[name] ??= demangleName(this.tree.strings[name]));
  }
}

export function getViewTree(workspace: Workspace, view: TimeView): ViewTree {
  const cache = treeCaches.get(workspace) ?? new LRUCache<string, ViewTree>({ max: MAX_CACHED_TREES });
  treeCaches.set(workspace, cache);
  const revisions = [view.timeProfile, view.baseline ?? []]
    .flat()
    .map((id) => selectTimeProfile(workspace.store, id).revision);
  const key = JSON.stringify([view, revisions]);
  const viewTree = cache.get(key) ?? new ViewTree(workspace, view);
  cache.set(key, viewTree);
  return viewTree;
}
