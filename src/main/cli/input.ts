import { Option, type Command } from 'commander';
import type { Module } from '../core/ir/module.ts';
import type { TaskContext } from '../services/task-context.ts';
import { appendShellArguments } from './subprocess.ts';

export interface InputOptions {
  snapshot?: string;
  function?: string;
  profile?: string[];
  allowMismatch?: boolean;
  binary?: string;
  cflags?: string[];
  runCommands?: boolean;
  target?: string;
  /** The command's -o, which is the target of the dependency file that `cflags` request. */
  output?: string;
}

/** Adds a command whose first argument is a module. */
export function addModuleCommand(program: Command, name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .argument(
      '<file>',
      'LLVM IR, bitcode, source, compile_commands.json, ion.json or an HHVM dump; - for standard input',
    )
    .option(
      '--snapshot <name>',
      'the snapshot of an ion.json, or the stage of an HHVM trace, to read (default: the first)',
    );
  return addCodeOptions(addProfileOptions(command));
}

export function appendPath(path: string, paths: string[] = []): string[] {
  return [...paths, path];
}

export function addProfileOptions(command: Command): Command {
  return command
    .option(
      '--profile <file>',
      'an LLVM profile, perf.data or other time samples, .gcda, a directory of profiles, or samples for ion.json; repeat it to merge',
      appendPath,
    )
    .addOption(
      new Option('--allow-misfit', 'apply a profile even if it does not match the code').implies({
        allowMismatch: true,
      }),
    )
    .option('--binary <file>', 'for samples, the profiled binary if it has moved, or its copy with symbols');
}

export function addCodeOptions(command: Command): Command {
  return command
    .option('--cflags <flags>', 'for a source file, the compiler flags for clang or rustc', appendShellArguments)
    .option('--run-commands', 'run the commands in compile_commands.json, and any flag stored in a module')
    .option('--target <name>', 'for compile_commands.json with several programs, the one to use');
}

/** Returns `context` with the flags that the user consents to when a module's stored flags are applied. */
export function withTrustedFlags<Context extends TaskContext>(context: Context, options: InputOptions): Context {
  return Object.assign(context, { trustedFlags: options.runCommands ? 'all' : options.cflags });
}

/** Resolves the `--function` value, which may be demangled, to a symbol name. */
export async function resolveFunctionOption(module: Module, functionName: string): Promise<string> {
  return (await import('../services/function-names.ts')).resolveFunctionName(module, functionName);
}
