import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { NEWEST_LLVM } from '../../scripts/lib/llvm.ts';
import { ROOT } from '../../scripts/lib/paths.js';
import { raceCandidates } from '../../src/main/core/benchmark/race.ts';
import { runBenchmark, type Candidate } from '../../src/main/services/benchmark/benchmark.ts';
import type { BenchmarkCommand } from '../../src/main/services/benchmark/run-command.ts';
import { runCommand } from '../../src/main/services/benchmark/run-command.ts';
import { countConfirmedChoices } from '../../src/main/services/project/search/confirmation.ts';
import { createLayoutInputs, LAYOUT_COMPILE_FLAGS, LAYOUT_COUNT } from '../../src/main/toolchain/layouts.ts';
import { withToolchain } from '../../src/main/toolchain/toolchain.ts';
import { Random } from '../../scripts/fuzz/random.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable } from '../lib/table.ts';

const TRY_COUNT = 20;
const CHALLENGER_COUNT = 8;
const EXECUTABLE_COUNT = 96;
const SHAPE_COUNT = '6000';
const CONFIRMATION_SECONDS = 2;

/** Counts how often the search claims a gain if every candidate is the sample project in other code layouts. */
export const runSuite: Suite = async ({ tempDirectory }) => {
  const commands = await linkLayouts(tempDirectory);
  const random = new Random(1, 'layouts');
  const createCandidate = (): Candidate => ({
    name: '',
    layouts: Array.from({ length: LAYOUT_COUNT }, () => ({ command: random.pickItem(commands) })),
  });
  const measure = async ({ layouts }: Candidate, round: number): Promise<number> =>
    (await runCommand(layouts[round].command, {})).seconds;
  let [screenedCount, claimCount] = [0, 0];
  for (let attempt = 0; attempt < TRY_COUNT; attempt++) {
    const challengers = Array.from({ length: CHALLENGER_COUNT }, createCandidate);
    const entries = await raceCandidates(createCandidate(), challengers, { measure, hasTimeFor: () => true });
    if ([...entries.values()].some(({ isFaster }) => isFaster)) screenedCount++;
    // As in a build, the confirmation has layouts of its own, and at least the default pipeline to judge.
    const prefixes = Array.from({ length: 3 }, createCandidate);
    const { timed } = await runBenchmark(prefixes, { budgetSeconds: CONFIRMATION_SECONDS });
    if (countConfirmedChoices(timed, 0) > 0) claimCount++;
  }
  const row = [TRY_COUNT, screenedCount, claimCount].map(String);
  console.log(`\n${formatMarkdownTable(['Tries', 'With a faster trial', 'With a confirmed gain'], [row])}`);
};

function linkLayouts(directory: string): Promise<BenchmarkCommand[]> {
  const runClang = (...args: string[]): unknown => execFileSync(`clang-${NEWEST_LLVM}`, args, { cwd: directory });
  const sources = ['render.c', 'raster.c'].map((name) => path.join(ROOT, 'resources/samples/shapes', name));
  runClang('-O2', ...LAYOUT_COMPILE_FLAGS, '-c', ...sources);
  return withToolchain({}, async (toolchain) =>
    Array.from({ length: EXECUTABLE_COUNT }, (_, index) => {
      const { paddingFile, linkFlags } = createLayoutInputs(toolchain, index, true);
      const file = path.join(directory, `layout-${index}`);
      runClang(paddingFile, 'render.o', 'raster.o', ...linkFlags, '-o', file);
      return { file, args: [SHAPE_COUNT] };
    }),
  );
}
