// These patterns match the IR text, so that the measurement does not depend on Hotbench's parser.
const DEFINITION = /^define [^@]*(@"[^"]*"|@[-\w.$]+)(.*)\n([^]*?)^\}$/gm;
const POSITIVE_ENTRY_COUNT = /^(!\d+) = !\{!"function_entry_count", i64 [1-9]/gm;
const INSTRUCTION = /^ {2}[%a-z](?!.*@llvm\.dbg\.)/gm;

/** Returns the symbols of the functions in `ir` with a positive entry count. */
export function findExecutedFunctions(ir: string): Set<string> {
  const counts = new Set(Array.from(ir.matchAll(POSITIVE_ENTRY_COUNT), ([, node]) => node));
  const executedDefinitions = [...ir.matchAll(DEFINITION)].filter(([, , rest]) =>
    counts.has(/!prof (!\d+)/.exec(rest)?.[1] ?? ''),
  );
  return new Set(executedDefinitions.map(([, symbol]) => symbol));
}

export function countInstructionsInFunctions(ir: string, functions: ReadonlySet<string>): number {
  let count = 0;
  for (const [, symbol, , body] of ir.matchAll(DEFINITION)) {
    if (functions.has(symbol)) count += body.match(INSTRUCTION)?.length ?? 0;
  }
  return count;
}
