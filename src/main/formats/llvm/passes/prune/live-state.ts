import { computeLiveIns, type Variable } from '../../../../core/analysis/liveness.ts';
import { computeReversePostorder } from '../../../../core/analysis/order.ts';
import { groupBy } from '../../../../core/group-by.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { Type } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { isPassableType, isStaticAlloca } from '../../transform/frame.ts';
import { isLifetimeMarker } from '../../transform/extract/lifetimes.ts';
import { planStackSlots, type StackSlots } from './stack-slots.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';

/** An entry point of the continuation: the bailout edges of one block. */
export interface ResumePoint {
  from: Block;
  edges: Edge[];
  /** The value of each register at this point; undefined if the register is dead. */
  inputs: (Variable | undefined)[];
}

/** The state passed from the hot version to the continuation. */
export interface LiveState {
  points: ResumePoint[];
  /** The blocks reachable from a bailout, in listing order. */
  region: Block[];
  /** The type of each parameter that passes live values. Values that are never live together share a parameter. */
  registers: Type[];
  registerByValue: Map<Variable, number>;
  stack: StackSlots;
  /** Live addresses that the continuation recomputes from their base pointers. Each is listed after its base. */
  recomputed: Set<Instruction>;
}

/** Every bailout supplies every parameter, so this limit keeps code size linear in the number of bailouts. */
const MAX_PARAMETERS = 250;
/** Larger than `MAX_PARAMETERS`, because recomputed addresses and moved stack slots need no parameter. */
const MAX_LIVE_VALUES = 8 * MAX_PARAMETERS;
const MAX_GEP_DEPTH = 4;

const TOO_MANY_VALUES: LegalityFailure = { code: 'live-values', reason: `more than ${MAX_PARAMETERS} live values` };

export function computeLiveState(
  func: Func,
  bailouts: Edge[],
  hotBlocks: ReadonlySet<Block>,
): LiveState | LegalityFailure {
  const targets = [...new Set(bailouts.map((edge) => edge.to))];
  const reachableBlocks = new Set(computeReversePostorder(func, targets));
  const region = func.blocks.filter((block) => reachableBlocks.has(block));
  const liveAtTarget = computeLiveIns(targets, region, (user) => !isLifetimeMarker(user), MAX_LIVE_VALUES);
  if (!liveAtTarget) return TOO_MANY_VALUES;
  const points = Array.from(
    groupBy(bailouts, (edge) => edge.from),
    ([from, edges]): ResumePoint => ({ from, edges, inputs: [] }),
  );
  const pointsByValue = new Map<Variable, ResumePoint[]>();
  const recomputed = new Set<Instruction>();
  for (const point of points) {
    const liveValues = Array.from(collectLiveValues(point, liveAtTarget), (value) =>
      findInvariantBase(value, reachableBlocks, recomputed),
    );
    for (const value of new Set(liveValues)) {
      if (value.kind !== 'constant' && !pointsByValue.get(value)?.push(point)) pointsByValue.set(value, [point]);
    }
  }
  const slots = [...pointsByValue.keys()].filter((value) => isStaticAlloca(value));
  for (const slot of slots) pointsByValue.delete(slot);
  const stack = planStackSlots(slots, hotBlocks, recomputed);
  const liveState = { points, region, ...assignRegisters(pointsByValue), stack, recomputed };
  return checkLiveStatePassable(liveState) ?? liveState;
}

function checkLiveStatePassable({ registers, stack }: LiveState): LegalityFailure | null {
  const unpassableType = registers.find((type) => !isPassableType(type));
  if (unpassableType)
    return {
      code: 'live-values',
      reason: `a live value of type ${unpassableType.text}, which cannot be an argument`,
    };
  return registers.length + stack.shared.length + stack.copied.length > MAX_PARAMETERS ? TOO_MANY_VALUES : null;
}

/** If true, the continuation must repeat the branch to select the target. */
export function hasSeveralTargets({ edges }: ResumePoint): boolean {
  return edges.some((edge) => edge.to !== edges[0].to);
}

function collectLiveValues(point: ResumePoint, liveAtTarget: Map<Block, Variable[]>): Set<Value> {
  const liveValues = new Set<Value>(hasSeveralTargets(point) ? [point.from.terminator.operands[0]] : []);
  for (const edge of new Map(point.edges.map((edge) => [edge.to, edge])).values()) {
    for (const value of liveAtTarget.get(edge.to) ?? []) liveValues.add(value);
    const phis = edge.to.getPhis();
    const index = phis.length > 0 ? edge.predecessorIndex : -1;
    for (const phi of phis) liveValues.add(phi.operands[index]);
  }
  return liveValues;
}

/**
 * Returns the base pointer of `value` if `value` is a constant offset from a base defined outside `region`, and adds
 * the GEPs to `recomputed`; otherwise returns `value`. In an interpreter, most live values are such hoisted addresses.
 */
function findInvariantBase(value: Value, region: ReadonlySet<Block>, recomputed: Set<Instruction>): Value {
  const gepChain: Instruction[] = [];
  let base = value;
  while (base.kind === 'instruction' && base.op === 'getelementptr' && gepChain.length < MAX_GEP_DEPTH) {
    if (base.operands.some((index, i) => i > 0 && index.kind !== 'constant')) break;
    gepChain.unshift(base);
    base = base.operands[0];
  }
  const isInvariant = base.kind !== 'instruction' || !region.has(base.parent);
  if (!isInvariant || gepChain.length === MAX_GEP_DEPTH) return value;
  for (const gep of gepChain) recomputed.add(gep);
  return base;
}

/** Assigns each value one register for all resume points, greedily, in decreasing order of resume point count. */
function assignRegisters(
  pointsByValue: Map<Variable, ResumePoint[]>,
): Pick<LiveState, 'registers' | 'registerByValue'> {
  const registers: Type[] = [];
  const registerByValue = new Map<Variable, number>();
  for (const [value, points] of [...pointsByValue].sort((a, b) => b[1].length - a[1].length)) {
    const isFree = (type: Type, registerIndex: number): boolean =>
      type === value.type && points.every(({ inputs }) => !inputs[registerIndex]);
    let register = registers.length > MAX_PARAMETERS ? -1 : registers.findIndex(isFree);
    if (register < 0) register = registers.push(value.type) - 1;
    registerByValue.set(value, register);
    for (const { inputs } of points) inputs[register] = value;
  }
  return { registers, registerByValue };
}
