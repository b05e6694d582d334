import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { getLlvmSamples, SAMPLE_PROFILE } from '../../../scripts/fuzz/inputs/llvm-samples.ts';
import { READERS, type Sample } from '../../../scripts/fuzz/inputs/samples.ts';
import { Random } from '../../../scripts/fuzz/random.ts';
import { ROOT } from '../../../scripts/lib/paths.js';
import { readInput } from '../../../src/main/platform/files.ts';
import { loadModule } from '../../../src/main/services/load.ts';
import { rankFunctions } from '../../../src/main/services/ranking.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const LOG_PREFIX = `$ make -j4 2>&1 | tee "build log.txt"
[ 42%] Building C object CMakeFiles/a.dir/a.c.o
a.c:3:7: warning: unused variable 'x' [-Wunused-variable]
    3 |   int x; /* never {
      |       ^
{"level":"info","functions":["main"]}
`;
const LOG_SUFFIX = `  Finished in 0.2s (1 warning, "a.c)
real\t0m0.213s
$ `;

const WHITESPACE_VARIANTS: Record<string, (text: string) => string> = {
  'with CRLF and a byte order mark': (text) => `\xef\xbb\xbf${text.replaceAll('\n', '\r\n')}`,
  'with blank lines around it': (text) => `\n \n${text}\n\n\t\n`,
  'with trailing whitespace on each line': (text) => text.replaceAll('\n', '  \n'),
  'with no final newline': (text) => text.trimEnd(),
};
const LOG_VARIANTS: typeof WHITESPACE_VARIANTS = {
  'inside a log': (text) => `${LOG_PREFIX}${text.trimEnd()}\n${LOG_SUFFIX}`,
  'after a long log': (text) => LOG_PREFIX.repeat(10_000) + text,
};

const createSample = (reader: string) =>
  READERS.find(({ name }) => name.endsWith(reader))!.createSample(new Random(1, 'saved'));

/** Returns the ranking and block labels, read from paths that contain spaces and non-ASCII characters. */
async function parseSample({ main, sidecarFile, profile = sidecarFile }: Sample) {
  const directory = join(createTestDirectory(), "мой проект (it's 新)");
  mkdirSync(directory);
  const writeSampleFile = (name: string, text: string) => (
    writeFileSync(join(directory, name), text, 'latin1'),
    join(directory, name)
  );
  const result = await loadModule({
    file: await readInput(writeSampleFile('-código 一', main)),
    profilePaths: profile ? [writeSampleFile('3,προφίλ 二', profile)] : [],
  });
  if (result.kind !== 'loaded') throw new Error(`Expected a loaded module, got ${result.kind}`);
  const { module } = result;
  return {
    ranking: rankFunctions(module),
    labels: module.listFunctions().map(({ name }) => module.load(name).blocks.map(({ label }) => label)),
  };
}

const codeSamples: Record<string, () => Sample> = {
  'LLVM IR': () => ({ main: getLlvmSamples().ir }),
  'LLVM IR that LLVM did not print': () => ({ main: readFileSync(join(ROOT, 'bench/inputs/small.ll'), 'latin1') }),
  'LLVM IR with a separate profile': () => createSample('profile, text'),
  'ion.json': () => createSample('ion.json'),
  'an HHVM trace': () => createSample('shop.hhvm.txt'),
  'a TransCFG': () => createSample('trans-cfg.dot'),
  'a translation cache': () => ({ main: createSample('tc_data').main }),
};

describe.each(Object.entries(codeSamples))('%s', (_, sample) => {
  it.each(Object.entries({ ...WHITESPACE_VARIANTS, ...LOG_VARIANTS }))(
    'parses identically %s',
    async (_, transform) => {
      const original = sample();
      expect(await parseSample({ ...original, main: transform(original.main) })).toEqual(await parseSample(original));
    },
  );
});

it('does not detect a line of PHP in the log as LLVM IR', async () => {
  const { main } = createSample('shop.hhvm.txt');
  expect(await parseSample({ main: `$total = 0;\n${main}` })).toEqual(await parseSample({ main }));
});

const profileSamples: Record<string, () => Sample> = {
  'a text profile': () => createSample('profile, text'),
  'a sample profile': () => ({ main: getLlvmSamples().ir, profile: SAMPLE_PROFILE }),
  'sample counts': () => createSample('sample counts'),
};

describe.each(Object.entries(profileSamples))('%s', (_, sample) => {
  it.each(Object.entries(WHITESPACE_VARIANTS))('parses identically %s', async (_, transform) => {
    const original = sample();
    const result = await parseSample({
      main: original.main,
      profile: transform(original.profile ?? original.sidecarFile!),
    });
    expect(result).toEqual(await parseSample(original));
    expect(result.ranking[0].weight).toBeGreaterThan(0);
  });
});
