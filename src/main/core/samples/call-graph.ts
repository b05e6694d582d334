import { ProfileBuilder } from './builder.ts';
import { NONE } from './profile.ts';
import type { SampleSelection } from './select.ts';

/** A cost below this fraction of the total is not divided among callers, which bounds the number of stacks. */
const MIN_DIVIDED_FRACTION = 1e-4;

/** Inclusive costs by caller and callee, which are indexes of function names. */
type CallCosts = Map<number, Map<number, number>>;

interface Caller {
  name: number;
  cost: number;
}

/**
 * Divides each function's self cost among its callers, in proportion to their calls' inclusive costs, and so on up to
 * the roots. Self costs stay exact. Back edges of the call graph are omitted.
 */
export function estimateStacks(selection: SampleSelection): Pick<SampleSelection, 'profile' | 'stackWeights'> {
  const { strings, stacks, frames } = selection.profile;
  const callersByName = listAcyclicCallers(sumCallCosts(selection));
  const selfCosts = new Float64Array(strings.length);
  selection.stackWeights.forEach((weight, stack) => (selfCosts[frames.name[stacks.frame[stack]]] += weight));
  const minDividedCost = selfCosts.reduce((sum, cost) => sum + cost) * MIN_DIVIDED_FRACTION;

  const builder = new ProfileBuilder();
  const frameByName: number[] = [];
  const path: number[] = [];
  const pending = Array.from(selfCosts, (cost, name) => ({ name, cost, depth: 0 }));
  for (let item = pending.pop(); item; item = pending.pop()) {
    const { name, cost, depth } = item;
    if (cost === 0) continue;
    path.length = depth;
    path.push((frameByName[name] ??= builder.addFrame({ name: strings[name] })));
    const callers = callersByName.get(name) ?? [];
    if (callers.length === 0) {
      const stack = path.reduceRight((parent, frame) => builder.addStack(parent, frame), NONE);
      builder.addSample(stack, 0, 0, cost);
      continue;
    }
    const incomingCost = callers.reduce((sum, caller) => sum + caller.cost, 0);
    let remainder = cost;
    for (const caller of callers.slice(1)) {
      const share = Math.floor((cost * caller.cost) / incomingCost);
      if (share < minDividedCost) break;
      pending.push({ name: caller.name, cost: share, depth: depth + 1 });
      remainder -= share;
    }
    pending.push({ name: callers[0].name, cost: remainder, depth: depth + 1 });
  }
  const profile = builder.build();
  const stackWeights = new Float64Array(profile.stacks.frame.length);
  profile.samples.stack.forEach((stack, row) => (stackWeights[stack] = profile.samples.weight[row]));
  return { profile, stackWeights };
}

/** Excludes direct recursion, whose cost the outermost call already includes. */
export function sumCallCosts({ profile: { calls, frames }, callRows }: SampleSelection): CallCosts {
  const costs: CallCosts = new Map();
  for (const row of callRows) {
    const [caller, callee] = [frames.name[calls.caller[row]], frames.name[calls.callee[row]]];
    if (caller === callee) continue;
    const callees = costs.get(caller) ?? new Map<number, number>();
    costs.set(caller, callees.set(callee, (callees.get(callee) ?? 0) + calls.weight[row]));
  }
  return costs;
}

/** Returns each function's callers by descending cost, excluding the back edges of a DFS from the roots. */
function listAcyclicCallers(costs: CallCosts): Map<number, Caller[]> {
  const calledNames = new Set([...costs.values()].flatMap((callees) => [...callees.keys()]));
  const roots = [...costs.keys()].sort((a, b) => Number(calledNames.has(a)) - Number(calledNames.has(b)));
  const callersByName = new Map<number, Caller[]>();
  const isOnPath = new Map<number, boolean>();
  const path: { name: number; callees: [number, number][] }[] = [];
  const enterFunction = (name: number): void => {
    if (isOnPath.has(name)) return;
    isOnPath.set(name, true);
    callersByName.set(name, []);
    path.push({ name, callees: [...(costs.get(name) ?? [])].sort((a, b) => a[1] - b[1]) });
  };
  for (const root of roots) {
    enterFunction(root);
    for (let caller = path.at(-1); caller; caller = path.at(-1)) {
      const [callee, cost] = caller.callees.pop() ?? [NONE, 0];
      if (callee === NONE) {
        isOnPath.set(caller.name, false);
        path.pop();
      } else if (!isOnPath.get(callee)) {
        enterFunction(callee);
        callersByName.get(callee)?.push({ name: caller.name, cost });
      }
    }
  }
  for (const callers of callersByName.values()) callers.sort((a, b) => b.cost - a.cost);
  return callersByName;
}
