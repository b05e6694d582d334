import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { getFunctionSource } from '../../../../src/main/workbench/queries/listings.ts';
import { exportReport } from '../../../../src/main/workbench/history/reports.ts';
import { runCli } from '../../../support/cli.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { getSamplePath, createWorkspaceWith } from '../../../support/workspace.ts';

const MARKER = 'confidential source line';

/** Copies the sample, with an absolute source path in its debug info. Each line of that file is `MARKER`. */
function createModuleWithSource() {
  const directory = createTestDirectory();
  const [module, source, unrelatedSource, report] = ['a.ll', 'a.c', 'b.c', 'report.html'].map((name) =>
    join(directory, name),
  );
  writeFileSync(
    module,
    readFileSync(getSamplePath('packets.ll'), 'utf8').replace(
      'File(filename: "packets.c"',
      `File(filename: "${source}"`,
    ),
  );
  for (const file of [source, unrelatedSource]) writeFileSync(file, `${MARKER}\n`.repeat(100));
  return {
    module,
    source,
    other: unrelatedSource,
    report,
    isSourceQuoted: () => readFileSync(report, 'utf8').includes(MARKER),
  };
}

it('quotes a source file in the app’s report only if it is in sourcePaths, even after it was displayed', async () => {
  const { module: file, source, other: unrelatedSource, report, isSourceQuoted } = createModuleWithSource();
  const { workspace, module } = await createWorkspaceWith(file);
  const { id: step } = applyStep(workspace, { module, request: { passes: ['chr'] } });
  expect(getFunctionSource(workspace, { step, name: 'route', locatedPaths: [] })?.text).toContain(MARKER);
  for (const sourcePaths of [[], [unrelatedSource], [source]]) {
    await exportReport(workspace, { step, path: report, sourcePaths });
    expect(isSourceQuoted()).toBe(sourcePaths.includes(source));
  }
});

it('quotes a source file in the command line’s report only with --report-source', () => {
  const { module, source, report, isSourceQuoted } = createModuleWithSource();
  for (const flags of [[], ['--report-source', source]]) {
    expect(runCli('optimize', module, '--passes', 'chr', '--report', report, ...flags).status).toBe(0);
    expect(isSourceQuoted()).toBe(flags.length > 0);
  }
});
