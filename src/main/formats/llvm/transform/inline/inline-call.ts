import { assertDefined } from '../../../../core/errors.ts';
import { getAttachment, withAttachment } from '../../ir/attachments.ts';
import { getAttributeArgument } from '../../ir/attributes.ts';
import { withDebugLocation, makeCall, makeInstruction, makeJump, makePhi, withName } from '../../ir/build.ts';
import { makeSymbolAddress, FALSE, makeIntConstant, makePoison } from '../../ir/constants.ts';
import { getCallArguments, getCallSite, isCall, type Allocation, type CallSite } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { Cursor } from '../../reader/cursor.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getIntType, POINTER, VOID } from '../../../../core/ir/type.ts';
import type { Argument, Value } from '../../../../core/ir/value.ts';
import { deriveName, splitBlock, splitEdge } from '../../../../core/transform/blocks.ts';
import { cloneBlocks, type CloneMap } from '../../../../core/transform/clone.ts';
import { createArtificialLocation, inlineDebugInfo } from '../debug-info.ts';
import { getFunctionAttributes, setFunctionAttributes } from '../function-attributes.ts';
import { cloneNoaliasScopes } from '../noalias-scopes.ts';
import { scaleCounts, getEntryCountFraction } from '../scale-profile.ts';
import { mergeAttributes } from './attributes.ts';
import { routeExceptions } from './unwinding.ts';
import { declareFunction } from '../../ir/declarations.ts';

const MEMCPY = '@llvm.memcpy.p0.p0.i64';

/**
 * Replaces `call`, which must pass `checkInlinable`, with the cloned body of `callee`. Preserves the caller's counts
 * if both functions have counts. Does not modify `callee`: reduce its count with `setEntryCount`. Blocks that become
 * unreachable, such as an unused landing pad, must be removed afterwards.
 */
export function inlineCall(module: LlvmModule, call: Instruction, callee: Func): CloneMap {
  const { metadata } = module;
  const head = call.parent;
  const caller = assertDefined(head.func, 'function');
  if (!getAttachment(call.attachments, 'dbg')) {
    call.attachments = withAttachment(call.attachments, 'dbg', createArtificialLocation(metadata, caller));
  }
  const actuals = getCallArguments(call);
  const values = new Map<Value, Value>(
    callee.parameters.map((parameter, i) => [parameter, passArgument(module, call, parameter, actuals[i])]),
  );
  const next = head.next;
  const name = deriveName(head, 'after');
  const returnBlock =
    call.op === 'invoke'
      ? splitEdge(head.successors[0], name)
      : splitBlock(assertDefined(call.next, 'terminator'), name);
  const copies = cloneBlocks(callee.blocks, {
    destination: caller,
    before: call.op === 'invoke' ? next : returnBlock,
    tag: 'i',
    values,
  });
  const body = [...copies.blocks.values()];
  scaleCounts(metadata, body, getEntryCountFraction(head.count, callee));
  cloneNoaliasScopes(metadata, body);
  inlineDebugInfo(metadata, body, callee, call);
  mergeIntoCallerFrame(body, call);

  head.successors[0].redirect(body[0]);
  mergeReturns(body, returnBlock, call);
  if (call.op === 'invoke') {
    const [entryEdge, unwind] = head.successors;
    routeExceptions(module, body, unwind);
    unwind.remove();
    Object.assign(entryEdge, { weight: NaN, count: head.count, origin: null });
    head.insert(withDebugLocation(call, makeJump()));
  }
  call.erase();

  const attributes = getFunctionAttributes(module, caller);
  const mergedAttributes = mergeAttributes(attributes, getFunctionAttributes(module, callee));
  if (mergedAttributes !== attributes) setFunctionAttributes(module, caller, mergedAttributes);
  return copies;
}

/** Returns the value for `parameter`. For `byval`, emits the copy that the call would have made implicitly. */
function passArgument(module: LlvmModule, call: Instruction, parameter: Argument, actual: Value): Value {
  const attributes = module.attributes.expandGroups(parameter.attributes);
  const pointee = getAttributeArgument(attributes, 'byval');
  if (pointee === null) return actual;
  const alignment = getAttributeArgument(attributes, 'align');
  const allocation: Allocation = {
    type: module.types.parse(new Cursor(pointee)),
    suffix: alignment ? `, align ${alignment}` : '',
  };
  const { entry } = assertDefined(call.parent.func, 'function');
  const slot = withName(deriveName(parameter, 'copy'), makeInstruction('alloca', POINTER, [], '', allocation));
  entry.insert(slot, entry.first);
  declareFunction(module, `void ${MEMCPY}(ptr, ptr, i64, i1)`);
  const size = makeIntConstant(getIntType(64), module.layout.getAllocationSize(allocation.type));
  call.parent.insert(
    withDebugLocation(call, makeCall(VOID, makeSymbolAddress(MEMCPY), [slot, actual, size, FALSE])),
    call,
  );
  return slot;
}

/** Hoists allocas to the caller. `tail` asserts no access to that frame, so it is dropped unless `call` has it. */
function mergeIntoCallerFrame(body: Block[], call: Instruction): void {
  const { entry } = assertDefined(call.parent.func, 'function');
  const first = entry.first;
  const isTailCall = getCallSite(call).tail === 'tail';
  for (const instruction of body.flatMap((block) => block.getInstructions())) {
    if (instruction.op === 'alloca') entry.insert(instruction, first);
    if (isCall(instruction) && getCallSite(instruction).tail === 'tail' && !isTailCall) {
      instruction.detail = { ...getCallSite(instruction), tail: '' } satisfies CallSite;
    }
  }
}

function mergeReturns(body: Block[], returnBlock: Block, call: Instruction): void {
  const results: Value[] = [];
  for (const block of body) {
    const { terminator } = block;
    if (terminator.op !== 'ret') continue;
    if (call.type !== VOID) results.push(terminator.operands[0]);
    block.insert(withDebugLocation(terminator, makeJump()));
    terminator.erase();
    addEdge(block, returnBlock).count = block.count;
  }
  if (call.useCount === 0) return;
  if (results.length <= 1) return call.replaceUses(results[0] ?? makePoison(call.type));
  call.replaceUses(
    returnBlock.insert(withName(deriveName(call, 'result'), makePhi(call.type, results)), returnBlock.first),
  );
}
