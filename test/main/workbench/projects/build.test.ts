import { DEFAULT_PIPELINES } from '../../../../src/main/formats/registry.ts';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../../scripts/lib/paths.js';
import { insertExperiment } from '../../../../src/main/store/projects.ts';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { exportReport } from '../../../../src/main/workbench/history/reports.ts';
import { listSteps, moveHead } from '../../../../src/main/workbench/history/steps.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { runProjectBuild } from '../../../../src/main/workbench/projects/build.ts';
import { describeProject, proposeProject } from '../../../../src/main/workbench/projects/queries.ts';
import { createProject, SAMPLE_PROJECT } from '../../../support/projects.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace } from '../../../support/workspace.ts';

test('proposes the commands of hotbench.toml before those of the build system', async () => {
  const workspace = openWorkspace();
  const project = createProject({ 'CMakeLists.txt': '', 'hotbench.toml': 'check = "./test"\nbudget = 0\n' });
  expect(await proposeProject(workspace, { path: project.directory })).toMatchObject({
    buildSystem: 'CMake',
    origin: 'configuration',
    commands: { build: expect.stringMatching(/^cmake /), train: undefined, check: './test' },
    budgetSeconds: 0,
    permissions: [],
  });
  expect(await proposeProject(workspace, { path: createTestDirectory() })).toMatchObject({
    buildSystem: null,
    origin: null,
  });
  expect(await proposeProject(workspace, { path: project.getPath('CMakeLists.txt') })).toBeNull();
});

test("builds with a module's history, replays it after a source edit, and skips a step that no longer applies", async () => {
  const project = createProject(SAMPLE_PROJECT);
  fs.rmSync(project.getPath('hotbench.toml'));
  const commands = { build: 'cc -O2 raster.c render.c -o render', train: './render 2000' };
  const workspacePath = path.join(createTestDirectory(), 'test.hotbench');
  const options = ['--build', commands.build, '--train', commands.train, '--budget', '0', '--workspace', workspacePath];
  execFileSync(process.execPath, [path.join(ROOT, 'src/main/cli/main.ts'), 'build', ...options], {
    cwd: project.directory,
    stdio: 'pipe',
  });
  const workspace = openWorkspace(workspacePath);
  const [{ id: module, projectId }] = listModules(workspace);
  const getDetail = () => describeProject(workspace, { project: projectId! });
  const getRequests = (id: number) => listSteps(workspace, { module: id }).flatMap(({ request }) => request ?? []);
  const rebuild = async () =>
    (
      await runProjectBuild(workspace, {
        project: projectId!,
        commands,
        budgetSeconds: 0,
        permissions: [],
        shouldSearch: false,
      })
    ).result;
  const editSource = (edit: (text: string) => string) =>
    fs.writeFileSync(project.getPath('raster.c'), edit(fs.readFileSync(project.getPath('raster.c'), 'utf8')));
  const readReport = async (step: number) => {
    const reportPath = path.join(path.dirname(workspacePath), 'report.html');
    await exportReport(workspace, { step, path: reportPath });
    return fs.readFileSync(reportPath, 'utf8');
  };
  expect(getRequests(module)).toEqual([{ passes: [...DEFAULT_PIPELINES.llvm] }]);
  expect(await proposeProject(workspace, { path: project.directory })).toMatchObject({ commands, origin: 'workspace' });
  expect(getDetail().hottestFunctions.map(({ name }) => name)).toContain('blend_pixel');

  const expectedOutput = project.runShell('./render 100');
  const request = { passes: ['chr'], function: 'blend_pixel' };
  moveHead(workspace, { step: listSteps(workspace, { module })[0].id });
  expect((await rebuild()).artifacts[0].appliedCount).toBe(0);
  const binaryWithoutSteps = fs.readFileSync(project.getPath('render'));
  const { id: step } = applyStep(workspace, { module, request });
  expect(getDetail().hasUnbuiltSteps).toBe(true);
  // The stored result was built with different steps.
  expect(await readReport(step)).not.toContain('id="result"');
  expect((await rebuild()).artifacts[0].appliedCount).toBe(1);
  expect(fs.readFileSync(project.getPath('render')).equals(binaryWithoutSteps)).toBe(false);
  expect(project.runShell('./render 100')).toBe(expectedOutput);
  expect(getDetail()).toMatchObject({ hasUnbuiltSteps: false, modulesByArtifact: { render: module } });
  expect(await readReport(step)).toContain('<main><section id="result">');

  editSource((text) => text.replace('wraps around', 'is negative'));
  expect((await rebuild()).warnings).toEqual([]);
  const editedModule = getDetail().modulesByArtifact.render;
  expect(editedModule).not.toBe(module);
  // The first module stays, because the default pipeline is a branch of it.
  expect(listModules(workspace).map(({ id }) => id)).toEqual([module, editedModule]);
  expect(getRequests(editedModule)).toEqual([request]);

  editSource((text) => text.replaceAll('blend_pixel', 'mix_color'));
  expect((await rebuild()).warnings).toEqual([
    expect.stringMatching(/^Step 1 was skipped for render: no function "blend_pixel"/),
  ]);
  expect(getRequests(getDetail().modulesByArtifact.render)).toEqual([]);
  // The previous module is retained outside the project, because no other module has the step.
  expect(listModules(workspace)[1]).toMatchObject({ id: editedModule, projectId: null });
  expect(getDetail().experiments).toHaveLength(5);
}, 120_000);

test('keeps the default pipeline of a module that it does not change', async () => {
  const workspace = openWorkspace();
  const { directory } = createProject({ 'main.c': 'int main(void) { return 0; }' });
  const commands = { build: 'cc -O2 main.c -o app', train: './app' };
  const input = { project: directory, commands, budgetSeconds: 0, permissions: [], shouldSearch: false };
  await runProjectBuild(workspace, input);
  const { result } = await runProjectBuild(workspace, input);
  expect(result).toMatchObject({ warnings: [], artifacts: [{ steps: [{ passes: [...DEFAULT_PIPELINES.llvm] }] }] });
}, 120_000);

test('keeps the options of the previous build only if that was installed', async () => {
  const workspace = openWorkspace();
  const { directory } = createProject({ 'main.c': 'int main(void) { return 0; }' });
  const commands = { build: 'cc -O2 main.c -o app', train: './app' };
  const request = { project: directory, commands, budgetSeconds: 0, permissions: [], shouldSearch: false };
  const { project, result } = await runProjectBuild(workspace, request);
  const rebuildAfter = async (installedVariant: 'hotbench' | 'pgo-lto') => {
    insertExperiment(workspace.store, project, { ...result, installedVariant, options: ['o3'] }, []);
    return (await runProjectBuild(workspace, request)).result.options;
  };
  expect(await rebuildAfter('hotbench')).toEqual(['o3']);
  expect(await rebuildAfter('pgo-lto')).toEqual([]);
});
