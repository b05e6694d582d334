import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { exportModule } from '../../../../src/main/workbench/history/export-module.ts';
import { listSteps } from '../../../../src/main/workbench/history/steps.ts';
import { measureStep } from '../../../../src/main/workbench/experiments/measure-step.ts';
import { exportReport } from '../../../../src/main/workbench/history/reports.ts';
import { openFiles } from '../../../../src/main/workbench/import/open-files.ts';
import { recordProfile } from '../../../../src/main/workbench/profiles/record.ts';
import { runCli } from '../../../support/cli.ts';
import { normalizeIr, runIr } from '../../../support/llvm.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { openWorkspace } from '../../../support/workspace.ts';

const SOURCE = join(import.meta.dirname, '../../../fixtures/two-moods.c');
const createRunConfiguration = (args: string) => ({
  args,
  linkFlags: '',
  buildFlags: '',
  environment: '',
  directory: '',
  input: '',
});

test('reports the profile match, measurements and a working replay command', { timeout: 120_000 }, async () => {
  const directory = createTestDirectory();
  const getPath = (name: string) => join(directory, name);
  const workspace = openWorkspace();
  const result = await openFiles(workspace, { paths: [SOURCE], compilerFlags: '' });
  if (result.kind !== 'opened') throw new Error(result.kind);
  const { module } = result;
  await recordProfile(workspace, { module, runConfiguration: createRunConfiguration('0'), name: 'biased', note: '' });
  const [{ id: importStep }] = listSteps(workspace, { module });
  const steps = ['chain', 'prune'].map((pass) => applyStep(workspace, { module, request: { passes: [pass] } }));
  expect(steps.map(({ changedFunctionCount }) => changedFunctionCount)).not.toContain(0);
  const step = steps[1].id;
  await measureStep(workspace, {
    step,
    baseline: importStep,
    runConfiguration: createRunConfiguration('0'),
    maxSeconds: 0.1,
    ignoreOutput: false,
  });
  const renderReport = async (step: number) => {
    await exportReport(workspace, { step, path: getPath('report.html') });
    return readFileSync(getPath('report.html'), 'utf8');
  };

  /** Runs the Reproduce command of `report` on the files that were saved with it. */
  const runReproduceCommand = (report: string) => {
    const [, input, recipe] = /<pre>hotbench optimize (\S+) --recipe (\S+) -o /.exec(report)!;
    return runCli('optimize', getPath(input), '--recipe', getPath(recipe)).stdout;
  };
  const readExport = (step: number) => {
    exportModule(workspace, { step, path: getPath('app.ll') });
    return readFileSync(getPath('app.ll'), 'utf8');
  };

  const report = await renderReport(step);
  expect(report).toContain('The profile matches the code.');
  expect(report).toMatch(/The result \(step 2\) against the input[^]*Workload:<\/strong> program 0[^]*Machine:/);
  expect(report).not.toMatch(/another profile|Not measured/);
  expect(await renderReport(importStep)).toContain('Nothing was measured');
  const expected = readExport(step);
  expect(runReproduceCommand(await renderReport(step))).toBe(expected);

  await recordProfile(workspace, { module, runConfiguration: createRunConfiguration('1'), name: 'mixed', note: '' });
  const laterReport = await renderReport(step);
  expect(laterReport).toContain('another profile, which was selected later');
  expect(runReproduceCommand(laterReport)).toBe(expected);
  expect(runIr(readExport(step), { args: ['1'] }).status).toBe(0);

  const request = { passes: ['specialize', 'chain', 'chr'], settings: { 'chr.bias': 0.51, 'chr.failureCost': 0 } };
  const { id: mixedStep, hasChanges } = applyStep(workspace, { module, request });
  expect(hasChanges).toBe(true);
  const mixedReport = await renderReport(mixedStep);
  expect(mixedReport).toMatch(/Not measured[^]*1 measurement of code with another profile[^]*the module after step 2/);
  // opt renumbers the metadata and drops unused nodes.
  expect(normalizeIr(runReproduceCommand(mixedReport))).toBe(normalizeIr(readExport(mixedStep)));
});
