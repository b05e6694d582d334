import { assertDefined } from '../../../../core/errors.ts';
import { makePoison } from '../../ir/constants.ts';
import type { LlvmModule } from '../../module.ts';
import { scaleCallCounts } from '../../profile/value-profile.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { isInheritedAttribute } from '../../transform/extract/declaration.ts';
import { getFunctionAttributes, setFunctionAttributes } from '../../transform/function-attributes.ts';
import { simplifyFunction } from '../../transform/simplify/index.ts';
import { removeUnreachableBlocks } from '../../../../core/transform/prune-unreachable.ts';
import { buildContinuation, type Continuation } from './continuation.ts';
import type { LiveState } from './live-state.ts';
import { emitContinuationCall } from './hot-version.ts';
import { findValidLifetimeMarkers } from './stack-slots.ts';

/** Converts `func` to its hot version and returns the continuation. Requires counts. Saves neither function. */
export function splitAtBailouts(module: LlvmModule, func: Func, liveState: LiveState, removedBlocks: Block[]): Func {
  const removedBlockSet = new Set(removedBlocks);
  const hotBlocks = new Set(func.blocks.filter((block) => !removedBlockSet.has(block)));
  const markers = findValidLifetimeMarkers(func, liveState.region, hotBlocks, liveState.stack);
  const hasExecutedLoop = hasExecutedCycle(liveState);
  const continuation = buildContinuation(module, func, liveState);
  for (const marker of markers.allMarkers) {
    const copy = continuation.copies.values.get(marker);
    if (copy?.kind === 'instruction' && !markers.continuation.has(marker)) copy.erase();
    if (!markers.hot.has(marker)) marker.erase();
  }

  const affectedBlocks = [
    ...func.blocks.filter((block) => block.predecessors.length > 1),
    ...liveState.points.map(({ from }) => from),
    ...Array.from(liveState.recomputed, ({ parent }) => parent),
  ];
  const exit = emitContinuationCall(module, func, continuation.func, liveState);
  removeUnreachableBlocks(func);
  for (const slot of liveState.stack.moved) {
    slot.replaceUses(makePoison(slot.type));
    slot.erase();
  }
  distributeCounts(module, func, exit, continuation, liveState, hasExecutedLoop);

  const attributes = new Map(
    [...getFunctionAttributes(module, func)].filter(([name]) => isInheritedAttribute(name, true)),
  );
  attributes.set('noinline', 'noinline');
  if (continuation.func.entryCount === 0) attributes.set('cold', 'cold');
  setFunctionAttributes(module, continuation.func, attributes);
  simplifyFunction(module, func, { blocks: new Set(affectedBlocks) });
  simplifyFunction(module, continuation.func, { blocks: continuation.entryEdges.map(({ to }) => to) });
  return continuation.func;
}

/**
 * Sets the continuation's entry count to the bailout count. If that is 0 and `hasExecutedLoop`, the count is unknown
 * instead: another input may spend most of its time in the loop, and LLVM optimizes zero-count code for size.
 */
function distributeCounts(
  module: LlvmModule,
  func: Func,
  exit: Block,
  { func: continuation, entryEdges }: Continuation,
  { points }: LiveState,
  hasExecutedLoop: boolean,
): void {
  recomputeCounts(module, func);
  const bailoutCounts = new Map<Block, number>();
  for (const { from, count } of exit.predecessors) bailoutCounts.set(from, (bailoutCounts.get(from) ?? 0) + count);
  entryEdges.forEach((entryEdge, i) => {
    if (entryEdges.length > 1 && exit.count > 0)
      entryEdge.weight = assertDefined(bailoutCounts.get(points[i].from), 'count');
  });
  continuation.entryCount = exit.estimated || (exit.count === 0 && hasExecutedLoop) ? NaN : exit.count;
  recomputeCounts(module, continuation);
}

/** Recomputes block counts and rescales call counts, which are absolute, to match. */
function recomputeCounts(module: LlvmModule, func: Func): void {
  const oldCounts = func.blocks.map((block) => block.count);
  module.computeCounts(func);
  func.blocks.forEach((block, i) => {
    if (Math.abs(block.count - oldCounts[i]) >= 0.5)
      scaleCallCounts(module.metadata, [block], block.count / oldCounts[i]);
  });
}

/** Detects any cycle of executed blocks, including irreducible ones, by topological sort (Kahn's algorithm). */
function hasExecutedCycle({ region }: LiveState): boolean {
  const executedBlocks = new Set(region.filter((block) => block.count !== 0));
  const inDegrees = new Map(
    [...executedBlocks].map((block) => [
      block,
      block.predecessors.filter(({ from }) => executedBlocks.has(from)).length,
    ]),
  );
  const sortedBlocks = [...executedBlocks].filter((block) => inDegrees.get(block) === 0);
  for (const block of sortedBlocks) {
    for (const { to } of block.successors) {
      const inDegree = (inDegrees.get(to) ?? 0) - 1;
      inDegrees.set(to, inDegree);
      if (inDegree === 0) sortedBlocks.push(to);
    }
  }
  return sortedBlocks.length < executedBlocks.size;
}
