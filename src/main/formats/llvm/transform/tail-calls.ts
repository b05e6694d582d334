import { InputError, assertDefined } from '../../../core/errors.ts';
import { getCalleeSymbol, getCallSite, getFunctionHeader, isInlineAssembly } from '../ir/details.ts';
import { getCallAttributes } from '../analysis/effects.ts';
import type { LlvmModule } from '../module.ts';
import { toFunctionName, toSymbol } from '../ir/names.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Value } from '../../../core/ir/value.ts';
import { getFunctionAttributes } from './function-attributes.ts';
import { isLifetimeMarker } from './extract/lifetimes.ts';
import { isScopeDeclaration } from './noalias-scopes.ts';
import { CAST_OPS } from '../ir/opcodes.ts';

/*
 * A compiled cycle of tail calls uses constant stack. If one call is moved to another function, each iteration adds a
 * stack frame, unless the call to that function also compiles to a jump.
 */

/** After visiting this many functions, the search conservatively assumes a cycle. */
const MAX_VISITED_FUNCTIONS = 64;
const MAX_JUMPS_TO_RETURN = 8;

/** LLVM infers at least one of these attributes for the declaration of a recognized library function. */
const LIBRARY_ATTRIBUTES = ['nocallback', 'nofree', 'allockind'];

/** Placeholders for unresolved callee symbols. */
const ANY_FUNCTION = 'any';
const EXTERNAL_FUNCTION = 'foreign';

/** Per-module cache of the tail call targets of each function. */
const tailCalleeCaches = new WeakMap<LlvmModule, Map<string, string[]>>();

/** Returns the tail call that ends `block` if it may be part of a cycle of tail calls, or null. */
export function findRecursiveTailCall(module: LlvmModule, block: Block): Instruction | null {
  const func = assertDefined(block.func, 'function');
  const call = findTailCall(func, block);
  if (!call || getFunctionAttributes(module, func).has('norecurse')) return null;
  return canReachFunction(module, getCallTargets(module, call), func) ? call : null;
}

function canReachFunction(module: LlvmModule, initialCallees: string[], func: Func): boolean {
  const isExternallyVisible = !/\b(internal|private)\b/.test(getFunctionHeader(func).linkage);
  const functionSymbol = toSymbol(func.name);
  const visited = new Set(initialCallees);
  for (const callee of visited) {
    if (callee === functionSymbol || callee === ANY_FUNCTION || visited.size > MAX_VISITED_FUNCTIONS) return true;
    if (callee !== EXTERNAL_FUNCTION) for (const next of getTailCallees(module, callee)) visited.add(next);
    else if (isExternallyVisible) return true;
  }
  return false;
}

function getTailCallees(module: LlvmModule, symbol: string): string[] {
  let cache = tailCalleeCaches.get(module);
  if (!cache) tailCalleeCaches.set(module, (cache = new Map()));
  let callees = cache.get(symbol);
  if (callees) return callees;
  try {
    const func = module.load(toFunctionName(symbol));
    callees = func.blocks
      .flatMap((block) => findTailCall(func, block) ?? [])
      .flatMap((call) => getCallTargets(module, call));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    callees = [ANY_FUNCTION];
  }
  cache.set(symbol, callees);
  return callees;
}

function getCallTargets(module: LlvmModule, call: Instruction): string[] {
  const callee = getCalleeSymbol(call);
  if (isInlineAssembly(call) || callee?.startsWith('@llvm.')) return [];
  if (!callee || !module.symbols.getSignature(callee)) return [ANY_FUNCTION];
  if (module.getFunctionInfo(toFunctionName(callee))) return [callee];
  const attributes = getCallAttributes(module, call);
  return LIBRARY_ATTRIBUTES.some((name) => attributes.has(name)) ? [] : [EXTERNAL_FUNCTION];
}

/** Whether `func` has no remaining work after `call` returns. */
export function isStrictTailCall(func: Func, call: Instruction): boolean {
  return isInTailPosition(func, call, false);
}

/** Does not require the `tail` marker, because LLVM infers it where possible. */
function findTailCall(func: Func, block: Block): Instruction | null {
  if (block.successors.length > 1) return null;
  const functionSymbol = toSymbol(func.name);
  let call = block.terminator.previous;
  while (call && getCalleeSymbol(call) !== functionSymbol && isAllowedAfterTailCall(func, call)) call = call.previous;
  if (call?.op !== 'call' || getCallSite(call).tail === 'notail') return null;
  return isInTailPosition(func, call, getCalleeSymbol(call) === functionSymbol) ? call : null;
}

/** If `isSelfCall`, the result may be modified before the return: tail recursion elimination adds an accumulator. */
function isInTailPosition(func: Func, call: Instruction, isSelfCall: boolean): boolean {
  const results = new Set<Value>([call]);
  let block: Block = call.parent;
  let instruction = call.next;
  for (let jumpCount = 0; instruction && jumpCount < MAX_JUMPS_TO_RETURN;) {
    const { op, operands } = instruction;
    if (op === 'ret') return isSelfCall || operands.every((value) => results.has(value) || isUndefined(value));
    if (op === 'br' && operands.length === 0) {
      block = block.successors[0].to;
      instruction = block.first;
      jumpCount++;
    } else if (isAllowedAfterTailCall(func, instruction)) {
      const forwardsValue = op === 'phi' || op === 'extractvalue' || op === 'insertvalue' || CAST_OPS.has(op);
      if (forwardsValue && operands.some((value) => results.has(value))) results.add(instruction);
      instruction = instruction.next;
    } else {
      return false;
    }
  }
  return instruction !== null;
}

function isAllowedAfterTailCall(func: Func, instruction: Instruction): boolean {
  if (instruction.role !== 'executable' || isLifetimeMarker(instruction)) return true;
  const callee = getCalleeSymbol(instruction);
  if (callee === '@llvm.assume' || isScopeDeclaration(instruction)) return true;
  const isNonIntrinsicCall = instruction.op === 'call' && !callee?.startsWith('@llvm.');
  return !isNonIntrinsicCall && !func.dialect.hasSideEffects(instruction);
}

function isUndefined(value: Value): boolean {
  return value.kind === 'constant' && (value.text === 'poison' || value.text === 'undef');
}
