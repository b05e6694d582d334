import { declareVariable, hasGlobal } from '../../../ir/declarations.ts';
import { getTargetInfo } from '../../../ir/target-info.ts';
import type { LlvmModule } from '../../../module.ts';

/** Only glibc 2.32 and later define this, so a weak reference to it also tells which C library runs. */
export const SINGLE_THREADED_FLAG = '@__libc_single_threaded';

/** Whether `module` may run on a 64-bit glibc, and defines none of the library's `variables` itself. */
export function canUseGlibc(module: LlvmModule, variables: readonly string[] = []): boolean {
  const isLibraryVariable = (symbol: string): boolean =>
    !hasGlobal(module, symbol) || module.symbols.getVariable(symbol)?.initializer === null;
  return (
    /^(x86_64|aarch64)-(\w+-)?linux-gnu$/.test(getTargetInfo(module).triple) &&
    [SINGLE_THREADED_FLAG, ...variables].every(isLibraryVariable)
  );
}

export function declareSingleThreadedFlag(module: LlvmModule): void {
  declareVariable(module, SINGLE_THREADED_FLAG, 'extern_weak global i8');
}

export const NL_LANGINFO = 'ptr @nl_langinfo(i32)';
const RADIXCHAR = 0x10000;

/** Branches to `%general` unless the decimal point of the thread's locale is a period. `id` must be unique. */
export function formatDecimalPointCheck(id: string): string {
  return `
  %radix.${id} = call ptr @nl_langinfo(i32 ${RADIXCHAR})
  %radix.byte.${id} = load i8, ptr %radix.${id}, align 1
  %is.period.${id} = icmp eq i8 %radix.byte.${id}, 46
  br i1 %is.period.${id}, label %period.${id}, label %general, LIKELY
period.${id}:`;
}
