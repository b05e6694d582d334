import type { Command } from 'commander';
import { withWorkspace } from './workspace.ts';

export function addCopyCommand(program: Command): void {
  program
    .command('copy')
    .description('save a copy of a workspace, even while it is in use')
    .argument('<destination>', 'the workspace file to create')
    .option('--workspace <file>', "the workspace to copy (default: the desktop app's workspace)")
    .option('--force', 'replace the destination if it exists')
    .action((path: string, flags: { workspace?: string; force?: boolean }) =>
      withWorkspace(flags, async (workspace) => {
        const { saveWorkspaceCopy } = await import('../workbench/save-copy.ts');
        saveWorkspaceCopy(workspace, { path, overwrite: flags.force ?? false });
      }),
    );
}
