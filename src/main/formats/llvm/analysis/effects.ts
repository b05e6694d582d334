import type { Instruction } from '../../../core/ir/instruction.ts';
import { getAttributeArgument, type AttributeSet } from '../ir/attributes.ts';
import { getUnsignedValue, getSignedValue } from '../ir/constants.ts';
import {
  getCallArguments,
  getCalleeSymbol,
  getCallSite,
  isCall,
  isFuncletPad,
  isInlineAssembly,
} from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { BINARY_OPS, CAST_OPS } from '../ir/opcodes.ts';
import { isOneOf, type Opcode } from '../../../core/ir/opcode.ts';

const PURE_OPS = new Set<Opcode>([
  ...BINARY_OPS,
  ...CAST_OPS,
  'fneg',
  'freeze',
  'icmp',
  'fcmp',
  'select',
  'getelementptr',
  'extractvalue',
  'insertvalue',
  'extractelement',
  'insertelement',
  'shufflevector',
]);

/** The function attributes of LLVM 19 to 22, and the other keywords that may follow a parameter list. */
const KNOWN_ATTRIBUTES = new Set(
  `alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent coro_elide_safe
  coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable
  inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize mustprogress naked nobuiltin
  nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge
  nonlazybind nooutline noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
  null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine readnone readonly returns_twice
  safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
  sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
  shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
  vscale_range willreturn writeonly
  unnamed_addr local_unnamed_addr addrspace section partition comdat align gc prefix prologue personality`.split(/\s+/),
);

const DUPLICABLE_BUNDLES = new Set(['deopt', 'kcfi', 'ptrauth', 'cfguardtarget']);

/** Intrinsics that identify a unique program point, or that may be convergent regardless of their declaration. */
const NON_DUPLICABLE_INTRINSIC =
  /^@llvm\.(coro|amdgcn|nvvm|dx|spv|wasm|seh|eh\.sjlj|localescape|codeview|call\.preallocated|experimental\.(convergence|gc|stackmap|patchpoint))\b/;

/** LLVM infers the attributes of these intrinsics from their names, so a declaration may omit them. */
const ARITHMETIC_INTRINSIC =
  /^@llvm\.([su]m(in|ax)|abs|ctpop|ct[lt]z|bswap|bitreverse|fsh[lr]|[su](add|sub|mul)\.(with\.overflow|sat))\./;
const ARITHMETIC_ATTRIBUTES = 'nofree nosync nounwind speculatable willreturn memory(none)';

const attributesByCallee = new WeakMap<object, Map<string, AttributeSet>>();
const memoryEffectsCache = new WeakMap<AttributeSet, MemoryEffects>();
const unknownAttributes = new WeakMap<AttributeSet, string>();

/** Returns the call-site attributes of `call` merged with those of its direct callee. */
export function getCallAttributes(module: LlvmModule, call: Instruction): AttributeSet {
  const callee = getCalleeSymbol(call);
  const signature = callee ? module.symbols.getSignature(callee) : null;
  const callSiteAttributes = getCallSite(call).attributes;
  if (!signature) return joinAttributes(module, callee, '', callSiteAttributes);
  let cache = attributesByCallee.get(signature);
  if (!cache) attributesByCallee.set(signature, (cache = new Map()));
  let attributes = cache.get(callSiteAttributes);
  if (!attributes)
    cache.set(
      callSiteAttributes,
      (attributes = joinAttributes(module, callee, signature.header.attributes, callSiteAttributes)),
    );
  return attributes;
}

function joinAttributes(
  module: LlvmModule,
  callee: string | null,
  declaredAttributes: string,
  callSiteAttributes: string,
): AttributeSet {
  if (!declaredAttributes && callee && ARITHMETIC_INTRINSIC.test(callee))
    return module.attributes.expandGroups(`${ARITHMETIC_ATTRIBUTES} ${callSiteAttributes}`);
  // Call-site attributes go last to take precedence. Strip `personality`, whose operand would otherwise include them.
  const inheritedAttributes = declaredAttributes
    ? declaredAttributes.replace(/\b(prefix|prologue|personality) .*/s, '')
    : '';
  return module.attributes.expandGroups(
    inheritedAttributes ? `${inheritedAttributes} ${callSiteAttributes}` : callSiteAttributes,
  );
}

/** Describes an unrecognized attribute or operand bundle of `call`, which must be treated conservatively; or null. */
export function findUnknownAttribute(module: LlvmModule, call: Instruction): string | null {
  const attributes = getCallAttributes(module, call);
  let unknownAttribute = unknownAttributes.get(attributes);
  if (unknownAttribute === undefined) {
    unknownAttribute = [...attributes.keys()].find((name) => name[0] !== '"' && !KNOWN_ATTRIBUTES.has(name)) ?? '';
    unknownAttributes.set(attributes, unknownAttribute);
  }
  if (unknownAttribute) return `the unknown attribute ${unknownAttribute}`;
  if (getCalleeSymbol(call) === '@llvm.assume') return null;
  const bundle = getCallSite(call).bundles.find(({ tag }) => !DUPLICABLE_BUNDLES.has(tag));
  return bundle ? `the operand bundle "${bundle.tag}"` : null;
}

export interface MemoryEffects {
  reads: boolean;
  writes: boolean;
  /** True if writes are limited to `argmem` and `inaccessiblemem`. */
  writesArgumentsOnly: boolean;
}

const NO_ACCESS: MemoryEffects = { reads: false, writes: false, writesArgumentsOnly: true };
const READ_ONLY: MemoryEffects = { reads: true, writes: false, writesArgumentsOnly: true };
const ANY_ACCESS: MemoryEffects = { reads: true, writes: true, writesArgumentsOnly: false };

/** Volatile and atomic accesses are treated as reading and writing all memory. */
export function getMemoryEffects(module: LlvmModule, instruction: Instruction): MemoryEffects {
  const { op, flags } = instruction;
  if (PURE_OPS.has(op) || instruction.role !== 'executable') return NO_ACCESS;
  if (isCall(instruction)) return getCallMemoryEffects(module, instruction);
  if (op === 'load' && flags === '') return READ_ONLY;
  if (op === 'store' && flags === '') return { reads: false, writes: true, writesArgumentsOnly: true };
  return isOneOf(op, ['phi', 'alloca', 'br', 'switch', 'ret', 'unreachable']) ? NO_ACCESS : ANY_ACCESS;
}

function getCallMemoryEffects(module: LlvmModule, call: Instruction): MemoryEffects {
  const hasBundles = getCallSite(call).bundles.length > 0 && getCalleeSymbol(call) !== '@llvm.assume';
  if (hasBundles || isInlineAssembly(call) || findUnknownAttribute(module, call)) return ANY_ACCESS;
  const attributes = getCallAttributes(module, call);
  let effects = memoryEffectsCache.get(attributes);
  if (!effects) memoryEffectsCache.set(attributes, (effects = parseMemoryEffects(attributes)));
  return effects;
}

function parseMemoryEffects(attributes: AttributeSet): MemoryEffects {
  const memory = getAttributeArgument(attributes, 'memory');
  if (memory === null)
    return attributes.has('readnone') ? NO_ACCESS : attributes.has('readonly') ? READ_ONLY : ANY_ACCESS;
  const writtenLocations = memory.split(',').filter((part) => part.includes('write'));
  return {
    reads: memory.includes('read'),
    writes: writtenLocations.length > 0,
    writesArgumentsOnly: writtenLocations.every((part) => /argmem|inaccessiblemem/.test(part)),
  };
}

/**
 * Whether `call`, which writes memory, may synchronize with another thread. The `memory` attribute is insufficient:
 * through version 22, LLVM infers that a function that acquires a lock accesses only the lock.
 */
export function maySynchronize(module: LlvmModule, call: Instruction): boolean {
  return !getCallAttributes(module, call).has('nosync') && !isMemoryIntrinsic(call);
}

/** Matches `memcpy`, `memmove` and `memset`, whose declared attributes are weaker than their actual behavior. */
export function isMemoryIntrinsic(call: Instruction): boolean {
  return /^@llvm\.mem(cpy|set|move)\.p/.test(getCalleeSymbol(call) ?? '');
}

/** Whether control always reaches the next instruction or a successor, barring undefined behavior. */
function isGuaranteedToTransferExecution(module: LlvmModule, instruction: Instruction): boolean {
  if (instruction.op !== 'call') return !isCall(instruction) && !instruction.hasFlag('volatile');
  const attributes = getCallAttributes(module, instruction);
  return attributes.has('nounwind') && attributes.has('willreturn') && !findUnknownAttribute(module, instruction);
}

export function hasSideEffects(module: LlvmModule, instruction: Instruction): boolean {
  const { op } = instruction;
  if (PURE_OPS.has(op) || op === 'phi') return false;
  if (op === 'load') return instruction.flags !== '';
  if (op === 'alloca') return instruction.hasFlag('inalloca');
  if (op !== 'call' || getCallSite(instruction).tail === 'musttail') return true;
  return getMemoryEffects(module, instruction).writes || !isGuaranteedToTransferExecution(module, instruction);
}

/** Whether `instruction` is safe to speculate after dropping attributes such as `noundef`. False for all loads. */
export function isSpeculatable(module: LlvmModule, instruction: Instruction): boolean {
  const { op, operands } = instruction;
  if (op === 'udiv' || op === 'urem') return (getUnsignedValue(operands[1]) ?? 0n) !== 0n;
  if (op === 'sdiv' || op === 'srem') return ![null, 0n, -1n].includes(getSignedValue(operands[1]));
  if (PURE_OPS.has(op)) return true;
  // A non-intrinsic callee may declare its parameters `noundef`.
  if (op !== 'call' || !getCalleeSymbol(instruction)?.startsWith('@llvm.')) return false;
  const { reads, writes } = getMemoryEffects(module, instruction);
  const attributes = getCallAttributes(module, instruction);
  if (reads || writes || !attributes.has('speculatable') || attributes.has('strictfp')) return false;
  const hasOnlyValueArguments = getCallArguments(instruction).every(
    ({ type }) => type.kind !== 'pointer' && type.kind !== 'metadata',
  );
  return hasOnlyValueArguments && getNonDuplicableReason(module, instruction) === null;
}

/** Returns a noun phrase for the reason that `instruction` cannot be duplicated within its function, or null. */
export function getNonDuplicableReason(module: LlvmModule, instruction: Instruction): string | null {
  const { op } = instruction;
  if (instruction.type.kind === 'token') return 'a token';
  if (op === 'indirectbr' || op === 'callbr') return `a computed jump (${op})`;
  if (op === 'catchret' || op === 'cleanupret' || isFuncletPad(instruction)) {
    return 'funclet exception handling';
  }
  if (!isCall(instruction)) return null;
  // Duplicating assembly that defines a label would define the symbol twice.
  if (isInlineAssembly(instruction) && /^asm[\w ]*"[^"]*:/.test((instruction.operands[0] as { text: string }).text)) {
    return 'inline assembly that may define a label';
  }
  const attributes = getCallAttributes(module, instruction);
  const attribute = ['convergent', 'noduplicate', 'returns_twice'].find((name) => attributes.has(name));
  if (attribute) return `a ${attribute} call`;
  if (NON_DUPLICABLE_INTRINSIC.test(getCalleeSymbol(instruction) ?? ''))
    return `a call to ${getCalleeSymbol(instruction)}`;
  const unknownAttribute = findUnknownAttribute(module, instruction);
  return unknownAttribute && `a call with ${unknownAttribute}`;
}
