import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { serializeRecipe } from '../../../src/main/services/recipe.ts';
import { makeTcDump } from '../../lib/hhvm-dump.ts';
import type { DumpJson } from '../../../src/main/formats/ion/ir/schema.ts';
import { ROOT } from '../../lib/paths.js';
import { NEWEST_LLVM, OLDEST_LLVM } from '../../lib/llvm.ts';
import { generateProgram } from '../programs/generate.ts';
import { randomizeProfile } from '../programs/profiles.ts';
import { printProfiledModule } from '../programs/print.ts';
import { generateSteps } from '../programs/steps.ts';
import type { Random } from '../random.ts';
import { CALLGRIND_LINES, COMPILE_DATABASE, GCOV_REPORT, getLlvmSamples, SAMPLE_PROFILE } from './llvm-samples.ts';
import { getPerfData, TIME_PROFILES } from './time-profiles.ts';
import { DEFAULT_PIPELINES } from '../../../src/main/formats/registry.ts';

/** A set of related valid input files, as Latin-1 strings. */
export interface Sample {
  main: string;
  sidecarFile?: string;
  recipe?: string;
  profile?: string;
}

export interface Reader {
  name: string;
  /** Relative selection weight. Readers that spawn LLVM's tools are slow, so theirs is low. */
  weight: number;
  /** The file to mutate. */
  target: keyof Sample;
  /** Whether `target` is gzipped. If so, the mutation applies either before or after compression. */
  isGzipped?: boolean;
  createSample(random: Random): Sample;
}

const PROGRAM_COUNT = 400;
const HHVM_FIXTURES = 'test/fixtures/hhvm';

const readFixture = (path: string): string => readFileSync(join(ROOT, path), 'latin1');

/** One dump per compilation, reduced to its first and last snapshots. */
const compilations = ['resources/samples/orders.ion.json.gz', 'test/fixtures/ion/osr.ion.json.gz']
  .flatMap((path) => (JSON.parse(gunzipSync(readFileSync(join(ROOT, path))).toString()) as DumpJson).functions)
  .map(({ name, passes }) => {
    const lastSnapshot = passes[passes.length - 1];
    const ids = lastSnapshot.lir.blocks.flatMap(({ instructions }) => instructions.map(({ id }) => id));
    return {
      main: JSON.stringify({ version: 1, functions: [{ name, passes: [passes[0], lastSnapshot] }] }),
      sidecarFile: JSON.stringify({ selfLineHits: ids.map((id) => [id, id % 7]), function: name }),
    };
  });

const translationCaches = (['current', '2015'] as const)
  .map(makeTcDump)
  .map(({ data, annotations }) => ({ main: data, sidecarFile: gunzipSync(annotations).toString('latin1') }));

const programCache: string[] = [];

function generateLlvmSample(random: Random): string {
  const seed = random.nextInt(0, PROGRAM_COUNT - 1);
  if (!programCache[seed]) {
    const builder = generateProgram(seed, seed % 4 === 1 ? OLDEST_LLVM : NEWEST_LLVM);
    programCache[seed] = printProfiledModule(
      builder,
      builder.sites.map(() => [900, 50, 30, 20]),
    );
  }
  return randomizeProfile(programCache[seed], random);
}

function createRecipeSample(random: Random): Sample {
  const steps = [{ passes: [...DEFAULT_PIPELINES.llvm], function: 'dispatch' }, ...generateSteps(random)];
  return { main: readFixture('bench/inputs/small.ll'), recipe: serializeRecipe({ format: 'llvm', steps }) };
}

function pickIonDump(random: Random): Sample {
  return { main: random.pickItem(compilations).main };
}

function createFileReader(path: string, weight: number): Reader {
  const main = readFixture(path);
  return { name: path, weight, target: 'main', createSample: () => ({ main }) };
}

function createProfileReader(name: string, weight: number, profile: () => string): Reader {
  return { name, weight, target: 'profile', createSample: () => ({ main: getLlvmSamples().ir, profile: profile() }) };
}

export const READERS: Reader[] = [
  { name: 'LLVM IR', weight: 30, target: 'main', createSample: (random) => ({ main: generateLlvmSample(random) }) },
  createFileReader('resources/samples/packets.ll', 1),
  createFileReader('bench/inputs/small.ll', 4),
  { name: 'ion.json', weight: 14, target: 'main', createSample: pickIonDump },
  { name: 'ion.json, gzipped', weight: 4, target: 'main', isGzipped: true, createSample: pickIonDump },
  {
    name: 'ion.json, with samples',
    weight: 3,
    target: 'main',
    createSample: (random) => random.pickItem(compilations),
  },
  { name: 'sample counts', weight: 3, target: 'sidecarFile', createSample: (random) => random.pickItem(compilations) },
  createFileReader('resources/samples/shop.hhvm.txt', 5),
  ...readdirSync(join(ROOT, HHVM_FIXTURES))
    .filter((name) => name !== 'README.md')
    .sort()
    .map((name) => createFileReader(`${HHVM_FIXTURES}/${name}`, 4)),
  { name: 'tc_data', weight: 7, target: 'main', createSample: (random) => random.pickItem(translationCaches) },
  {
    name: 'tc_annotations',
    weight: 4,
    target: 'sidecarFile',
    createSample: (random) => random.pickItem(translationCaches),
  },
  ...Object.entries(TIME_PROFILES).map(([format, main]): Reader => {
    return {
      name: `time profile, ${format}`,
      weight: 2,
      target: 'main',
      isGzipped: format === 'pprof',
      createSample: () => ({ main }),
    };
  }),
  { name: 'time profile, gcov', weight: 2, target: 'main', createSample: () => ({ main: GCOV_REPORT }) },
  { name: 'time profile, perf.data', weight: 0.05, target: 'main', createSample: () => ({ main: getPerfData() }) },
  { name: 'recipe', weight: 4, target: 'recipe', createSample: createRecipeSample },
  { name: 'compilation database', weight: 3, target: 'main', createSample: () => ({ main: COMPILE_DATABASE }) },
  { name: 'bitcode', weight: 0.05, target: 'main', createSample: () => ({ main: getLlvmSamples().bitcode }) },
  createProfileReader('profile, text', 0.2, () => getLlvmSamples().text),
  createProfileReader('profile, samples', 0.2, () => SAMPLE_PROFILE),
  createProfileReader('profile, estimates from gcov', 0.3, () => GCOV_REPORT),
  createProfileReader('profile, estimates from Callgrind', 0.3, () => CALLGRIND_LINES),
  createProfileReader('profile, raw', 0.05, () => getLlvmSamples().raw),
  createProfileReader('profile, indexed', 0.05, () => getLlvmSamples().indexed),
];
