import { getCalleeSymbol, getCallSite, isCall } from '../ir/details.ts';
import { getCallAttributes, getNonDuplicableReason } from '../analysis/effects.ts';
import type { LlvmModule } from '../module.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Type } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';

const FRAME_INTRINSIC_PATTERN =
  /^@llvm\.(returnaddress|addressofreturnaddress|frameaddress|sponentry|stacksave|stackrestore|stackprotector|va_start|localaddress|localrecover|gcroot|get\.dynamic\.area|read_register|read_volatile_register|write_register|swift\.async|icall\.branch|eh\.(?!typeid)\w+|experimental\.(deoptimize|guard))/;

/** Functions that return twice even if their declaration lacks `returns_twice`. */
const RETURNS_TWICE_PATTERN = /^@(_*(sig)?setjmp|vfork|getcontext|llvm\.eh\.sjlj\.setjmp)$/;

/** Whether `value` is a constant-size alloca in the entry block. */
export function isStaticAlloca(value: Value): value is Instruction {
  if (value.kind !== 'instruction' || value.op !== 'alloca' || value.hasFlag('inalloca')) return false;
  return value.block === value.block?.func?.entry && value.operands.every(({ kind }) => kind === 'constant');
}

/**
 * Whether a new call can pass or return a value of `type`. The AVX-512 ABI for wide vectors and masks depends on each
 * function's `min-legal-vector-width`, which later inlining may change for only the caller or only the callee.
 */
export function isPassableType(type: Type): boolean {
  if (type.kind !== 'vector') return type.kind !== 'token' && type.kind !== 'other';
  const [elementType] = type.members;
  return type.size * (elementType.kind === 'pointer' ? 64 : Math.max(elementType.size, 8)) <= 256;
}

export function isReturnsTwiceCall(module: LlvmModule, instruction: Instruction): boolean {
  if (!isCall(instruction)) return false;
  return (
    RETURNS_TWICE_PATTERN.test(getCalleeSymbol(instruction) ?? '') ||
    getCallAttributes(module, instruction).has('returns_twice')
  );
}

/** Returns a noun phrase for the reason that `instruction` cannot execute in another stack frame, or null. */
export function findFrameDependency(module: LlvmModule, instruction: Instruction): string | null {
  if (instruction.role !== 'executable') return null;
  if (instruction.op === 'alloca' && !isStaticAlloca(instruction)) return 'a dynamic stack allocation';
  for (const operand of instruction.operands) {
    if (operand.kind === 'constant' && operand.text.includes('blockaddress')) return 'the address of a block';
  }
  if (isCall(instruction)) {
    const { tail, bundles, argumentAttributes } = getCallSite(instruction);
    const callee = getCalleeSymbol(instruction) ?? '';
    if (tail === 'musttail') return 'a musttail call';
    if (FRAME_INTRINSIC_PATTERN.test(callee)) return `a call to ${callee}, which depends on its stack frame`;
    if (RETURNS_TWICE_PATTERN.test(callee)) return 'a returns_twice call';
    if (bundles.some(({ tag }) => tag === 'deopt')) return 'a call with deoptimization state';
    if (argumentAttributes.some((text) => /^metadata$|inalloca|preallocated/.test(text))) {
      return 'a call whose arguments depend on the stack frame';
    }
  }
  return getNonDuplicableReason(module, instruction);
}
