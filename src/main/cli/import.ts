import type { Command } from 'commander';
import type { OpenSuccess, OpenResult, TimeOpenSuccess } from '../../shared/api/programs.ts';
import { InputError } from '../core/errors.ts';
import { writeOutput } from '../platform/files.ts';
import type { Workspace } from '../workbench/workspace.ts';
import { formatRankingTable } from './functions.ts';
import { addCodeOptions, addProfileOptions, type InputOptions } from './input.ts';
import { printWarning } from './messages.ts';
import { createPromptError, loadWithApproval } from './prepare-input.ts';
import { runInterruptible } from './subprocess.ts';
import {
  addLabelOptions,
  addWorkspaceOptions,
  reportImportResult,
  withWorkspace,
  type WorkspaceFlags,
} from './workspace.ts';
import { withProgress } from './progress.ts';

interface ImportFlags extends InputOptions, WorkspaceFlags {
  name?: string;
  note?: string;
  replay?: boolean;
}

export function addImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description('copy code and profiles into a workspace')
    .argument('<files...>', 'code, profiles or both; each profile file or directory is stored as one profile')
    .option('--snapshot <name>', 'the snapshot of an ion.json, or the stage of an HHVM trace (default: the first)')
    .option('--replay', 'apply the steps of the previous build of this module');
  addCodeOptions(addProfileOptions(addLabelOptions(addWorkspaceOptions(command)))).action(
    (paths: string[], flags: ImportFlags) =>
      withWorkspace({ ...flags, create: true }, async (workspace) => {
        const importResult = await importInputFiles(workspace, paths, flags);
        writeOutput(undefined, `${await reportImportResult(workspace, importResult)}\n`);
        if (importResult.kind === 'opened') await replayPreviousSteps(workspace, importResult, flags);
      }),
  );
}

async function importInputFiles(
  workspace: Workspace,
  paths: string[],
  flags: ImportFlags,
): Promise<OpenSuccess | TimeOpenSuccess> {
  const { listModules } = await import('../workbench/import/modules.ts');
  const { findModule } = await import('../workbench/profiles/find.ts');
  const { importFiles } = await import('../workbench/import/open-files.ts');
  const module = flags.module === undefined ? listModules(workspace).at(-1) : findModule(workspace, flags.module);
  const request = {
    paths,
    mergedProfilePaths: flags.profile,
    module: module?.id,
    snapshot: flags.snapshot,
    profileName: flags.name,
    note: flags.note,
    directory: process.cwd(),
  };
  const result = await runInterruptible((context) =>
    loadWithApproval(flags, (settings) => importFiles(workspace, { ...request, ...settings }, context)),
  );
  if (result.kind === 'opened' || result.kind === 'opened-time') return result;
  if (result.kind === 'needs-code') writeOutput(undefined, formatRankingTable(result.functions));
  throw createImportError(paths[0], result);
}

function createImportError(file: string, result: Exclude<OpenResult, OpenSuccess | TimeOpenSuccess>): InputError {
  if (result.kind === 'misfit') return createPromptError(result.profile, result);
  if (result.kind === 'needs-approval' || result.kind === 'needs-target') return createPromptError(file, result);
  const [cause, hint] = {
    'needs-code': [
      'a profile contains no code, so nothing was stored',
      'Import it together with the code that it was recorded from.',
    ],
    'needs-flags': ['a source file requires its compiler flags', 'Pass them with --cflags.'],
    'needs-binary': ['perf.data requires the profiled executable', 'Specify it with --binary.'],
  }[result.kind];
  return new InputError({ cause, hint });
}

async function replayPreviousSteps(workspace: Workspace, { module }: OpenSuccess, flags: ImportFlags): Promise<void> {
  const { findStepsToReplay } = await import('../workbench/import/previous-builds.ts');
  const requests = findStepsToReplay(workspace, module);
  if (!flags.replay) {
    if (requests.length > 0)
      printWarning('a previous build of this module has steps. To apply them, import it with --replay');
    return;
  }
  if (requests.length === 0) printWarning('there are no steps to replay');
  const { applyStep } = await import('../workbench/history/apply-step.ts');
  for (const request of requests) {
    const { appliedCount, missedCount, warnings, hasChanges, unsavedRemarks } = withProgress((progress) =>
      applyStep(workspace, { module, request }, { progress }),
    );
    warnings.forEach(printWarning);
    if (!hasChanges)
      [`${request.passes.join()} changed nothing, so no step was added`, ...unsavedRemarks].forEach(printWarning);
    writeOutput(undefined, `step ${request.passes.join()}: ${appliedCount} applied, ${missedCount} missed\n`);
  }
}
