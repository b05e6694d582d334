import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { buildProject, type BuildRequest } from '../../src/main/services/project/build-project.ts';
import { DEFAULT_PROJECT_STEPS } from '../../src/main/services/project/run-passes.ts';
import type { ProjectCommands } from '../../src/shared/project.ts';
import { createTestDirectory } from './temporary.ts';

export const SAMPLE_PROJECT = path.join(ROOT, 'resources/samples/shapes');

/** Copies a fixture, or writes `source` by file name, into a directory whose path has a space. */
export function createProject(source: string | Record<string, string>) {
  const directory = path.join(createTestDirectory(), 'my project');
  const getPath = (name: string) => path.join(directory, name);
  fs.mkdirSync(directory);
  if (typeof source === 'string')
    fs.cpSync(path.resolve(ROOT, 'test/fixtures/projects', source), directory, { recursive: true });
  else for (const [name, text] of Object.entries(source)) fs.writeFileSync(getPath(name), text);
  return {
    directory,
    getPath,
    runShell: (command: string) => execSync(command, { cwd: directory, encoding: 'utf8', stdio: 'pipe' }),
    isInstrumented: (name: string) => fs.readFileSync(getPath(name)).includes('__llvm_prf_cnts'),
    async build(commands: ProjectCommands, overrides: Partial<BuildRequest> = {}) {
      let log = '';
      const request = { directory, commands, budgetSeconds: 0, getSteps: () => DEFAULT_PROJECT_STEPS, ...overrides };
      const result = await buildProject(request, { progress: ({ output = '' }) => (log += output) }).catch((error) => {
        error.message += `\n${log}`;
        throw error;
      });
      return {
        ...result,
        log,
        statuses: Object.fromEntries(result.artifacts.map(({ name, status }) => [name, status])),
      };
    },
  };
}
