import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { NEWEST_LLVM } from '../../../../scripts/lib/llvm.ts';
import { importFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { listModules } from '../../../../src/main/workbench/import/modules.ts';
import { listProfiles } from '../../../../src/main/workbench/profiles/manage.ts';
import { mergeProfiles } from '../../../../src/main/workbench/profiles/merge.ts';
import { runCli } from '../../../support/cli.ts';
import { BIASED_PROGRAM } from '../../../support/estimates.ts';
import { openIr } from '../../../support/modules.ts';
import { createProject } from '../../../support/projects.ts';
import { openWorkspace } from '../../../support/workspace.ts';

describe.skipIf(process.platform !== 'linux')('estimates', () => {
  it('optimize a project with no training, also after the profiled binary is replaced', async () => {
    const project = createProject({ 'app.c': BIASED_PROGRAM, 'other.c': 'int main(void) { return 0; }\n' });
    const build = 'gcc -O2 -gdwarf-4 app.c -o app && gcc -O2 other.c -o other';
    project.runShell(`${build} && valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=profile ./app 1`);
    const commands = { build, profile: ['profile'], check: './app 1' };
    const first = await project.build(commands, { budgetSeconds: 60 });
    expect(first.statuses).toEqual({ app: 'optimized', other: 'not-trained' });
    expect([first.comparison, first.warnings, first.stageSeconds.instrument]).toEqual([null, [], undefined]);
    expect(first.notes.join()).toMatch(/counts are estimates.*Nothing was timed/);
    const readModule = () => fs.readFileSync(first.artifacts[0].modulePath!, 'utf8');
    const moduleText = readModule();
    expect(openIr(moduleText).getFunctionInfo('classify')!.entryCount / 40_000).toBeCloseTo(1, 0);
    await project.build(commands);
    expect(readModule()).toBe(moduleText);

    fs.writeFileSync(project.getPath('app.c'), 'int main(void) { return 0; }\n');
    await expect(project.build(commands)).rejects.toThrow(/of the profile matches the code/);
  });

  it('are applied by the compiler launcher', () => {
    const project = createProject({ 'app.c': BIASED_PROGRAM });
    project.runShell('gcc --coverage -c app.c && gcc --coverage app.o -o app && ./app 1');
    const [profile, source, output] = ['app.gcda', 'app.c', 'app.o'].map(project.getPath);
    const compileArgs = [`clang-${NEWEST_LLVM}`, '-O2', '-flto', '-c', source, '-o', output];
    expect(runCli('cc', '--profile', profile, ...compileArgs)).toMatchObject({ status: 0, stdout: '' });
    expect(project.runShell(`llvm-dis-${NEWEST_LLVM} app.o -o -`)).toContain('!"function_entry_count", i64 40000}');
  });

  it("are stored with a module's time profile, and merge", async () => {
    const project = createProject({ 'app.c': BIASED_PROGRAM });
    project.runShell(
      'gcc --coverage -c app.c && gcc --coverage app.o -o app && ./app 1 && gcov -b --json-format app.gcda',
    );
    const workspace = openWorkspace();
    await importFiles(workspace, { paths: ['app.c', 'app.gcda'].map(project.getPath), compilerFlags: ['-O2'] });
    const [{ id: module }] = listModules(workspace);
    const result = await importFiles(workspace, { paths: [project.getPath('app.gcov.json.gz')], module });
    expect(result).toMatchObject({ kind: 'opened', module, warnings: [expect.stringContaining('estimates')] });
    const parts = listProfiles(workspace, { module }).map(({ id }) => ({ profileId: id, weight: 1 }));
    mergeProfiles(workspace, { parts });
    const names = listProfiles(workspace, { module }).map(({ name }) => name);
    expect(names).toEqual(['app.gcda (estimated)', 'app.gcov.json.gz (estimated)', 'Merged']);
  });
});
