import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors.ts';
import type { Toolchain } from './toolchain.ts';

interface NamedBytes {
  name: string;
  bytes: Buffer;
}

/** Runs `llvm-profdata merge` of LLVM `major` on copies of `files`, and returns its output. */
export async function runProfdataMerge(
  toolchain: Toolchain,
  files: readonly NamedBytes[],
  flags: readonly string[],
  major?: number,
): Promise<Buffer> {
  const directory = toolchain.createTempDirectory('merge');
  const names = files.map(({ name, bytes }, index) => {
    const copyName = `${index + 1}-${path.basename(name).slice(-100)}`;
    fs.writeFileSync(path.join(directory, copyName), bytes);
    return copyName;
  });
  const failure = {
    file: files.length === 1 ? files[0].name : undefined,
    cause: 'the profile is truncated, corrupt, or in the format version of an LLVM that is not installed',
    hint: "Record it again, or convert it with the original compiler's `llvm-profdata merge --text`.",
  };
  await toolchain.run('llvm-profdata', ['merge', ...flags, ...names, '-o', 'merged'], { major, directory, failure });
  return fs.readFileSync(path.join(directory, 'merged'));
}

/** Writes a profile with no records, which makes a compiler schedule `pgo-instr-use`. Returns its path. */
export async function writeEmptyProfile(toolchain: Toolchain, major?: number): Promise<string> {
  const emptyProfile = { name: 'no profile', bytes: Buffer.from(':ir\n') };
  return toolchain.writeTempFile('empty.profdata', await runProfdataMerge(toolchain, [emptyProfile], [], major));
}

/** Converts the perf.data `file`, recorded from the executable `binary`, to a text sample profile. */
export async function convertPerfData(toolchain: Toolchain, file: NamedBytes, binary?: string): Promise<NamedBytes> {
  const recordingHint =
    'Build with -gline-tables-only and record with `perf record -b`, on a processor with branch records.';
  if (binary === undefined) {
    const hint = `Specify it with --binary, or run \`llvm-profgen --perfdata=FILE --binary=PROGRAM --output=run.prof\`. ${recordingHint}`;
    throw new InputError({ file: file.name, cause: 'perf.data requires the profiled executable', hint });
  }
  const directory = toolchain.createTempDirectory('perf');
  const args = [`--perfdata=${toolchain.writeTempFile('perf.data', file.bytes)}`, `--binary=${path.resolve(binary)}`];
  const failure = { file: file.name, cause: 'llvm-profgen cannot convert the file', hint: recordingHint };
  await toolchain.run('llvm-profgen', [...args, '--format=text', '--output=run.prof'], { directory, failure });
  const bytes = fs.readFileSync(path.join(directory, 'run.prof'));
  if (bytes.length === 0) throw new InputError(failure);
  return { name: file.name, bytes };
}
