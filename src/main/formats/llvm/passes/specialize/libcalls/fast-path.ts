import type { CostEstimate } from '../../../../../../shared/cost-estimate.ts';
import type { Block } from '../../../../../core/ir/block.ts';
import type { Instruction } from '../../../../../core/ir/instruction.ts';
import type { Value } from '../../../../../core/ir/value.ts';
import type { RemarkCode } from '../../../../../core/pass/remark-codes.ts';
import { deriveName } from '../../../../../core/transform/blocks.ts';
import { getCallAttributes } from '../../../analysis/effects.ts';
import { makeCall, withDebugLocation, withName } from '../../../ir/build.ts';
import { hasGlobal } from '../../../ir/declarations.ts';
import { getCallArguments, getCalleeSymbol, getCallSite } from '../../../ir/details.ts';
import { getModuleFlag } from '../../../ir/module-flags.ts';
import type { LlvmModule } from '../../../module.ts';
import { getFunctionAttributes } from '../../../transform/function-attributes.ts';
import { canCallHelpers, defineHelper, type HelperFunction } from '../helper-functions.ts';
import type { SpecializationState } from '../state.ts';

/** A direct call to the C library's own function `name`, or to an LLVM intrinsic. */
export interface LibraryCall {
  instruction: Instruction;
  name: string;
  argumentValues: Value[];
  /** The execution count. */
  count: number;
}

/** A helper with the signature of a library call, which handles the common case inline and makes the call otherwise. */
export interface FastPath {
  code: RemarkCode;
  description: string;
  helper: HelperFunction;
  estimate: CostEstimate;
  /** Runs before the helper is defined, to add the globals that it uses. */
  addGlobals?(): void;
}

export type FastPathFinder = (state: SpecializationState, call: LibraryCall) => FastPath | null;

/** Replaces each hot library call for which `findFastPath` has a profitable fast path. Returns the modified blocks. */
export function addFastPaths(state: SpecializationState, findFastPath: FastPathFinder): Block[] {
  const { module, func } = state;
  if (!canCallHelpers(module, func)) return [];
  if ([...getFunctionAttributes(module, func).keys()].some((name) => name.startsWith('"no-builtin'))) return [];
  const modifiedBlocks: Block[] = [];
  // The hottest calls get the size budget first.
  for (const block of state.getHotBlocks().sort((a, b) => b.count - a.count)) {
    for (const instruction of block.getInstructions()) {
      const call = toLibraryCall(module, instruction);
      const fastPath = call && findFastPath(state, call);
      if (!fastPath || !hasSignature(call, fastPath.helper)) continue;
      if (!state.tryAcceptCandidate({ anchor: instruction, ...fastPath })) continue;
      fastPath.addGlobals?.();
      const helperCall = makeCall(instruction.type, defineHelper(module, fastPath.helper), call.argumentValues);
      if (instruction.useCount > 0) withName(deriveName(instruction, 'shortcut'), helperCall);
      instruction.replaceUses(block.insert(withDebugLocation(instruction, helperCall), instruction));
      instruction.erase();
      modifiedBlocks.push(block);
    }
  }
  return modifiedBlocks;
}

/** Whether a helper may call the library functions `symbols`, which the module need not declare yet. */
export function canCallLibrary(module: LlvmModule, symbols: readonly string[]): boolean {
  return symbols.every((symbol) => !hasGlobal(module, symbol) || isLibraryFunction(module, symbol));
}

/** Whether `symbol` is a function that only a library can define. */
function isLibraryFunction(module: LlvmModule, symbol: string): boolean {
  const header = module.symbols.isDeclaredFunction(symbol) && module.symbols.getSignature(symbol)?.header;
  if (!header || module.attributes.expandGroups(header.attributes).has('nobuiltin')) return false;
  const { linkage } = header;
  // In position-independent code, `dso_local` means that another object of the same binary has the definition.
  return linkage === '' || (linkage === 'dso_local' && !getModuleFlag(module.metadata, 'PIC Level'));
}

/** The back end lowers `frem` to a call, so it counts as one. */
function toLibraryCall(module: LlvmModule, instruction: Instruction): LibraryCall | null {
  const { op, operands, parent } = instruction;
  if (op === 'frem') return { instruction, name: op, argumentValues: [...operands], count: parent.count };
  const symbol = op === 'call' ? getCalleeSymbol(instruction) : null;
  if (!symbol || !isLibraryFunction(module, symbol)) return null;
  const { tail, convention, bundles } = getCallSite(instruction);
  if (tail === 'musttail' || convention || bundles.length > 0) return null;
  if (getCallAttributes(module, instruction).has('nobuiltin')) return null;
  return { instruction, name: symbol.slice(1), argumentValues: getCallArguments(instruction), count: parent.count };
}

function hasSignature({ instruction, argumentValues }: LibraryCall, helper: HelperFunction): boolean {
  const argumentTypes = argumentValues.map(({ type }) => type.text).join(', ');
  return instruction.type.text === helper.returnType && argumentTypes === helper.parameters.replace(/ %[\w.]+/g, '');
}
