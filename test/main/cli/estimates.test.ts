import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';

it('estimates the saving of the default pipeline within a factor of two, and reports it beside the measurement', () => {
  const directory = createTestDirectory();
  const [before, after, remarks, report] = ['before.ll', 'after.ll', 'remarks.json', 'report.html'].map((name) =>
    join(directory, name),
  );
  expect(runCli('record', join(ROOT, 'test/fixtures/tree-sum.c'), '-o', before).status).toBe(0);
  const { stderr } = runCli(
    'optimize',
    before,
    '-o',
    after,
    '--remarks',
    remarks,
    '--report',
    report,
    '--print-estimate',
  );
  expect(stderr).toMatch(/base-case-inline[^]*−\S+ +Executed instructions, net/);
  expect(readFileSync(report, 'utf8')).toContain('Executed instructions, added');

  const json = JSON.parse(
    runCli('measure', before, after, '--metric', 'instructions', '--remarks', remarks, '--json').stdout,
  );
  const estimatedSaving = json.estimate.removedInstructions - json.estimate.addedInstructions;
  const ratio = estimatedSaving / (json.before.instructions - json.after.instructions);
  expect(ratio).toBeGreaterThan(0.5);
  expect(ratio).toBeLessThan(2);
});

it('rejects --remarks for a timing, which cannot verify an instruction count', () => {
  expect(runCli('measure', 'a.ll', 'b.ll', '--remarks', 'remarks.json').stderr).toContain(
    'requires --metric instructions',
  );
});
