import type { Input } from '../../../shared/api/index.ts';
import type { TimeLocation } from '../../../shared/api/time.ts';
import { removeQualifiers } from '../../../shared/flame-style.ts';
import { getBaseName, NONE, type SampleProfile } from '../../core/samples/profile.ts';
import { getFunctionKey } from '../../services/samples/frame-names.ts';
import type { Workspace } from '../workspace.ts';
import { getViewTree } from './call-trees.ts';
import { loadTimeProfile } from './stored-profiles.ts';

type SourceLine = NonNullable<TimeLocation['source']>;

/** Bounds the overloads and template instances that are parsed to find a source line. */
const MAX_SEARCHED_FUNCTIONS = 24;

export function findTimeLocation(
  workspace: Workspace,
  { step, target }: Input<'findTimeLocation'>,
): TimeLocation | null {
  const { profile } = loadTimeProfile(workspace, 'view' in target ? target.view.timeProfile : target.timeProfile);
  const names = 'view' in target ? listEnclosingNames(workspace, target, profile) : [target.name];
  const givenSource =
    'name' in target && target.file && target.line ? { file: target.file, line: target.line } : undefined;
  const functionsByKey = indexFunctions(workspace, step);
  for (const frameName of names) {
    const key = getFunctionKey(frameName);
    const candidates = functionsByKey.get(key) ?? [];
    const searchedNames = candidates.includes(frameName) ? [frameName] : candidates.slice(0, MAX_SEARCHED_FUNCTIONS);
    const source = searchedNames.length > 0 ? (givenSource ?? findHottestLine(profile, frameName)) : undefined;
    for (const name of searchedNames) {
      const location = source && findSourceLine(workspace, step, name, source);
      if (location) return location;
    }
    const name = searchedNames.find((candidate) => getFunctionKey(candidate) === key);
    if (name !== undefined) return { function: name };
  }
  return null;
}

/** Whether a function of the revision `step`, other than `main`, has samples in `profile`. */
export function hasSampledFunction(workspace: Workspace, step: number, { frames, strings }: SampleProfile): boolean {
  const functionsByKey = indexFunctions(workspace, step);
  const isDistinctive = (key: string): boolean => key !== 'main' || functionsByKey.size === 1;
  return [...new Set(frames.name)]
    .map((name) => getFunctionKey(strings[name]))
    .some((key) => isDistinctive(key) && functionsByKey.get(key)?.some((name) => getFunctionKey(name) === key));
}

/** Returns the node's function and, while that was inlined, its callers: the module may have only those. */
function listEnclosingNames(
  workspace: Workspace,
  { view, node }: Extract<Input<'findTimeLocation'>['target'], { node: number }>,
  { frames, strings }: SampleProfile,
): string[] {
  const { tree } = getViewTree(workspace, view);
  const inlinedNames = new Set(
    Array.from(
      frames.name.filter((_, frame) => frames.isInlined[frame] === 1),
      (name) => strings[name],
    ),
  );
  const names = [tree.strings[tree.name[node]] ?? ''];
  for (
    let caller = tree.parent[node] ?? NONE;
    !view.isInverted && caller > 0 && inlinedNames.has(names[names.length - 1]);
    caller = tree.parent[caller]
  )
    names.push(tree.strings[tree.name[caller]]);
  return names;
}

/** The functions of a revision by key, and by the unqualified name that line tables have. Most often called first. */
function indexFunctions(workspace: Workspace, step: number): Map<string, string[]> {
  return workspace.getOrCompute(step, ['functions by key'], () => {
    const functions = workspace.getRevision(step).listFunctions();
    const index = new Map<string, string[]>();
    for (const { name } of functions.toSorted((a, b) => (b.entryCount || 0) - (a.entryCount || 0))) {
      const key = getFunctionKey(name);
      for (const alias of new Set([key, removeQualifiers(key)])) {
        const names = index.get(alias) ?? [];
        names.push(name);
        index.set(alias, names);
      }
    }
    return index;
  });
}

/** Returns the line of function `name` with the most samples of the default event, including those of its callees. */
function findHottestLine({ frames, stacks, samples, strings }: SampleProfile, name: string): SourceLine | undefined {
  const totals = new Float64Array(stacks.frame.length);
  samples.stack.forEach((stack, row) => (totals[stack] += samples.event[row] === 0 ? samples.weight[row] : 0));
  const nameIndex = strings.indexOf(name);
  const lines = new Map<string, SourceLine & { weight: number }>();
  for (let stack = totals.length - 1; stack >= 0; stack--) {
    if (stacks.parent[stack] !== NONE) totals[stacks.parent[stack]] += totals[stack];
    const frame = stacks.frame[stack];
    if (frames.name[frame] !== nameIndex || frames.line[frame] === 0) continue;
    const [file, line] = [strings[frames.file[frame]], frames.line[frame]];
    const key = `${line} ${file}`;
    lines.set(key, { file, line, weight: (lines.get(key)?.weight ?? 0) + totals[stack] });
  }
  return [...lines.values()].sort((a, b) => b.weight - a.weight).at(0);
}

/** Returns the hottest block of function `name` that has code from `source`. */
function findSourceLine(workspace: Workspace, step: number, name: string, source: SourceLine): TimeLocation | null {
  const module = workspace.getRevision(step);
  const blocks = workspace.getFunctionWithCounts(step, name)?.blocks ?? [];
  for (const block of blocks.toSorted((a, b) => (b.count || 0) - (a.count || 0))) {
    const location = block
      .getInstructions()
      .flatMap((instruction) => module.getSourceLocations(instruction))
      .find(({ file, line }) => line === source.line && getBaseName(file) === getBaseName(source.file));
    if (location) return { function: name, block: block.label, source: { file: location.file, line: location.line } };
  }
  return null;
}
