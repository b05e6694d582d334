import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors.ts';
import { isRegularFile } from '../platform/files.ts';
import { runTool } from '../platform/process.ts';

/** Either byte order, then a version such as `B22*`. */
const GCDA_HEADER = /^(adcg.\d\d[A-Z\d]|gcda[A-Z\d]\d\d.)/s;

export function isGcda(bytes: Buffer): boolean {
  return GCDA_HEADER.test(bytes.toString('latin1', 0, 8));
}

/** Returns gcov's JSON for the .gcda at `file`. The counters mean nothing without the .gcno beside it. */
export async function convertGcda(file: string, signal?: AbortSignal): Promise<Buffer> {
  const notesFile = file.replace(/(\.gcda)?$/, '.gcno');
  if (!file.endsWith('.gcda') || !isRegularFile(notesFile)) {
    const hint =
      'Compile with --coverage, and keep each NAME.gcda beside its NAME.gcno. Or pass the output of `gcov -b --json-format`.';
    throw new InputError({ file, cause: `the counters need their notes file, ${path.basename(notesFile)}`, hint });
  }
  const version = fs.readFileSync(file).toString('latin1', 4, 8);
  const [tens, units] = /\d/.test(version[1]) && /[*a-z]/.test(version[0]) ? [version[3], version[2]] : version;
  const major = /[A-Z]/.test(tens) ? (tens.charCodeAt(0) - 65) * 10 + Number(units) : Number(tens);
  const directories = (process.env.PATH ?? '').split(path.delimiter);
  const tool = directories.some((directory) => isRegularFile(path.join(directory, `gcov-${major}`)))
    ? `gcov-${major}`
    : 'gcov';
  const failure = {
    file,
    cause: 'gcov cannot read the counters',
    hint: `It needs the gcov of GCC ${major}, and the .gcno of the same compilation. Or pass the output of \`gcov -b --json-format\`.`,
  };
  const args = ['--branch-probabilities', '--json-format', '--stdout', path.resolve(file)];
  const { stdout, stderr } = await runTool(tool, args, failure, { signal });
  // gcov exits with status 0 after some of these, and reports counts of 0.
  const problem = /^.*(mismatch|corrupted|prefer|not a gcov).*$/m.exec(stderr);
  if (problem) throw new InputError({ ...failure, cause: `${failure.cause}: ${problem[0]}` });
  return stdout;
}
