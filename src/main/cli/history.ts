import { Option, type Command } from 'commander';
import type * as actions from './history-actions.ts';
import { addMeasurementOptions } from './measure.ts';
import { addStepOptions } from './optimize.ts';
import { addProgramOptions } from './subprocess.ts';
import { addWorkspaceOptions, withWorkspace } from './workspace.ts';

const REVISION_HELP = `
A revision is BRANCH for its last step, BRANCH:N for its step N, or N for step N
of the current branch. Step 0 is the import.`;

export function addHistoryCommand(program: Command): void {
  const historyCommand = addWorkspaceOptions(
    program.command('history').description("list, add, compare and measure the branches of a module's steps"),
  );
  // Its options may follow a subcommand, whatever the root command's setting.
  historyCommand.enablePositionalOptions(false).configureHelp({ showGlobalOptions: true });
  historyCommand.addHelpText('afterAll', REVISION_HELP);
  const addSubcommand = (usage: string, description: string, action: keyof typeof actions): Command =>
    historyCommand
      .command(usage, { isDefault: usage === 'list' })
      .description(description)
      .action(async function (this: Command) {
        const flags = this.optsWithGlobals<actions.HistoryFlags>();
        await withWorkspace(flags, async (workspace) => {
          const { findModule } = await import('../workbench/profiles/find.ts');
          const runAction = (await import('./history-actions.ts'))[action];
          await runAction({ workspace, module: findModule(workspace, flags.module), args: this.args, flags });
        });
      });

  addSubcommand('list', 'list the branches, steps and measurements; * marks the current ones', 'printHistory').option(
    '--json',
    'write JSON',
  );
  addStepOptions(
    addSubcommand('add <name>', 'run passes or a recipe as a new branch', 'addNamedBranch').option(
      '--from <revision>',
      'the step that the branch starts from (default: the import)',
    ),
  );
  addSubcommand('switch <revision>', 'make a revision the current one', 'switchRevision');
  addSubcommand('rename <branch> <name>', 'rename a branch', 'renameNamedBranch');
  addSubcommand('delete <branch>', 'delete a branch, and the steps that no other branch has', 'deleteNamedBranch');
  addSubcommand('diff <before> <after>', 'list the functions that differ between two revisions', 'printDiff').option(
    '--function <name>',
    'print the unified diff of this function',
  );
  addProgramOptions(
    addMeasurementOptions(
      addSubcommand('measure <before> <after>', 'time two revisions and store the result', 'measureRevisions'),
    ),
  ).option('--run-commands', 'allow any flag stored in the module');
  addSubcommand('export [revision]', 'write the module at a revision (default: the current one)', 'exportRevision')
    .option('-o, --output <file>', 'the output file (default: standard output); .bc and .o are compiled')
    .addOption(new Option('--save-recipe <file>', 'write its steps as a recipe instead').conflicts('output'));
}
