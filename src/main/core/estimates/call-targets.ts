import { groupBy } from '../group-by.ts';
import { sumCounts } from '../profile/profile.ts';
import { NONE, type SampleProfile } from '../samples/profile.ts';
import { estimateEntryCount, getDirectTarget, type SampledInstruction } from './machine-blocks.ts';

/** The indirect calls of x86, Arm and RISC-V. */
const INDIRECT_CALL = /^(?:(?:notrack|bnd) )?(?:call\w* \*|blr|blx|jalr)/;
/** A site with fewer samples in its callees gets no targets. */
const MIN_SITE_SAMPLES = 10;

/** The samples whose stack has a frame at the address `callee` directly above one at `caller`, in one library. */
export interface SampledCall {
  library: number;
  caller: number;
  callee: number;
  sampleCount: number;
}

export interface MachineFunction {
  symbol: string;
  /** Sorted by address. */
  instructions: SampledInstruction[];
}

/** `stackSamples` has the samples of each stack of `profile`, without those of its children. */
export function listSampledCalls({ stacks, frames }: SampleProfile, stackSamples: Float64Array): SampledCall[] {
  const totals = stackSamples.slice();
  const calls: SampledCall[] = [];
  for (let stack = totals.length - 1; stack >= 0; stack--) {
    const parent = stacks.parent[stack];
    if (parent === NONE || totals[stack] === 0) continue;
    totals[parent] += totals[stack];
    const [caller, callee] = [stacks.frame[parent], stacks.frame[stack]];
    const library = frames.library[callee];
    if (frames.library[caller] === library && frames.isInlined[callee] === 0)
      calls.push({
        library,
        caller: frames.address[caller],
        callee: frames.address[callee],
        sampleCount: totals[stack],
      });
  }
  return calls;
}

/**
 * Sets the `callTargets` of the indirect calls in `functions`, which are sorted by address. A callee's samples measure
 * its time, so each site gets the part of the callee's entry count that equals its part of those samples.
 */
export function addCallTargets(functions: readonly MachineFunction[], calls: readonly SampledCall[]): void {
  const code = functions.flatMap((func) => func.instructions.map((instruction) => ({ func, instruction })));
  const findCode = (address: number): (typeof code)[number] | undefined => {
    let low = 0;
    for (let high = code.length; low < high;) {
      const middle = (low + high) >> 1;
      if (code[middle].instruction.address <= address) low = middle + 1;
      else high = middle;
    }
    return code[low - 1];
  };
  const functionsByAddress = new Map(functions.map((func) => [func.instructions[0].address, func]));
  const callsByFunction = new Map(
    functions.map((func) => [
      func,
      groupBy(func.instructions, (instruction) =>
        INDIRECT_CALL.test(instruction.text) ? NONE : getDirectTarget(instruction),
      ),
    ]),
  );
  // A stack skips the caller of a function that has not set up its frame pointer, as in the prologue or in a leaf.
  const findOnlySite = (caller: MachineFunction, callee: MachineFunction): SampledInstruction | null => {
    const sites = callsByFunction.get(caller);
    const indirectCalls = sites?.get(NONE) ?? [];
    return indirectCalls.length === 1 && !sites?.has(callee.instructions[0].address) ? indirectCalls[0] : null;
  };
  const edges = calls.flatMap(({ caller, callee, sampleCount }) => {
    const [site, target] = [caller, callee].map(findCode);
    const isInside = (func: MachineFunction, address: number): boolean =>
      address <= (func.instructions.at(-1)?.address ?? NONE);
    if (!target || !isInside(target.func, callee)) return [];
    const call = site && isInside(site.func, caller) ? site.instruction : null;
    const skippedFunction = call && functionsByAddress.get(getDirectTarget(call));
    const isSkipped = skippedFunction && skippedFunction !== target.func;
    return { site: isSkipped ? findOnlySite(skippedFunction, target.func) : call, target: target.func, sampleCount };
  });
  const sumSamples = (group: typeof edges): number => sumCounts(group.map(({ sampleCount }) => sampleCount));
  const callsPerSample = new Map(
    Array.from(
      groupBy(edges, ({ target }) => target),
      ([target, group]) => [target, estimateEntryCount(target.instructions) / sumSamples(group)],
    ),
  );
  for (const [site, group] of groupBy(edges, (edge) => edge.site)) {
    if (!site || !INDIRECT_CALL.test(site.text) || sumSamples(group) < MIN_SITE_SAMPLES) continue;
    site.callTargets = Array.from(
      groupBy(group, ({ target }) => target),
      ([target, targetEdges]) => ({
        symbol: target.symbol,
        weight: sumSamples(targetEdges) * (callsPerSample.get(target) ?? 0),
      }),
    );
  }
}
