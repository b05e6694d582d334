import { InputError } from '../../../core/errors.ts';
import type { InputFile } from '../../format.ts';
import type { IonDump, CompilationInput } from './dump.ts';

/** Self-time samples of one compilation. They are not execution counts: a block with 0 samples may have executed. */
export interface Samples {
  total: number;
  /** Keyed by the block's `ptr`, which is stable across snapshots. */
  byBlock: Map<number, number>;
}

/** All move groups have this LIR ID, so their samples cannot be attributed to a block. */
const MOVE_GROUP_LIR_ID = 0;

/** The iongraph viewer's `sampleCounts`. `function` is a Hotbench extension that identifies the compilation. */
interface CountsJson {
  selfLineHits: [lirId: number, samples: number][];
  function?: string;
}

/** Returns samples by function name, summed over all `files` for the same compilation. */
export function readSamples(files: readonly InputFile[], dump: IonDump, functionName?: string): Map<string, Samples> {
  const profile = new Map<string, Samples>();
  for (const file of files) addSamples(profile, file, dump, functionName);
  return profile;
}

function addSamples(profile: Map<string, Samples>, file: InputFile, dump: IonDump, functionName?: string): void {
  const counts = parseCounts(file);
  const { compilation } = chooseInput(dump, counts.function ?? functionName, file);
  const { lir } = dump.parseInput({ compilation, snapshot: compilation.snapshots[compilation.snapshots.length - 1] });
  const blockPtrByLirId = new Map(
    lir.blocks.flatMap(({ ptr, instructions }) => instructions.map(({ id }) => [id, ptr])),
  );
  const samples: Samples = profile.get(compilation.name) ?? { total: 0, byBlock: new Map() };
  for (const [id, count] of counts.selfLineHits) {
    if (id === MOVE_GROUP_LIR_ID) continue;
    const ptr = blockPtrByLirId.get(id);
    if (ptr === undefined) {
      const cause = `LIR instruction ${id} has samples, but is not in the last snapshot of ${compilation.name}`;
      throw new InputError({ file: file.name, cause, hint: 'Use samples and a dump of the same compilation.' });
    }
    samples.byBlock.set(ptr, (samples.byBlock.get(ptr) ?? 0) + count);
    samples.total += count;
  }
  profile.set(compilation.name, samples);
}

function chooseInput(dump: IonDump, name: string | undefined, file: InputFile): CompilationInput {
  const { inputs } = dump;
  const [firstInput] = inputs.values();
  const input = name === undefined ? inputs.size === 1 && firstInput : inputs.get(name);
  if (input) return input;
  throw new InputError({
    file: file.name,
    cause:
      name === undefined
        ? `sample counts describe one compilation, and ${dump.file.name} contains ${inputs.size}`
        : `${dump.file.name} contains no compilation "${name}"`,
    hint: 'Specify the sampled function with --function, or with a "function" key in this file.',
  });
}

function parseCounts(file: InputFile): CountsJson {
  const isValidEntry = (entry: unknown): boolean =>
    Array.isArray(entry) &&
    entry.length === 2 &&
    entry.every((number) => Number.isFinite(number) && number >= 0 && number < 2 ** 64);
  const createError = (detail: string): InputError =>
    new InputError({
      file: file.name,
      cause: `invalid sample counts for ion.json: ${detail}`,
      hint: 'Use JSON of the form {"selfLineHits": [[lirId, n], ...]}.',
    });
  let counts: CountsJson | null;
  try {
    counts = JSON.parse(new TextDecoder().decode(file.bytes)) as CountsJson | null;
  } catch (error) {
    throw createError((error as Error).message.replace(/\s+/g, ' '));
  }
  if (!Array.isArray(counts?.selfLineHits)) throw createError('"selfLineHits" is not an array');
  const invalidIndex = counts.selfLineHits.findIndex((entry) => !isValidEntry(entry));
  if (invalidIndex >= 0) throw createError(`entry ${invalidIndex + 1} is not a pair of numbers from 0 to 2^64`);
  if (typeof (counts.function ?? '') !== 'string') throw createError('"function" is not a string');
  return counts;
}
