import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { buildReport } from '../../../src/main/services/build-report.ts';
import { loadProgram } from '../../../src/main/services/load-program.ts';
import { getDefaultPasses, optimizeModule } from '../../../src/main/services/optimize.ts';
import { exportIr, openIr, optimizeIr } from '../../support/modules.ts';

const openSample = () => openIr(readFileSync(join(ROOT, 'resources/samples/packets.ll'), 'utf8'));

it('copies a function above the size limit unchanged, with a warning', { timeout: 120_000 }, () => {
  const targets = 'label %next, '.repeat(1_000_000);
  const ir = `define void @f(ptr %p) {\n  indirectbr ptr %p, [${targets}label %next]\nnext:\n  ret void\n}\n`;
  const { text, warnings } = optimizeIr(ir, { passes: ['simplify'] });
  expect(text === ir).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('limit of 1,000,000 instructions and edges')]);
});

it('refuses to apply a profile to an oversized module', async () => {
  const code = [{ name: 'large.ll', bytes: Buffer.alloc((512 << 20) + 1) }];
  const profiles = [{ name: 'run.proftext', bytes: Buffer.from(':ir\nmain\n1\n1\n5\n') }];
  await expect(loadProgram({ code, profiles })).rejects.toThrow(/large\.ll.*limit of 512 MiB/);
});

it('gives the same output and report with summaries that are collected during the step', async () => {
  const [plain, withSummaries] = await Promise.all(
    [false, true].map(async (collectSummaries) => {
      const input = openSample();
      const { output, steps } = optimizeModule(input, { collectSummaries });
      expect((steps[0].inputSummaries?.size ?? 0) > 0).toBe(collectSummaries);
      return [exportIr(output), await buildReport(input, steps, { command: [] })];
    }),
  );
  expect(withSummaries).toEqual(plain);
});

it('gives the same output whether or not remarks are collected', () => {
  const steps = [{ passes: [...getDefaultPasses(openSample()), 'chr'] }];
  const optimize = (collectRemarks: boolean) =>
    exportIr(optimizeModule(openSample(), { steps, collectRemarks }).output);
  expect(optimize(false)).toBe(optimize(true));
});
