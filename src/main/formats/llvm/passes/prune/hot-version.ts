import { withAttachment } from '../../ir/attachments.ts';
import { markContinuationCall } from '../../ir/bailouts.ts';
import { withDebugLocation, makeCall, makeLoad, makePhi, makeReturn, withName } from '../../ir/build.ts';
import { makeSymbolAddress, makeIntConstant, makePoison } from '../../ir/constants.ts';
import { getAllocation, getFunctionHeader } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { toSymbol } from '../../ir/names.ts';
import { assertDefined } from '../../../../core/errors.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { VOID, type Type } from '../../../../core/ir/type.ts';
import { Constant, type Value } from '../../../../core/ir/value.ts';
import { createArtificialLocation } from '../../transform/debug-info.ts';
import { getFunctionAttributes } from '../../transform/function-attributes.ts';
import { copySlotAlignment, RESUME_INDEX_TYPE } from './continuation.ts';
import type { LiveState, ResumePoint } from './live-state.ts';
import { hasNoEscapingStack } from './sibling-calls.ts';

/**
 * Redirects every bailout edge to one new block that calls `continuation`, and returns that block. Its phis merge the
 * live values and cost nothing on the hot path. The caller must remove the blocks that become unreachable.
 */
export function emitContinuationCall(module: LlvmModule, func: Func, continuation: Func, liveState: LiveState): Block {
  const { points, registers, stack } = liveState;
  const exit = func.addBlock('bailout');
  const incomingPoints = points.flatMap((point, pointIndex) => {
    const firstNewEdgeIndex = exit.predecessors.length;
    redirectBailouts(point, exit);
    return exit.predecessors.slice(firstNewEdgeIndex).map(() => ({ point, number: pointIndex }));
  });
  const pointIndices = incomingPoints.map(({ number: pointIndex }) => makeIntConstant(RESUME_INDEX_TYPE, pointIndex));
  const values = [
    ...(points.length > 1 ? [exit.insert(withName('point', makePhi(RESUME_INDEX_TYPE, pointIndices)))] : []),
    ...registers.map((type, registerIndex) =>
      mergeRegisterValues(
        exit,
        type,
        registerIndex,
        incomingPoints.map(({ point }) => point),
      ),
    ),
    ...stack.shared,
    ...stack.copied.map((slot) =>
      exit.insert(copySlotAlignment(slot, withName('live', makeLoad(getAllocation(slot).type, slot)))),
    ),
  ];

  const { returnType, returnAttributes, convention } = getFunctionHeader(continuation);
  const callee = makeSymbolAddress(toSymbol(continuation.name));
  const tail = hasNoEscapingStack(func, liveState) ? 'tail' : '';
  const attributes = getFunctionAttributes(module, func).get('strictfp') ?? '';
  const call = exit.insert(makeCall(returnType, callee, values, { tail, convention, returnAttributes, attributes }));
  call.attachments = withAttachment('', 'dbg', createArtificialLocation(module.metadata, func));
  exit.insert(withDebugLocation(call, makeReturn(returnType === VOID ? undefined : withName('resumed', call))));
  markContinuationCall(module.metadata, func, call);
  return exit;
}

/** Redirects `edges` to `exit`. If they include the default edge of a switch, the other cases are folded into it. */
function redirectBailouts({ from, edges }: ResumePoint, exit: Block): void {
  const { terminator } = from;
  const [defaultEdge, ...cases] = edges;
  if (terminator.op !== 'switch' || defaultEdge !== from.successors[0]) {
    for (const edge of edges) edge.redirect(exit);
    return;
  }
  const removedCases = new Set(cases);
  terminator.setOperands(terminator.operands.filter((_, i) => !removedCases.has(from.successors[i])));
  for (const edge of cases.toReversed()) {
    defaultEdge.weight += edge.weight;
    defaultEdge.origin = null;
    edge.remove();
  }
  defaultEdge.redirect(exit);
}

function mergeRegisterValues(exit: Block, type: Type, register: number, incomingPoints: ResumePoint[]): Value {
  const incomingValues = incomingPoints.map(({ inputs }) => inputs[register]);
  const distinctValues = new Set(incomingValues);
  if (distinctValues.size === 1) return assertDefined(incomingValues[0], 'live value');
  // LLVM folds a phi of one value and poison to that value, which would extend its live range on the hot path.
  const zeroInputPoint = distinctValues.size === 2 ? incomingPoints[incomingValues.indexOf(undefined)] : undefined;
  const [poisonValue, zero] = [makePoison(type), new Constant(type, 'zeroinitializer')];
  const inputs = incomingValues.map((value, i) => value ?? (incomingPoints[i] === zeroInputPoint ? zero : poisonValue));
  return exit.insert(withName(`live.${register}`, makePhi(type, inputs)));
}
