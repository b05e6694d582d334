import { setImmediate } from 'node:timers/promises';
import { runInThisContext } from 'node:vm';
import { InvalidArgumentError, type Command } from 'commander';
import { split } from 'shlex';
import type { ProgramOptions } from '../../shared/program.ts';
import type { InterruptHandler, TaskContext } from '../services/task-context.ts';
import { printWarning } from './messages.ts';
import { clearProgress, showProgress } from './progress.ts';

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type CommandContext = Required<Omit<TaskContext, 'trustedFlags'>>;

export interface ProgramFlags {
  link?: string[];
  input?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/**
 * Runs `task`. Once it has read `context.signal`, a termination signal aborts it and is re-raised after its cleanup.
 * Until then the default action applies, because a handler cannot interrupt synchronous code.
 */
export async function runInterruptible<T>(task: (context: CommandContext) => Promise<T>): Promise<T> {
  let controller: AbortController | undefined;
  let interceptor: InterruptHandler | null = null;
  const handleSignal = (signalName: NodeJS.Signals): void => {
    if (interceptor) interceptor(signalName);
    else controller?.abort(signalName);
    interceptor = null;
  };
  const runTerminable = async <Result>(action: () => Result): Promise<Result> => {
    if (!controller) return action();
    await dispatchPendingSignals();
    controller.signal.throwIfAborted();
    try {
      return runUntilSigint(action);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') controller.abort('SIGINT');
      controller.signal.throwIfAborted();
      throw error;
    }
  };
  try {
    return await task({
      get signal() {
        if (!controller) for (const signalName of TERMINATION_SIGNALS) process.on(signalName, handleSignal);
        return (controller ??= new AbortController()).signal;
      },
      progress: showProgress,
      runTerminable,
      warn: printWarning,
      interceptInterrupt: (handler) => (interceptor = handler),
    });
  } finally {
    clearProgress();
    if (controller) await dispatchPendingSignals();
    for (const signalName of TERMINATION_SIGNALS) process.off(signalName, handleSignal);
    if (controller?.signal.aborted) process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
  }
}

/** A signal that arrived during synchronous code is dispatched in the next iteration of the event loop. */
async function dispatchPendingSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Only a script that `vm` runs can be terminated by SIGINT, and a script can reach `action` only through a global. */
function runUntilSigint<Result>(action: () => Result): Result {
  Reflect.set(globalThis, 'terminableAction', action);
  try {
    return runInThisContext('terminableAction()', { breakOnSigint: true, displayErrors: false });
  } finally {
    Reflect.deleteProperty(globalThis, 'terminableAction');
  }
}

/** Parses a repeatable option whose value is a list of shell-quoted arguments. */
export function appendShellArguments(text: string, previousArguments: string[] = []): string[] {
  try {
    return [...previousArguments, ...split(text)];
  } catch {
    throw new InvalidArgumentError('The value has an unterminated quote or a trailing backslash.');
  }
}

export function addProgramOptions(command: Command): Command {
  return command
    .argument('[args...]', "the program's arguments, after --")
    .option('--link <flags>', 'libraries, objects and other linker flags', appendShellArguments)
    .option('--input <file>', "the program's standard input")
    .option('--cwd <directory>', "the program's working directory")
    .option(
      '--env <name=value>',
      'set an environment variable for the program; may be repeated',
      addEnvironmentVariable,
    );
}

export function toProgramOptions(args: string[], { link, input, cwd, env }: ProgramFlags): ProgramOptions {
  return { args, linkFlags: link, input, directory: cwd, environment: env };
}

function addEnvironmentVariable(text: string, environment: Record<string, string> = {}): Record<string, string> {
  const match = /^([^=]+)=(.*)$/s.exec(text);
  if (!match) throw new InvalidArgumentError('Expected name=value.');
  return { ...environment, [match[1]]: match[2] };
}
