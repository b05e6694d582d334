import { join } from 'node:path';
import type { LlvmModule } from '../../../src/main/formats/llvm/module.ts';
import { openModule } from '../../../src/main/formats/registry.ts';
import { generateCsmithProgram, getClangFlags, runCsmithProgram } from '../../lib/csmith.ts';
import { withTempDirectorySync, runLlvm } from '../../lib/llvm.ts';
import { Random } from '../random.ts';
import { runTestCase, type Report } from '../report.ts';
import { extractor } from './extractor.ts';
import { pruning } from './pruning.ts';
import type { StressTest, Trial } from './stress.ts';

export const STRESS_TESTS = { extractor, pruning } satisfies Record<string, StressTest>;

export type StressTestName = keyof typeof STRESS_TESTS;

/** Tests one csmith program per seed. Each program is determined by its seed alone. */
export default async function stressPrograms({
  seeds,
  transformation,
}: {
  seeds: number[];
  transformation: StressTestName;
}): Promise<Report> {
  const report: Report = { events: [], failures: [] };
  const stressTest = STRESS_TESTS[transformation];
  for (const seed of seeds) {
    const original = generateCsmithProgram(seed, { flags: getClangFlags(seed), ...stressTest.program });
    if (!original) continue;
    report.events.push('programs');
    const files = { 'input.ll': original.ir };
    const loadModule = (): LlvmModule =>
      openModule({ name: 'input.ll', bytes: Buffer.from(original.ir) }) as LlvmModule;
    const trials = await runTestCase({ seed, files }, report, () =>
      stressTest.createTrials(loadModule, new Random(seed, transformation)),
    );
    for (const trial of trials ?? []) {
      report.events.push(...trial.events);
      const message = findTrialError(trial, original.checksum);
      if (message) report.failures.push({ seed, message, files: { ...files, 'output.ll': trial.ir } });
    }
  }
  return report;
}

function findTrialError({ ir, level, roundCount }: Trial, checksum: string): string | null {
  return withTempDirectorySync((directory) => {
    const program = join(directory, 'program');
    try {
      runLlvm('clang', ['-x', 'ir', level, '-fverify-intermediate-code', '-', '-o', program], { input: ir });
    } catch (error) {
      return (error as Error).message;
    }
    for (let round = 0; round < roundCount; round++) {
      if (runCsmithProgram(program, { ROUND: round }) !== checksum)
        return `at ${level}, ROUND=${round} did not print the expected checksum`;
    }
    return null;
  });
}
