import { createEstimate } from '../../../../../shared/cost-estimate.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import { isMemoryIntrinsic } from '../../analysis/effects.ts';
import { makeTuple } from '../../ir/metadata.ts';
import { getModuleFlag, setModuleFlag } from '../../ir/module-flags.ts';
import type { LlvmModule } from '../../module.ts';
import { toFunctionName } from '../../ir/names.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import type { SpecializationState } from './state.ts';
import { defineStage } from './stage.ts';
import { appendAttribute, canAppendAttribute } from '../../ir/declarations.ts';

const RTLIB_USE_GOT_FLAG = 'RtLibUseGOT';
/** The `Max` merge behavior of a module flag. */
const MAX_MERGE_BEHAVIOR = 'i32 7';

const ANY_SYMBOL = /^@/;
/** Binding these at startup cannot fail: an executable that links has a C library that defines them. */
const LIBC_SYMBOL =
  /^@(llvm\.mem.*|mem(cmp|chr)|bcmp|str(len|n?cmp|r?chr|n?cpy|c?spn|str)|(m|c|re)alloc|free|__errno_location|__ctype_\w+_loc)$/;

export const noPltStage = defineStage(
  [
    {
      name: 'no-plt',
      summary: 'Bypass the PLT for hot calls. The program then fails to start if a library lacks a callee',
      enabledBy: ['binding'],
    },
    {
      name: 'libc-no-plt',
      summary: 'Bypass the PLT for hot calls to functions that every C library has',
      enabledBy: ['got'],
    },
  ],
  (state, enabledNames) => avoidPlt(state, enabledNames.includes('no-plt') ? ANY_SYMBOL : LIBC_SYMBOL),
);

/**
 * Makes hot calls to shared library functions load the target from the GOT instead of jumping through the PLT, as
 * `-fno-plt` does. Only declarations and module flags change, so the returned list of modified blocks is empty.
 */
function avoidPlt(state: SpecializationState, calleePattern: RegExp): Block[] {
  // PIE only: a shared library may be loaded before its callees, and a kernel loader may not provide a GOT.
  if (!state.isX64Linux || !getModuleFlag(state.module.metadata, 'PIE Level')) return [];
  for (const block of state.getHotBlocks()) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (!calleePattern.test(getCalleeSymbol(instruction) ?? '')) continue;
      const applyEdit = createNoPltEdit(state.module, instruction);
      if (!applyEdit) continue;
      const description = `Bypassing the PLT for ${toFunctionName(getCalleeSymbol(instruction) ?? '')}`;
      if (
        state.tryAcceptCandidate({
          anchor: instruction,
          code: 'bound-early',
          description,
          estimate: createEstimate({ removedInstructions: block.count }),
        })
      )
        applyEdit();
    }
  }
  return [];
}

function createNoPltEdit(module: LlvmModule, call: Instruction): (() => void) | null {
  const symbol = getCalleeSymbol(call);
  if (!symbol) return null;
  if (isMemoryIntrinsic(call)) return call.operands[3].kind === 'constant' ? null : createModuleFlagEdit(module);
  const isExternalFunction = !symbol.startsWith('@llvm.') && module.symbols.isDeclaredFunction(symbol);
  return isExternalFunction ? createNonLazyBindEdit(module, symbol) : null;
}

/** Library calls that the back end generates, such as `memcpy`, have no declaration and follow a module flag. */
function createModuleFlagEdit({ metadata }: LlvmModule): (() => void) | null {
  if (getModuleFlag(metadata, RTLIB_USE_GOT_FLAG)) return null;
  const flag = makeTuple([MAX_MERGE_BEHAVIOR, `!"${RTLIB_USE_GOT_FLAG}"`, 'i32 1']);
  return () => setModuleFlag(metadata, RTLIB_USE_GOT_FLAG, metadata.add(flag));
}

function createNonLazyBindEdit(module: LlvmModule, symbol: string): (() => void) | null {
  const { symbols, attributes } = module;
  const header = symbols.getSignature(symbol)?.header;
  if (!header || header.linkage !== '' || attributes.expandGroups(header.attributes).has('nonlazybind')) return null;
  return canAppendAttribute(module, symbol) ? () => appendAttribute(module, symbol, 'nonlazybind') : null;
}
