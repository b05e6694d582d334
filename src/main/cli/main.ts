import { Command, CommanderError } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { InputError, UsageError } from '../core/errors.ts';
import { addAnnotateCommand } from './annotate.ts';
import { addAssemblyCommand } from './assembly.ts';
import { addBreakdownCommand } from './breakdown.ts';
import { addBuildCommand } from './build.ts';
import { addCcCommand } from './cc.ts';
import { addCompareCommand } from './compare.ts';
import { addCopyCommand } from './copy.ts';
import { addDoctorCommand } from './doctor.ts';
import { addProfileMatchCommand } from './profile-match.ts';
import { addFlameGraphCommand } from './flamegraph.ts';
import { addFunctionsCommand } from './functions.ts';
import { addGraphCommand } from './graph.ts';
import { addHistoryCommand } from './history.ts';
import { addImportCommand } from './import.ts';
import { addMeasureCommand } from './measure.ts';
import { printDiagnostic } from './messages.ts';
import { addOptimizeCommand } from './optimize.ts';
import { addPrintCommand } from './print.ts';
import { addRecordCommand } from './record.ts';
import { addRemoveCommand } from './remove.ts';
import { addProfilesCommand } from './profiles.ts';
import { addStacksCommand } from './stacks.ts';

const COMMANDS = [
  addBuildCommand,
  addCcCommand,
  addOptimizeCommand,
  addPrintCommand,
  addFunctionsCommand,
  addBreakdownCommand,
  addStacksCommand,
  addFlameGraphCommand,
  addAnnotateCommand,
  addAssemblyCommand,
  addGraphCommand,
  addProfileMatchCommand,
  addRecordCommand,
  addMeasureCommand,
  addImportCommand,
  addProfilesCommand,
  addRemoveCommand,
  addCompareCommand,
  addHistoryCommand,
  addCopyCommand,
  addDoctorCommand,
];

const EXIT_CODES = { success: 0, inputError: 1, usageError: 2, internalError: 70 };

function reportError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT_CODES.success : EXIT_CODES.usageError;
  if (error instanceof InputError || error instanceof UsageError) {
    printDiagnostic('error', error.message);
    return error instanceof InputError ? EXIT_CODES.inputError : EXIT_CODES.usageError;
  }
  console.error('hotbench: internal error. Please report it with the input and this trace.\n', error);
  return EXIT_CODES.internalError;
}

// A consumer such as `head` may close the pipe early, which raises EPIPE.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') printDiagnostic('error', `cannot write to standard output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT_CODES.success : EXIT_CODES.inputError);
});

const program = new Command('hotbench')
  .description(packageJson.description)
  .version(packageJson.version)
  .showHelpAfterError('Run with --help for the usage.')
  .exitOverride();
for (const addCommand of COMMANDS) addCommand(program);
program.parseAsync().catch((error: unknown) => (process.exitCode = reportError(error)));
