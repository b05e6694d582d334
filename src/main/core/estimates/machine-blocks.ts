import { groupBy } from '../group-by.ts';
import { sumCounts } from '../profile/profile.ts';
import { compareLocations, mergeLocations, type CallTarget, type LocationCount } from './line-profile.ts';

export interface InlineFrame {
  name: string;
  file: string;
  line: number;
  column: number;
  startLine: number;
}

export interface SampledInstruction {
  address: number;
  /** In llvm-objdump's syntax. */
  text: string;
  sampleCount: number;
  /** The function, then the functions that are inlined at this address. */
  frames: readonly InlineFrame[];
  callTargets?: CallTarget[];
}

/** The locations of one copy of a function in one file. `count` is in samples for each instruction. */
export interface FunctionCopy {
  frame: InlineFrame;
  sampleCount: number;
  locations: LocationCount[];
}

interface MachineBlock {
  sampleCount: number;
  instructionCount: number;
}

interface CodeLocation {
  frame: InlineFrame;
  sampleCount: number;
  instructionCounts: Map<MachineBlock, number>;
  callees: Map<string, InlineScope>;
  callTargets?: CallTarget[];
}

/** A function or one of its inlined copies, with its locations by file, line and column. */
type InlineScope = Map<string, CodeLocation>;

/** The jumps, returns and traps of x86, Arm and RISC-V. */
const TERMINATOR =
  /^(?:(?:notrack|bnd|repz?) )?(?:j(?!al)\w*|ret\w*|ud2|b|br|b\.?(?:eq|ne|[lg][teo]u?|[hl][si]|mi|pl|v[sc])z?|[ct]bn?z)(?: |$)/;
const PADDING = /^(?:(?:data16|cs) )*(?:nop\w*|int3)(?: |$)/;
const NOISE_SAMPLES = 2;
const BRANCH_TARGET = /^[^#]*\b0x([\da-f]+) </;

/**
 * Estimates the relative execution counts of the source locations of one machine function. All instructions of a basic
 * block execute equally often, so their samples are averaged, which removes most of the skid and latency of a timer.
 */
export function estimateLocationCounts(instructions: readonly SampledInstruction[]): FunctionCopy[] {
  const root: InlineScope = new Map();
  const scopes = [root];
  for (const [{ frames, sampleCount, callTargets }, block] of assignBlocks(instructions)) {
    let [scope, location]: [InlineScope, CodeLocation | undefined] = [root, undefined];
    for (const frame of frames) {
      if (location) {
        if (!location.callees.has(frame.name)) location.callees.set(frame.name, (scopes[scopes.length] = new Map()));
        scope = location.callees.get(frame.name) as InlineScope;
      }
      const key = `${frame.line} ${frame.column} ${frame.file}`;
      location = scope.get(key) ?? { frame, sampleCount: 0, instructionCounts: new Map(), callees: new Map() };
      scope.set(key, location);
    }
    if (!location) continue;
    location.sampleCount += sampleCount;
    if (callTargets) (location.callTargets ??= []).push(...callTargets);
    addInstructions(location.instructionCounts, block, 1);
  }
  // A callee's scope follows its caller's.
  return scopes.reverse().flatMap((scope) => {
    for (const location of scope.values()) addInlinedCalls(location);
    const locations = [...scope.values()].filter(({ frame }) => frame.line > 0);
    return Array.from(groupBy(locations, ({ frame }) => frame.file).values(), toFunctionCopy);
  });
}

/** Returns NaN unless the instruction is a direct jump or call. */
export function getDirectTarget({ text }: Pick<SampledInstruction, 'text'>): number {
  return parseInt(BRANCH_TARGET.exec(text)?.[1] ?? '', 16);
}

/** Adds half a sample, because a function that has samples was entered even if its first block has none. */
export function estimateEntryCount(instructions: readonly SampledInstruction[]): number {
  const block = assignBlocks(instructions).at(0)?.[1];
  return block ? (block.sampleCount + 0.5) / block.instructionCount : 0;
}

function assignBlocks(instructions: readonly SampledInstruction[]): [SampledInstruction, MachineBlock][] {
  const leaders = new Set<number>();
  instructions.forEach(({ text }, index) => {
    if (!TERMINATOR.test(text)) return;
    leaders.add(instructions.at(index + 1)?.address ?? NaN);
    leaders.add(getDirectTarget({ text }));
  });
  const groups: SampledInstruction[][] = [[]];
  for (const instruction of instructions) {
    if (leaders.has(instruction.address)) groups.push([]);
    if (!PADDING.test(instruction.text)) groups[groups.length - 1].push(instruction);
  }
  return groups.flatMap((group) => {
    const block = { sampleCount: sumWithoutStall(group), instructionCount: group.length };
    return group.map((instruction): [SampledInstruction, MachineBlock] => [instruction, block]);
  });
}

/**
 * An instruction with far more samples than the others of its block probably waits for a cache miss or a misprediction.
 * It gets the geometric mean of its samples and those of the runner-up.
 */
function sumWithoutStall(instructions: readonly SampledInstruction[]): number {
  const [largest = 0, ...others] = instructions.map(({ sampleCount }) => sampleCount).sort((a, b) => b - a);
  const limit = (others.at(0) ?? Infinity) + NOISE_SAMPLES;
  return sumCounts(others) + (largest > limit ? Math.sqrt(largest * limit) : largest);
}

/** An inlined call executes as often as the first location of its callee. */
function addInlinedCalls({ callees, instructionCounts }: CodeLocation): void {
  for (const callee of callees.values()) {
    const calleeLocations = [...callee.values()].filter(({ frame }) => frame.line > 0);
    const firstLocation = calleeLocations.sort((a, b) => compareLocations(a.frame, b.frame)).at(0);
    for (const [block, count] of firstLocation?.instructionCounts ?? [])
      addInstructions(instructionCounts, block, count);
  }
}

function toFunctionCopy(codeLocations: CodeLocation[]): FunctionCopy {
  const lines = Array.from(
    groupBy(codeLocations, ({ frame }) => frame.line),
    ([line, parts]) => {
      const instructionCounts = new Map<MachineBlock, number>();
      for (const part of parts)
        part.instructionCounts.forEach((count, block) => addInstructions(instructionCounts, block, count));
      return toLocationCounts({ line, column: 0 }, instructionCounts);
    },
  );
  const columns = codeLocations.map(({ frame, instructionCounts }) =>
    frame.column > 0 ? toLocationCounts(frame, instructionCounts) : [],
  );
  const calls = codeLocations.flatMap(({ frame: { line, column }, callTargets }) =>
    callTargets
      ? Array.from(new Set([0, column]), (key) => ({ line, column: key, count: 0, exposure: 1, callTargets }))
      : [],
  );
  return {
    frame: codeLocations[0].frame,
    sampleCount: sumCounts(codeLocations.map(({ sampleCount }) => sampleCount)),
    locations: mergeLocations([...lines, ...columns, calls].flat()),
  };
}

function toLocationCounts(
  { line, column }: Pick<LocationCount, 'line' | 'column'>,
  instructionCounts: ReadonlyMap<MachineBlock, number>,
): LocationCount[] {
  return Array.from(instructionCounts, ([block, exposure]) => ({
    line,
    column,
    count: block.sampleCount / block.instructionCount,
    exposure,
  }));
}

function addInstructions(instructionCounts: Map<MachineBlock, number>, block: MachineBlock, count: number): void {
  instructionCounts.set(block, (instructionCounts.get(block) ?? 0) + count);
}
