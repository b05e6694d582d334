import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.js';
import { importModule } from '../../src/main/workbench/import/import-module.ts';
import { listModules } from '../../src/main/workbench/import/modules.ts';
import { Workspace } from '../../src/main/workbench/workspace.ts';
import { createTestDirectory } from './temporary.ts';

export const getSamplePath = (name: string) => join(ROOT, 'resources/samples', name);

/** Opens the workspace `file`, by default a new temporary one, and closes it when the calling test ends. */
export function openWorkspace(file = join(createTestDirectory(), 'test.hotbench')) {
  const workspace = new Workspace(file);
  onTestFinished(() => workspace.close());
  return workspace;
}

/** Creates a workspace and imports `paths` as one module. `importStep` is the ID of the import step. */
export async function createWorkspaceWith(...paths: string[]) {
  const workspace = openWorkspace();
  const { module } = await importModule(workspace, { paths });
  const getHeadStep = () => listModules(workspace).find(({ id }) => id === module)!.head;
  return { workspace, module, importStep: getHeadStep(), head: getHeadStep };
}
