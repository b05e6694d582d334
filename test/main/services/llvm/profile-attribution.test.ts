import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { prepareWithProfile } from '../../../../src/main/services/llvm/prepare.ts';
import { rankProfileFunctions } from '../../../../src/main/services/llvm/profiles.ts';
import { createProgramDirectory, getEntryCounts, makeIrFile } from '../../../support/programs.ts';

const BUILD = 'clang-22 -O2 -fprofile-generate';
const defineLoop = (name: string) =>
  `__attribute__((noinline)) void ${name}(int n) { for (volatile int i = 0; i < n; i++); }\n`;

function createProject(files: Record<string, string>) {
  const fixture = createProgramDirectory();
  const writeSource = (name: string, text: string) => {
    mkdirSync(dirname(fixture.path(name)), { recursive: true });
    writeFileSync(fixture.path(name), text);
  };
  for (const [name, text] of Object.entries(files)) writeSource(name, text);
  const applyProfile = async (name: string, profile) => {
    const compilerFlags = ['-O2'];
    const { modules, match } = await prepareWithProfile({ ...fixture.read(name), name }, [profile], {
      ...fixture,
      compilerFlags,
    });
    return { match, annotated: modules[0].annotated, entryCounts: getEntryCounts(modules[0].annotated) };
  };
  return { fixture, writeSource, applyProfile };
}

describe('the matched fraction', () => {
  it('counts a renamed function against its own translation unit only', async () => {
    const { fixture, writeSource, applyProfile } = createProject({
      'lib.c': `${defineLoop('hot')}int one(void) { return 1; }`,
      'app.c': 'void hot(int); int one(void); int main(void) { hot(998); return one() - 1; }',
    });
    const profile = fixture.profile(`${BUILD} app.c lib.c`);
    expect((await applyProfile('app.c', profile)).match).toMatchObject({ status: 'fits', matchedFraction: 1 });
    writeSource('lib.c', `${defineLoop('renamed')}int one(void) { return 1; }`);
    const { match } = await applyProfile('lib.c', profile);
    expect(match).toMatchObject({
      status: 'unfit',
      matchedFraction: 0.001,
      orphans: [{ name: 'hot', totalCount: 999 }],
    });
  });

  it('gives a static function the counts of its own file among several of one name', async () => {
    const defineUnit = (name: string) => `static ${defineLoop('work')}void ${name}(int n) { while (n--) work(n); }`;
    const { fixture, applyProfile } = createProject({
      'a/util.c': defineUnit('a'),
      'b/util.c': defineUnit('b'),
      'c/util.c': defineUnit('c'),
      'app.c': 'void a(int), b(int); int main(void) { a(50); b(3); }',
    });
    const profile = fixture.profile(`${BUILD} app.c ./a/util.c ./b/util.c`);
    expect((await applyProfile('b/util.c', profile)).entryCounts).toEqual({ b: 1, work: 3 });
    expect((await applyProfile('c/util.c', profile)).entryCounts).toEqual({ c: null, work: null });
  });
});

describe('profile variants', () => {
  it.each([
    ['-fprofile-generate -mllvm -pgo-block-coverage', /coverage-only/],
    ['-fprofile-generate -mllvm -pgo-function-entry-coverage', /coverage-only/],
    ['-fcs-profile-generate', /context-sensitive/],
  ])('refuses the profile of %s', async (flags, message) => {
    const profile = createProgramDirectory().profile(`clang-22 -O2 ${flags} counts.c`);
    await expect(rankProfileFunctions([profile])).rejects.toThrow(message);
  });

  it.each(['-pgo-instrument-entry', '-pgo-temporal-instrumentation'])('applies the profile of %s', async (flag) => {
    const { fixture, applyProfile } = createProject({});
    const { entryCounts } = await applyProfile('counts.c', fixture.profile(`${BUILD} -mllvm ${flag} counts.c`));
    expect(entryCounts).toEqual({ main: 1, step: 100, twice: 75, thrice: 25, unused: 0 });
  });

  it('rejects a MemProf profile, and a merge of different counter placements', async () => {
    const memoryProfile = { name: 'heap', bytes: Buffer.from('8172666f72706dff0400000000000000', 'hex') };
    await expect(rankProfileFunctions([memoryProfile])).rejects.toThrow(/MemProf/);
    const profiles = [':ir\n', ':ir\n:entry_first\n'].map((header) => makeIrFile(`${header}f\n1\n1\n5\n`));
    await expect(rankProfileFunctions(profiles)).rejects.toThrow(/placed differently/);
  });

  it('excludes the context-sensitive records of a merged profile', async () => {
    const profile = makeIrFile(`:csir\nf\n1\n1\n5\n\nf\n${(1n << 60n) + 1n}\n1\n70\n`);
    expect(await rankProfileFunctions([profile])).toMatchObject([{ name: 'f', weight: 5 }]);
  });

  it('keeps every call target', async () => {
    const names = ['t0', 't1', 't2', 't3', 't4', 't5'];
    const main = `void (*volatile table[])(int) = {${names}}; int main(void) { for (int i = 0; i < 60; i++) table[i % 6](1); }`;
    const { fixture, applyProfile } = createProject({ 'app.c': names.map(defineLoop).join('') + main });
    const { annotated } = await applyProfile('app.c', fixture.profile(`${BUILD} -mllvm -vp-counters-per-site=8 app.c`));
    expect(annotated.bytes.toString()).toMatch(/!"VP", i32 0, i64 60(, i64 -?\d+, i64 10){6}\}/);
  });
});
