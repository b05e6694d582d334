import { InputError } from '../../../core/errors.ts';
import { toFunctionName } from '../ir/names.ts';
import { scanModule } from '../reader/scanner.ts';
import type { PassDump } from './pass-dumps.ts';

/** One function in one dump. */
export interface Snapshot {
  /** Unique within the function: a repeated pass has the suffix `#2`, `#3` and so on. */
  name: string;
  dump: PassDump;
  /** The function's definition. */
  bytes: Buffer;
  /** The offset of the body's opening brace in `bytes`. */
  bodyOffset: number;
}

/** Returns the snapshots of each function, in pass order. Dumps of a loop or of machine code define no function. */
export function indexSnapshots(
  file: string,
  dumps: readonly PassDump[],
  warn?: (message: string) => void,
): Map<string, Snapshot[]> {
  const snapshotsByFunction = new Map<string, Snapshot[]>();
  const occurrenceCounts = new Map<string, number>();
  for (const dump of dumps.filter(({ bytes }) => bytes.includes('define '))) {
    const { entities, truncatedOffset } = scanModule(dump.bytes);
    if (truncatedOffset >= 0) {
      warn?.(`${file}:${dump.firstLine}: skipped the dump of ${dump.name}, which is incomplete.`);
      continue;
    }
    for (const { key, start, end, bodyStart } of entities.filter(({ kind }) => kind === 'define')) {
      const functionName = toFunctionName(key);
      const snapshots = snapshotsByFunction.get(functionName) ?? [];
      const bytes = dump.bytes.subarray(start, end);
      // With -print-module-scope, a dump also repeats the functions that the pass did not run on.
      const previous = dump.functionNames?.includes(functionName) === false ? snapshots.at(-1) : undefined;
      if (previous && getComparableText(previous.bytes) === getComparableText(bytes)) continue;
      const count = (occurrenceCounts.get(`${key} ${dump.name}`) ?? 0) + 1;
      occurrenceCounts.set(`${key} ${dump.name}`, count);
      const name = count === 1 ? dump.name : `${dump.name}#${count}`;
      snapshots.push({ name, dump, bytes, bodyOffset: bodyStart - start });
      snapshotsByFunction.set(functionName, snapshots);
    }
  }
  if (snapshotsByFunction.size > 0) return snapshotsByFunction;
  const hint = 'For the dumps of loop passes, add -print-module-scope.';
  throw new InputError({ file, cause: 'the file contains no complete function', hint });
}

/** Returns the snapshot `name`, or by default the first, of each function that has it. */
export function selectInputSnapshots(
  file: string,
  snapshotsByFunction: ReadonlyMap<string, Snapshot[]>,
  name?: string,
): Map<string, Snapshot> {
  const inputs = new Map<string, Snapshot>();
  for (const [functionName, snapshots] of snapshotsByFunction) {
    const input = snapshots.find(
      (snapshot) => name === undefined || snapshot.name.toLowerCase() === name.toLowerCase(),
    );
    if (input) inputs.set(functionName, input);
  }
  if (inputs.size > 0) return inputs;
  const names = new Set([...snapshotsByFunction.values()].flat().map((snapshot) => snapshot.name));
  throw new InputError({
    file,
    cause: `there is no snapshot "${name}"`,
    hint: `Choose one of: ${[...names].join(', ')}.`,
  });
}

/** Omits the numbers of metadata nodes and attribute groups, which LLVM assigns anew for each dump. */
export function getComparableText(definition: Buffer): string {
  return definition.toString('latin1').replace(/(?<= [!#])\d+/g, '');
}
