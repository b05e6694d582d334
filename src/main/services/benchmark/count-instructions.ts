import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors.ts';
import { formatExitStatus, ignoreInputError } from '../../platform/process.ts';
import { runCommand, type BenchmarkCommand } from './run-command.ts';

interface InstructionCounter {
  file: string;
  getArgs(outputFile: string): string[];
  /** Matches each partial count in the output files. */
  countPattern: RegExp;
}

/** In order of preference. Both count the user-mode instructions of the whole process tree. */
const COUNTERS: InstructionCounter[] = [
  {
    file: 'perf',
    getArgs: (outputFile) => ['stat', '-x,', '-e', 'instructions:u', '-o', outputFile, '--'],
    countPattern: /^(\d+),,[^,]*instructions/gm,
  },
  {
    file: 'valgrind',
    getArgs: (outputFile) => [
      '--tool=callgrind',
      '--trace-children=yes',
      // A dump resets the counts, which a child would otherwise inherit and an exec would discard.
      ...['fork', 'vfork', 'execve'].map((name) => `--dump-before=${name}`),
      `--callgrind-out-file=${outputFile}.%p`,
    ],
    countPattern: /^totals: (\d+)/gm,
  },
];

export type CountInstructions = (command: BenchmarkCommand, expectedStatus: number) => Promise<number>;

/** Uses hardware counters if the machine has them, and otherwise Valgrind. */
export async function createInstructionCounter(
  tempDirectory: string,
  signal?: AbortSignal,
): Promise<CountInstructions> {
  for (const counter of COUNTERS) {
    const countInstructions: CountInstructions = async (command, expectedStatus) => {
      const directory = fs.mkdtempSync(path.join(tempDirectory, 'counts-'));
      const args = [...counter.getArgs(path.join(directory, 'counts')), command.file, ...(command.args ?? [])];
      const { status } = await runCommand({ ...command, file: counter.file, args, argv0: undefined }, { signal });
      const count = fs
        .readdirSync(directory)
        .flatMap((name) => [...fs.readFileSync(path.join(directory, name), 'latin1').matchAll(counter.countPattern)])
        .reduce((sum, match) => sum + Number(match[1]), 0);
      if (status === expectedStatus && count > 0) return count;
      throw new InputError({
        cause: `${counter.file} cannot count the program's instructions: it ended with ${formatExitStatus(status)}`,
        hint: 'Valgrind does not support sanitizers or AVX-512, and before version 3.20 it needs -gdwarf-4.',
      });
    };
    if (await countInstructions({ file: 'true' }, 0).catch(ignoreInputError)) return countInstructions;
  }
  throw new InputError({
    cause: 'counting instructions requires Valgrind, or perf with access to hardware counters',
    hint: 'Install one (apt install valgrind), or measure time.',
  });
}
