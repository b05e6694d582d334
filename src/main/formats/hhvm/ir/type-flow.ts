import { computeReversePostorder } from '../../../core/analysis/order.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import { getArcs, isRegionExit, getBlockDetail, getListingDetail, getNextTranslation } from './links.ts';
import type { Postcondition } from './listing.ts';
import { getFunctionName, isFunctionEntry } from './source-key.ts';
import { intersectTypes, mayOverlap, parseType, TOP, unionTypes, type JitType } from './types.ts';

/** Known types of locals and the member base. An absent location may have any type. The stack is not tracked. */
type TypeState = ReadonlyMap<string, JitType>;

const UNKNOWN_STATE: TypeState = new Map();

/** Forward dataflow analysis over postcondition types. Finds the arcs whose target guards always fail. */
export class TypeFlow {
  /** The types on entry to each reachable block. */
  readonly #inputStates = new Map<Block, TypeState>();
  /** The types that reach a block when the guards of the previous chain member fail. */
  readonly #fallThroughStates = new Map<Block, TypeState>();
  readonly #worklist = new Set<Block>();
  readonly #guardedLocations = new Set<string>();

  constructor(func: Func) {
    for (const block of func.blocks) {
      for (const { location } of getBlockDetail(block).guards ?? []) {
        if (!location.startsWith('Stack')) this.#guardedLocations.add(location);
      }
    }
    const entryKeys = new Set(func.entries.map((entry) => getBlockDetail(entry).key));
    const order = computeReversePostorder(func);
    for (const block of order)
      if (entryKeys.has(getBlockDetail(block).key)) this.#propagateToChain(block, UNKNOWN_STATE);
    this.#runToFixpoint();
    if (getListingDetail(func).kind !== 'cfg') return;
    // Every TransCFG node was executed, so treat an unreached one as entered from the interpreter with unknown types.
    for (const block of [...order, ...func.blocks]) {
      if (!this.isReachable(block)) this.#propagateToChain(block, UNKNOWN_STATE);
      this.#runToFixpoint();
    }
  }

  isReachable(block: Block): boolean {
    return this.#inputStates.has(block);
  }

  /** Returns the first chain member, starting at `arc.to`, whose guards can pass, or null. */
  findFeasibleTarget(arc: Edge): Block | null {
    if (!this.isReachable(arc.from)) return null;
    const types = this.#transferAcrossArc(arc, this.#computeOutputState(arc.from, true));
    let member: Block | null = types && arc.to;
    while (types && member && !canGuardsPass(member, types)) member = getNextTranslation(member);
    return member;
  }

  #runToFixpoint(): void {
    for (const block of this.#worklist) {
      this.#worklist.delete(block);
      const output = this.#computeOutputState(block, false);
      for (const arc of getArcs(block)) {
        const types = this.#transferAcrossArc(arc, output);
        if (types) this.#propagateToChain(arc.to, types);
      }
    }
  }

  #propagateToChain(firstMember: Block, incomingTypes: TypeState): void {
    let types = incomingTypes;
    for (let member = firstMember; ;) {
      if (canGuardsPass(member, types) && joinState(this.#inputStates, member, types)) this.#worklist.add(member);
      const next = getNextTranslation(member);
      if (!next || !joinState(this.#fallThroughStates, next, types)) return;
      types = this.#fallThroughStates.get(next) ?? types;
      member = next;
    }
  }

  /** Returns null if `block` cannot complete. HHVM 3.6 postconditions omit changes, so they need `isSingleArc`. */
  #computeOutputState(block: Block, isSingleArc: boolean): TypeState | null {
    const { code, merged, postconditions } = getBlockDetail(block);
    // The postconditions of a merged block are not valid for the inputs of the blocks that were merged into it.
    if (!code || merged.length > 0 || isRegionExit(block)) return UNKNOWN_STATE;
    const input = this.#inputStates.get(block) ?? UNKNOWN_STATE;
    const relevantPostconditions = postconditions.filter(
      ({ kind, location }) => this.#guardedLocations.has(location) && (kind || isSingleArc),
    );
    return relevantPostconditions.length === 0 ? input : applyPostconditions(input, relevantPostconditions);
  }

  /** Discards `types` on an arc into another frame, such as that of an inlined call. */
  #transferAcrossArc({ from, to }: Edge, types: TypeState | null): TypeState | null {
    const { key } = getBlockDetail(to);
    return types?.size && (isFunctionEntry(key) || getFunctionName(key) !== getFunctionName(getBlockDetail(from).key))
      ? UNKNOWN_STATE
      : types;
  }
}

function applyPostconditions(input: TypeState, postconditions: Postcondition[]): TypeState | null {
  const output = new Map(input);
  for (const { kind, location, type } of postconditions) {
    if (kind === 'refined') output.set(location, intersectTypes(output.get(location) ?? TOP, parseType(type)));
  }
  for (const { kind, location, type } of postconditions) if (kind !== 'refined') output.set(location, parseType(type));
  return [...output.values()].some(({ atoms }) => atoms === 0) ? null : output;
}

function canGuardsPass(block: Block, types: TypeState): boolean {
  const guards = getBlockDetail(block).guards ?? [];
  return guards.every(({ location, type }) => mayOverlap(types.get(location) ?? TOP, parseType(type)));
}

/** Joins `types` into the entry of `table` for `block`. Returns whether the entry changed. */
function joinState(table: Map<Block, TypeState>, block: Block, types: TypeState): boolean {
  const previousState = table.get(block);
  const joinedState = new Map<string, JitType>();
  let hasChanged = !previousState;
  for (const [location, type] of previousState ?? []) {
    const joinedType = unionTypes(type, types.get(location) ?? TOP);
    if (joinedType.atoms !== TOP.atoms) joinedState.set(location, joinedType);
    hasChanged ||= joinedType !== type;
  }
  if (hasChanged) table.set(block, previousState ? joinedState : types);
  return hasChanged;
}
