import fs from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { join, quote } from 'shlex';
import type { ProgramOutput } from '../../shared/program.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { detectCodeKind } from '../formats/input-kind.ts';
import { isDirectory, readInput, writeOutput } from '../platform/files.ts';
import type { Recording } from '../services/llvm/record.ts';
import { toToolOptions } from '../services/task-context.ts';
import { addCodeOptions, withTrustedFlags, type InputOptions } from './input.ts';
import { printWarning } from './messages.ts';
import { prepareModules } from './prepare-input.ts';
import { addProgramOptions, runInterruptible, toProgramOptions, type ProgramFlags } from './subprocess.ts';
import { addLabelOptions, reportImportResult, withWorkspace } from './workspace.ts';

interface RecordFlags extends InputOptions, ProgramFlags {
  output?: string;
  saveProfile?: string;
  probes?: boolean;
  time?: boolean;
  workspace?: string;
  name?: string;
  note?: string;
}

export function addRecordCommand(program: Command): void {
  const command = program
    .command('record')
    .description('instrument, build and run a module, and write it with the profile attached')
    .argument(
      '<file>',
      'LLVM IR, bitcode, a source file or compile_commands.json; several files before -- are one program',
    )
    .option('-o, --output <file>', 'the output file for the annotated IR')
    .option('--save-profile <file>', 'also write the profile as a .profdata file')
    .option('--probes', 'run the program a second time, to record values, trip counts, strides and simulated misses')
    .option('--time', 'with --workspace, run the uninstrumented program too, to sample its time with perf')
    .option('--workspace <file>', 'store the profile, with its command and date, in this workspace');
  addLabelOptions(command);
  addCodeOptions(addProgramOptions(command)).action((file: string, operands: string[], flags: RecordFlags) => {
    const fileCount = countFileOperands(operands);
    return recordProfile([file, ...operands.slice(0, fileCount)], operands.slice(fileCount), flags);
  });
}

/** Returns how many of `operands`, which follow the first file, are files too. Commander does not keep the `--`. */
function countFileOperands(operands: readonly string[]): number {
  const separatorIndex = process.argv.indexOf('--');
  if (separatorIndex >= 0) return Math.max(0, operands.length - (process.argv.length - separatorIndex - 1));
  const isCode = (name: string): boolean =>
    /\.(ll|bc)$/.test(name) || detectCodeKind({ name, bytes: Buffer.alloc(0) }) !== null;
  if (operands.every(isCode)) return operands.length;
  if (!operands.some(isCode)) return 0;
  throw new UsageError("Put -- between the program's files and its arguments.");
}

async function recordProfile(files: string[], args: string[], flags: RecordFlags): Promise<void> {
  if (flags.output === undefined && flags.workspace === undefined) {
    throw new UsageError('Specify a destination for the profile with -o or --workspace.');
  }
  if (flags.time && flags.workspace === undefined) throw new UsageError('--time requires --workspace.');
  if (flags.time && flags.input === undefined && (fs.fstatSync(0).isFIFO() || fs.fstatSync(0).isFile()))
    throw new UsageError('--time runs the program twice, so give its standard input with --input.');
  // Validate the output paths first: the run may be slow or impossible to repeat.
  const invalidOutputPath = [flags.output, flags.saveProfile].find(
    (output) => output !== undefined && !isDirectory(dirname(output)),
  );
  if (invalidOutputPath)
    throw new InputError({
      file: invalidOutputPath,
      cause: 'the output directory does not exist',
      hint: 'Check the path.',
    });
  const inputs = await Promise.all(files.map(readInput));
  if (flags.workspace === undefined) return void (await recordToFiles(inputs, args, flags));
  await withWorkspace({ workspace: flags.workspace, create: true }, async (workspace) => {
    const { addProgram, createBuildSource } = await import('../workbench/import/store-program.ts');
    const { unannotatedModules, recording } = await recordToFiles(inputs, args, flags);
    const code = {
      name: inputs[0].name,
      unannotatedModules,
      // A build source is one file, so a multi-file program stores only its IR.
      source:
        inputs.length === 1 ? createBuildSource(inputs[0], flags.cflags ?? [], process.cwd(), flags.target) : null,
    };
    const labels = {
      name: flags.name ?? 'Recorded',
      note: flags.note,
      command: await formatProgramCommand(args, flags),
    };
    const importResult = await runInterruptible(async (context) => {
      const { signal, runTerminable, progress, interceptInterrupt } = context;
      const result = await addProgram(workspace, code, recording, labels, { signal, runTerminable, progress });
      if (!flags.time) return result;
      const { addRecordedTime } = await import('../workbench/time/record.ts');
      const options = {
        ...toProgramOptions(args, flags),
        ...toToolOptions(withTrustedFlags(context, flags)),
        interceptInterrupt,
      };
      return addRecordedTime(workspace, result, recording, labels, options);
    });
    console.error(await reportImportResult(workspace, importResult));
  });
}

async function recordToFiles(
  inputs: InputFile[],
  args: string[],
  flags: RecordFlags,
): Promise<{ unannotatedModules: InputFile[]; recording: Recording }> {
  const { linkModuleFiles } = await import('../services/llvm/prepare.ts');
  const { instrumentAndRecord } = await import('../services/llvm/record.ts');
  const onOutput = ({ stream, bytes }: ProgramOutput): void =>
    void process[flags.output === '-' ? 'stderr' : stream].write(bytes);
  return runInterruptible(async (context) => {
    // One dependency file cannot describe several sources.
    const options = { ...flags, ignoresProfileFlag: true, output: inputs.length === 1 ? flags.output : undefined };
    const unannotatedModules: InputFile[] = [];
    for (const input of inputs) unannotatedModules.push(...(await prepareModules(input, options, context)));
    const recording = await instrumentAndRecord(unannotatedModules, {
      ...toProgramOptions(args, flags),
      ...toToolOptions(withTrustedFlags(context, flags)),
      interceptInterrupt: context.interceptInterrupt,
      onOutput,
      isLineBuffered: process.stdout.isTTY,
      stdin: 0,
      probes: flags.probes,
    });
    const { modules, profile, warnings } = recording;
    for (const warning of warnings) printWarning(warning);
    if (flags.saveProfile !== undefined) writeOutput(flags.saveProfile, [profile.bytes]);
    if (flags.output !== undefined) {
      const annotated = modules.map((module) => module.annotated);
      writeOutput(flags.output, [(await linkModuleFiles(inputs[0].name, annotated, toToolOptions(context))).bytes]);
    }
    return { unannotatedModules, recording };
  });
}

async function formatProgramCommand(args: string[], { env = {}, cwd = '', input = '' }: ProgramFlags): Promise<string> {
  const { formatRunCommand } = await import('../workbench/experiments/run-configuration.ts');
  const environment = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  return formatRunCommand({ args: join(args), environment: environment.join(' '), directory: cwd, input });
}
