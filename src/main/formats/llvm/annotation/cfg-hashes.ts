import { getCallArguments, getCalleeSymbol } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';

/** Returns LLVM's CFG hash, in decimal, of the function `name` in the output of `pgo-instr-gen`; null if it has none. */
export function readInstrumentedHash(instrumented: LlvmModule, name: string): string | null {
  for (const block of instrumented.getFunctionInfo(name) ? instrumented.load(name).blocks : []) {
    const increment = block.getInstructions().find((call) => getCalleeSymbol(call) === '@llvm.instrprof.increment');
    const hash = increment && getCallArguments(increment)[1];
    if (hash?.kind === 'constant') return BigInt.asUintN(64, BigInt(hash.text)).toString();
  }
  return null;
}
