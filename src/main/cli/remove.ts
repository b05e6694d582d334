import type { Command } from 'commander';
import { writeOutput } from '../platform/files.ts';
import { escapeControlCharacters } from './messages.ts';
import { addWorkspaceFileOption, withWorkspace, type WorkspaceFlags } from './workspace.ts';

export function addRemoveCommand(program: Command): void {
  const command = program
    .command('remove')
    .description('remove a module from a workspace, with its profiles and steps')
    .argument('<module>', "the module's ID or name; `hotbench runs` lists them");
  addWorkspaceFileOption(command).action(removeStoredModule);
}

async function removeStoredModule(query: string, flags: WorkspaceFlags): Promise<void> {
  const { removeModule } = await import('../workbench/import/modules.ts');
  const { findModule } = await import('../workbench/profiles/find.ts');
  await withWorkspace(flags, (workspace) => {
    const { id, name } = findModule(workspace, query);
    removeModule(workspace, { module: id });
    writeOutput(undefined, `removed module ${id}: ${escapeControlCharacters(name)}\n`);
  });
}
