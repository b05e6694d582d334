import { InputError } from '../../../core/errors.ts';
import type { InputFile } from '../../format.ts';
import { readInstrumentationFlags } from '../../input-kind.ts';

/** The bit of each variant in the top 16 bits of a binary profile's version, and its directive in a text profile. */
const VARIANTS = {
  loopEntries: { mask: 0x0080, directive: /^:instrument_loop_entries\s*$/im },
  entryFirst: { mask: 0x0400, directive: /^:entry_first\s*$/im },
  coverage: { mask: 0x3000, directive: /^:single_byte_coverage\s*$/im },
  memory: { mask: 0x4000, directive: /^HeapProfileRecords:/m },
};
const RAW_MEMORY_PROFILE_MAGIC = '8172666f72706dff';
const HEADER_BYTES = 4096;
const COUNTS_HINT = 'Build with -fprofile-generate and no other profiling option, or use `hotbench record`.';

/** Throws if one of `files` has no execution counts, or if their counters are placed differently. */
export function assertHasCounts(files: readonly InputFile[]): void {
  for (const file of files) {
    if (hasVariant(file, 'coverage')) {
      const cause = 'this is a coverage-only profile: it records whether code ran, not how many times';
      throw new InputError({ file: file.name, cause, hint: COUNTS_HINT });
    }
    const isRawMemoryProfile = file.bytes.toString('hex', 0, 8) === RAW_MEMORY_PROFILE_MAGIC;
    if (isRawMemoryProfile || (hasVariant(file, 'memory') && !file.bytes.includes(0))) throw createNoCountsError(file);
    if (
      (['entryFirst', 'loopEntries'] as const).some((name) => hasVariant(file, name) !== hasVariant(files[0], name))
    ) {
      throw new InputError({
        file: file.name,
        cause: `its counters are placed differently from those of ${files[0].name} (-pgo-instrument-entry or -pgo-instrument-loop-entries)`,
        hint: 'These profiles cannot be merged: import them separately.',
      });
    }
  }
}

/** Explains why `file`, whose text form is `text`, has no record that applies before inlining. */
export function createNoCountsError(file: InputFile, text = ''): InputError {
  if (hasVariant(file, 'memory') || file.bytes.toString('hex', 0, 8) === RAW_MEMORY_PROFILE_MAGIC) {
    const cause = 'this is a MemProf profile (-fmemory-profile): it records allocations, not execution counts';
    return new InputError({ file: file.name, cause, hint: COUNTS_HINT });
  }
  if (/^:csir\n[^]*^# Func Hash:/m.test(text)) {
    return new InputError({
      file: file.name,
      cause:
        'this is a context-sensitive profile (-fcs-profile-generate), whose counters describe the code after inlining',
      hint: 'Pass the -fprofile-generate profile of the first build, alone or merged with this one.',
    });
  }
  return new InputError({ file: file.name, cause: 'the profile has no functions', hint: 'Record it again.' });
}

function hasVariant({ bytes }: InputFile, name: keyof typeof VARIANTS): boolean {
  const { mask, directive } = VARIANTS[name];
  const flags = readInstrumentationFlags(bytes);
  return flags === null ? directive.test(bytes.toString('latin1', 0, HEADER_BYTES)) : (flags & mask) !== 0;
}
