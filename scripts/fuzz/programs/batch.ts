import { groupBy } from '../../../src/main/core/group-by.ts';
import { serializeRecipe } from '../../../src/main/services/recipe.ts';
import { generateCsmithProgram, getClangFlags } from '../../lib/csmith.ts';
import { NEWEST_LLVM, OLDEST_LLVM } from '../../lib/llvm.ts';
import { Random } from '../random.ts';
import { runTestCase, type TestCase, type Report } from '../report.ts';
import { collectOutputs, type BuildConfiguration, type Runnable } from './build.ts';
import { getEntryName, generateProgram } from './generate.ts';
import type { UnsafeOption } from './module-builder.ts';
import { attachRandomProbes } from './probes.ts';
import { randomizeProfile, readCounts } from './profiles.ts';
import { printInstrumentedModule, printProfiledModule } from './print.ts';
import { applySteps, generateSteps } from './steps.ts';

/** One seed in this many uses csmith, whose programs are dozens of times slower to test than generated ones. */
const CSMITH_INTERVAL = 200;
const CSMITH_ARGS = ['--max-funcs', '4', '--max-array-dim', '2'];

interface OriginalProgram extends Runnable {
  seed: number;
  expected: string;
  /** Event names that identify the source of the program and of its profile. */
  sourceEvents: string[];
  unsafeOptions?: ReadonlySet<UnsafeOption>;
  needsMemcheck?: boolean;
}

interface Trial {
  original: OriginalProgram;
  output: string;
  files: TestCase['files'];
}

type BuildTarget = Omit<BuildConfiguration, 'level'>;

/** Tests one program per seed. Each program is determined by its seed alone. */
export default async function testPrograms({ seeds, runner }: { seeds: number[]; runner: string }): Promise<Report> {
  const report: Report = { events: [], failures: [] };
  const generatorSeeds: number[] = [];
  for (const seed of seeds) {
    const original = seed % CSMITH_INTERVAL === 0 && createCsmithCase(seed);
    if (original) await compareOutputs([original], { runner, version: NEWEST_LLVM }, report);
    else generatorSeeds.push(seed);
  }
  for (const [version, versionSeeds] of groupBy(generatorSeeds, (seed) =>
    seed % 4 === 1 ? OLDEST_LLVM : NEWEST_LLVM,
  )) {
    await compareOutputs(createGeneratedCases(versionSeeds, { runner, version }), { runner, version }, report);
  }
  return report;
}

function createCsmithCase(seed: number): OriginalProgram | null {
  const random = new Random(seed, 'profile');
  const program = generateCsmithProgram(seed, {
    flags: getClangFlags(seed / CSMITH_INTERVAL),
    csmithArgs: CSMITH_ARGS,
    profiled: true,
  });
  if (!program) return null;
  const profile = random.pickItem(['true', 'random']);
  const ir = attachRandomProbes(profile === 'true' ? program.ir : randomizeProfile(program.ir, random), random);
  return { seed, ir, entry: 'main', expected: program.checksum, sourceEvents: ['csmith', `${profile} profile`] };
}

function createGeneratedCases(seeds: number[], buildTarget: BuildTarget): OriginalProgram[] {
  const builders = seeds.map((seed) => generateProgram(seed, buildTarget.version));
  const instrumented = builders.map((builder) => ({
    ir: printInstrumentedModule(builder),
    entry: getEntryName(builder.seed),
  }));
  return collectOutputs(instrumented, { ...buildTarget, level: '-O0' }).map((output, i) => {
    const seed = seeds[i];
    const expected = output.replace(/^(true|stale) .*\n/gm, '');
    if (!/^(checksum.*\n)+$/.test(expected))
      throw new Error(`The program generated for seed ${seed} printed no valid checksums: ${expected}`);
    const random = new Random(seed, 'profile');
    const profile = random.pickItem(['true', 'stale', 'random']);
    const counts = readCounts(output, profile === 'stale' ? 'stale' : 'true');
    const profiledIr = printProfiledModule(builders[i], counts, { hasSummary: random.nextBoolean(0.7) });
    const ir = attachRandomProbes(profile === 'random' ? randomizeProfile(profiledIr, random) : profiledIr, random);
    return {
      seed,
      ir,
      entry: getEntryName(seed),
      expected,
      sourceEvents: [`LLVM ${buildTarget.version}`, `${profile} profile`],
      unsafeOptions: builders[i].unsafeOptions,
      needsMemcheck: builders[i].needsMemcheck,
    };
  });
}

async function compareOutputs(originals: OriginalProgram[], buildTarget: BuildTarget, report: Report): Promise<void> {
  let trials: Trial[] = [];
  for (const original of originals) trials = trials.concat((await transformProgram(original, report)) ?? []);
  for (const level of ['-O0', '-O2'] as const) trials = runTrials(trials, { ...buildTarget, level }, report);
  const memcheckTrials = trials.filter(({ original }) => original.needsMemcheck);
  report.events.push(...memcheckTrials.map(() => 'memcheck'));
  runTrials(memcheckTrials, { ...buildTarget, level: '-O0', usesMemcheck: true }, report);
}

/** Adds a failure to `report` for each trial whose output is wrong. Returns the other trials. */
function runTrials(trials: Trial[], build: BuildConfiguration, report: Report): Trial[] {
  const optimized = trials.map(({ original, output }) => ({ entry: original.entry, ir: output }));
  const outputs = collectOutputs(optimized, build);
  return trials.filter(({ original, files }, i) => {
    if (outputs[i] === original.expected) return true;
    const isInputCorrect = collectOutputs([original], build)[0] === original.expected;
    const failingProgram = isInputCorrect ? 'the optimized program' : 'the unmodified program';
    const configuration = `${build.level}${build.usesMemcheck ? ' under Valgrind' : ''}`;
    const message = `at ${configuration}, ${failingProgram} printed\n${outputs[i]}expected\n${original.expected}`;
    report.failures.push({ seed: original.seed, message, files });
    return false;
  });
}

async function transformProgram(original: OriginalProgram, report: Report): Promise<Trial | null> {
  const steps = generateSteps(new Random(original.seed, 'steps'), original.unsafeOptions);
  const files = { 'input.ll': original.ir, 'recipe.json': serializeRecipe({ format: 'llvm', steps }) };
  report.events.push(...original.sourceEvents);
  const result = await runTestCase({ seed: original.seed, files }, report, () => applySteps(original.ir, steps));
  if (!result || result.output === original.ir) return null;
  report.events.push('changed', ...result.appliedEvents);
  return { original, output: result.output, files: { ...files, 'output.ll': result.output } };
}
