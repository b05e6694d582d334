import fs from 'node:fs';
import { BINARY_PROBLEM_TEXTS } from '../../../shared/time.ts';
import { addCallTargets, type SampledCall } from '../../core/estimates/call-targets.ts';
import { estimateLocationCounts, type FunctionCopy } from '../../core/estimates/machine-blocks.ts';
import { sumCounts } from '../../core/profile/profile.ts';
import type { Library } from '../../core/samples/profile.ts';
import { readSymbols } from '../../platform/elf.ts';
import { disassembleBinary, findObjdump, type DisassembledInstruction } from '../../toolchain/objdump.ts';
import { findSymbolizer, symbolizeAddresses } from '../../toolchain/symbolizer.ts';
import { findBinary, toVirtualAddress, type Binary } from '../samples/binaries.ts';
import type { TaskContext } from '../task-context.ts';

/** Functions that are at most this far apart are disassembled by one process. */
const MAX_GAP_BYTES = 1 << 16;
/** The samples of the profiled build are all at the start of an instruction. */
const MIN_ALIGNED_FRACTION = 0.9;

interface AddressRange {
  start: number;
  end: number;
}

/** Maps `sampleCounts` and `calls`, by address in `library`, to source locations. Returns why if its binary does not allow that. */
export async function locateSamples(
  library: Library,
  sampleCounts: ReadonlyMap<number, number>,
  calls: readonly SampledCall[],
  specifiedBinary: Binary | null,
  { signal }: TaskContext,
): Promise<FunctionCopy[] | string> {
  const binary = findBinary(library, specifiedBinary);
  if (typeof binary === 'string') return BINARY_PROBLEM_TEXTS[binary];
  if (!binary.hasDebugInfo || !binary.hasSymbolTable) return 'has no line tables';
  // A file from `objcopy --only-keep-debug` has no code.
  const codeBinary = binary.codeBytes > 0 ? binary : findBinary(library, null);
  if (typeof codeBinary === 'string') return BINARY_PROBLEM_TEXTS[codeBinary];
  const [objdump, symbolizer] = [await findObjdump({ signal }), await findSymbolizer({ signal })];
  if (!symbolizer) return 'cannot be read without llvm-symbolizer';
  const toVirtual = (address: number): number => toVirtualAddress(codeBinary, library, address);
  const counts = new Map(Array.from(sampleCounts, ([address, count]) => [toVirtual(address), count]));
  const virtualCalls = calls.map((call) => ({
    ...call,
    caller: toVirtual(call.caller),
    callee: toVirtual(call.callee),
  }));
  const symbols = readSymbols(fs.readFileSync(binary.path)).filter(({ isFunction }) => isFunction);
  const sampledFunctions = groupByRange(symbols, [
    ...Array.from(counts, ([address, count]) => ({ address, count })),
    ...virtualCalls.flatMap(({ caller, callee }) => [caller, callee].map((address) => ({ address, count: 0 }))),
  ]);
  const ranges = [...sampledFunctions.keys()];
  const parts: DisassembledInstruction[][] = [];
  for (const range of joinRanges(ranges)) parts.push(await disassembleBinary(objdump, codeBinary.path, range, signal));
  const codeBySymbol = groupByRange(ranges, parts.flat());
  const addresses = [...codeBySymbol.values()].flat().map(({ address }) => address);
  const totalCount = sumCounts([...sampledFunctions.values()].flat().map(({ count }) => count));
  if (sumCounts(addresses.map((address) => counts.get(address) ?? 0)) < MIN_ALIGNED_FRACTION * totalCount)
    return BINARY_PROBLEM_TEXTS.mismatched;
  const frames = await symbolizeAddresses(symbolizer, binary.path, addresses, signal);
  let row = 0;
  const functions = Array.from(codeBySymbol, ([{ name }, code]) => ({
    symbol: name,
    instructions: code.map(({ address, text }) => ({
      address,
      text,
      sampleCount: counts.get(address) ?? 0,
      frames: frames[row++],
    })),
  }));
  addCallTargets(functions, virtualCalls);
  return functions.flatMap(({ instructions }) => estimateLocationCounts(instructions));
}

/** `ranges` are sorted by `start`. Items outside them are dropped, and so are ranges without items. */
function groupByRange<Range extends AddressRange, Item extends { address: number }>(
  ranges: readonly Range[],
  items: readonly Item[],
): Map<Range, Item[]> {
  const groups = new Map<Range, Item[]>();
  let index = 0;
  for (const item of items.toSorted((a, b) => a.address - b.address)) {
    while (index < ranges.length && ranges[index].end <= item.address) index++;
    const range = ranges.at(index);
    if (range && range.start <= item.address && !groups.get(range)?.push(item)) groups.set(range, [item]);
  }
  return groups;
}

function joinRanges(ranges: readonly AddressRange[]): AddressRange[] {
  const joinedRanges: AddressRange[] = [];
  for (const { start, end } of ranges) {
    const last = joinedRanges.at(-1);
    if (last && start - last.end <= MAX_GAP_BYTES) last.end = end;
    else joinedRanges.push({ start, end });
  }
  return joinedRanges;
}
