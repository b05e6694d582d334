import type { Loop, LoopForest } from '../../../core/analysis/loops.ts';
import { assertDefined, InputError } from '../../../core/errors.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getIntType, VOID } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';
import { HISTOGRAM_WORDS, MISS_COUNTS_WORDS } from '../../../core/profile/probe-table.ts';
import { splitEdge } from '../../../core/transform/blocks.ts';
import { makeBinary, makeCall, makeInstruction, makePhi, withDebugLocation, withName } from '../ir/build.ts';
import { makeIntConstant, makeSymbolAddress } from '../ir/constants.ts';
import { declareFunction } from '../ir/declarations.ts';
import { isFuncletPad } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { getFunctionAttributes } from '../transform/function-attributes.ts';
import { selectCountSites, selectProbeSites, type ProbeSite } from './select-sites.ts';

const I64 = getIntType(64);
const ZERO = makeIntConstant(I64, 0);

/** Fewer executions say nothing about a site, even if the whole profile is so small that it counts as hot. */
const MIN_PROBED_COUNT = 100;

export interface Probe {
  kind: ProbeSite['kind'];
  /** The index of the probed instruction in its function, in layout order. */
  instructionIndex: number;
  /** The index of the probe's first word in the table. */
  offset: number;
}

export interface ProbePlan {
  probesByFunction: Map<string, Probe[]>;
  tableWordCount: number;
}

export interface ProbeOptions {
  /** Also counts the hot functions again. Once LLVM has inlined and rotated loops, its weights are only estimates. */
  recounts: boolean;
}

/** Adds calls to the probe runtime at the hot sites of `module`, which must have a profile. Their words start at `firstOffset`. */
export function insertProbes(module: LlvmModule, firstOffset: number, { recounts }: ProbeOptions): ProbePlan {
  const plan: ProbePlan = { probesByFunction: new Map(), tableWordCount: firstOffset };
  const minCount = Math.max(module.profileThresholds.hot, MIN_PROBED_COUNT);
  for (const info of module.listFunctions()) {
    if (!(info.entryCount > 0) || module.getBlockCountUpperBound(info) < minCount) continue;
    const func = loadProbeableFunction(module, info.name);
    if (!func) continue;
    module.computeCounts(func);
    const sites = selectProbeSites(module, func, minCount);
    if (recounts && func.blocks.some(({ count }) => count >= minCount)) sites.push(...selectCountSites(func));
    if (sites.length === 0) continue;
    const indexes = new Map(listInstructions(func).map((instruction, index) => [instruction, index]));
    const probes = sites.map((site): Probe => {
      const offset = plan.tableWordCount;
      plan.tableWordCount += getWordCount(site);
      return { kind: site.kind, instructionIndex: assertDefined(indexes.get(site.instruction), 'index'), offset };
    });
    // Splitting an edge invalidates the loop forest, so find all exits first.
    const insertions = sites.map((site, index) => prepareInsertion(module, site, probes[index].offset));
    for (const insertProbe of insertions) insertProbe();
    module.save(func);
    plan.probesByFunction.set(func.name, probes);
  }
  return plan;
}

export function listInstructions(func: Func): Instruction[] {
  return func.blocks.flatMap((block) => block.getInstructions());
}

/** In a funclet, a call needs an operand bundle. An unparsable function is passed through, as by every pass. */
function loadProbeableFunction(module: LlvmModule, name: string): Func | null {
  try {
    const func = module.load(name);
    const hasFunclets = func.blocks.some(({ firstNonPhi }) => firstNonPhi && isFuncletPad(firstNonPhi));
    const attributes = getFunctionAttributes(module, func);
    return hasFunclets || attributes.has('naked') || attributes.has('presplitcoroutine') ? null : func;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

function getWordCount({ kind, instruction }: ProbeSite): number {
  if (kind === 'target' || kind === 'store') return 0;
  if (kind === 'entries') return 1;
  if (kind === 'outcomes') return instruction.op === 'switch' ? instruction.operands.length : 2;
  if (kind === 'branch' || kind === 'select') return MISS_COUNTS_WORDS;
  return kind === 'load' ? MISS_COUNTS_WORDS + 2 * HISTOGRAM_WORDS : HISTOGRAM_WORDS;
}

function prepareInsertion(module: LlvmModule, site: ProbeSite, offset: number): () => void {
  if (site.kind === 'trips') return prepareTripCounter(module, site.loops, site.loop, offset);
  if (!('value' in site)) return () => insertOutcomeCounters(module, site, offset);
  const { kind, instruction, value } = site;
  const entryPoint = ['branch', 'select', 'target', 'load', 'store'].includes(kind) ? kind : 'value';
  return () => {
    const before = kind === 'result' ? assertDefined(instruction.next, 'instruction after a call') : instruction;
    insertProbeCall(module, entryPoint, offset, value, before);
  };
}

/** A switch has a counter for each successor. A branch or select has one for false and then one for true. */
function insertOutcomeCounters(module: LlvmModule, { kind, instruction }: ProbeSite, offset: number): void {
  if (kind === 'entries') return insertProbeCall(module, 'outcome', offset, ZERO, instruction);
  if (instruction.op !== 'switch')
    return insertProbeCall(module, 'outcome', offset, instruction.operands[0], instruction);
  instruction.parent.successors.forEach((edge, arm) =>
    insertProbeCall(module, 'outcome', offset + arm, ZERO, splitEdge(edge, 'probe.case').terminator),
  );
}

/** Counts the executions of the header of `loop` in a phi, and reports the count on each exit edge that was taken. */
function prepareTripCounter(module: LlvmModule, loops: LoopForest, loop: Loop, offset: number): () => void {
  const { header } = loop;
  const isBackEdge = header.predecessors.map(({ from }) => loops.contains(loop, from));
  const exits = loops
    .getLoopBlocks(loop)
    .filter(({ terminator }) => terminator.op === 'br' || terminator.op === 'switch')
    .flatMap(({ successors }) => successors.filter(({ to, count }) => count > 0 && !loops.contains(loop, to)));
  return () => {
    const counter = header.insert(withName('probe.trips', makePhi(I64)), header.first);
    const tripCount = withName('probe.trips', makeBinary('add', counter, makeIntConstant(I64, 1)));
    header.insert(tripCount, header.terminator);
    counter.setOperands(isBackEdge.map((isInLoop) => (isInLoop ? tripCount : ZERO)));
    for (const exit of exits)
      insertProbeCall(module, 'value', offset, tripCount, splitEdge(exit, 'probe.exit').terminator);
  };
}

function insertProbeCall(
  module: LlvmModule,
  entryPoint: string,
  offset: number,
  value: Value,
  before: Instruction,
): void {
  const symbol = `@__hotbench_probe_${entryPoint}`;
  declareFunction(module, `void ${symbol}(i64, i64) nounwind`);
  const insert = (instruction: Instruction): Instruction =>
    before.parent.insert(withDebugLocation(before, instruction), before);
  const cast = value.type.kind === 'pointer' ? 'ptrtoint' : value.type.size === 1 ? 'zext' : 'sext';
  const word = value.type === I64 ? value : insert(withName('probe.value', makeInstruction(cast, I64, [value])));
  insert(makeCall(VOID, makeSymbolAddress(symbol), [makeIntConstant(I64, offset), word]));
}
