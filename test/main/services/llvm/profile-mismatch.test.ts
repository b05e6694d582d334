import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { prepareCode, prepareWithProfile } from '../../../../src/main/services/llvm/prepare.ts';
import { rankProfileFunctions } from '../../../../src/main/services/llvm/profiles.ts';
import { CorpusProgram } from '../../../support/corpus.ts';
import {
  getBranchCounts,
  getEntryCounts,
  makeIrFile,
  createProgramDirectory,
  rankFileFunctions,
} from '../../../support/programs.ts';

const EXPECTED_COUNTS = { main: 1, step: 100, twice: 75, thrice: 25, unused: 0 };
const IR_PROFILE_BUILD = 'clang-22 -O2 -fprofile-generate counts.c';
const FRONT_END_PROFILE_BUILD = 'clang-22 -O2 -fprofile-instr-generate counts.c';

async function applyProfiles(code, profiles, options = {}) {
  const { modules, match } = await prepareWithProfile(code, profiles, options);
  const getNamesWithStatus = (status) =>
    match.functions.filter((functionMatch) => functionMatch.status === status).map(({ name }) => name);
  const causes = match.causes.map(({ kind }) => kind);
  return {
    ...modules[0],
    causes,
    mismatched: getNamesWithStatus('mismatched'),
    missing: getNamesWithStatus('missing'),
  };
}

function emitIr(fixture, command: string) {
  return makeIrFile(fixture.run(`${command} -S -emit-llvm -o -`));
}

describe('the pipeline stage', () => {
  it('is reported as the cause when the IR was optimized past instrumentation', async () => {
    const fixture = createProgramDirectory();
    const profile = fixture.profile('clang++-22 -O2 -fprofile-generate shapes.cpp');
    const { match, causes } = await applyProfiles(emitIr(fixture, 'clang++-22 -O2 shapes.cpp'), [profile]);
    expect(match.status).not.toBe('fits');
    expect(causes).toContain('stage');
  });

  it('runs the pre-instrumentation pipeline on front-end IR', async () => {
    const fixture = createProgramDirectory();
    const code = emitIr(fixture, 'clang-22 -O2 -Xclang -disable-llvm-passes counts.c');
    const { annotated, match } = await applyProfiles(code, [fixture.profile(IR_PROFILE_BUILD)]);
    expect([match.status, getEntryCounts(annotated)]).toEqual(['fits', EXPECTED_COUNTS]);
  });

  it('excludes compiler warnings from the captured module', async () => {
    const fixture = createProgramDirectory();
    writeFileSync(fixture.path('warns.c'), '#warning look\nint main(void) { return 0; }');
    expect(getEntryCounts((await prepareCode(fixture.read('warns.c'), fixture))[0])).toEqual({ main: null });
  });

  it('rejects an instrumented module', async () => {
    const fixture = createProgramDirectory();
    await expect(applyProfiles(emitIr(fixture, IR_PROFILE_BUILD), [fixture.profile(IR_PROFILE_BUILD)])).rejects.toThrow(
      /already instrumented/,
    );
  });
});

describe('an annotated module', () => {
  it('is a mismatch even with no visible branch hint, and loses its previous profile when forced', async () => {
    const fixture = createProgramDirectory();
    const compilerFlags = ['-D__builtin_expect(x,y)=(x)'];
    const [unannotated] = await prepareCode(fixture.read('counts.c'), { ...fixture, compilerFlags });
    const emptyWorkloadProfile = fixture.profile(`${IR_PROFILE_BUILD} ${compilerFlags[0]}`, 'idle.profraw', '0');
    const fullWorkloadProfile = fixture.profile(`${IR_PROFILE_BUILD} ${compilerFlags[0]}`);
    const reannotatedResult = await applyProfiles(
      (await applyProfiles(unannotated, [emptyWorkloadProfile])).annotated,
      [fullWorkloadProfile],
    );
    expect([reannotatedResult.match.status, reannotatedResult.causes]).toEqual(['unfit', ['annotated']]);
    expect(getEntryCounts(reannotatedResult.annotated)).toEqual(EXPECTED_COUNTS);
    expect(rankFileFunctions(reannotatedResult.annotated)).toEqual(
      rankFileFunctions((await applyProfiles(unannotated, [fullWorkloadProfile])).annotated),
    );
    expect(reannotatedResult.unannotated.bytes.toString()).not.toMatch(/!prof|ProfileSummary|PGOFuncName|inlinehint/);
    expect(reannotatedResult.annotated.bytes.toString()).not.toMatch(/Attrs: cold.*\ndefine .*@step/);
  });

  const stb = new CorpusProgram('stb');
  const readInputFile = (name: string) => ({ name, bytes: readFileSync(stb.getPath(name)) });
  it.skipIf(!stb.isBuilt)('is a mismatch if its hints were overwritten, except with the same profile', async () => {
    const withTestProfile = await applyProfiles(readInputFile('profiled.ll'), [readInputFile('test.profdata')]);
    expect([withTestProfile.match.status, withTestProfile.causes[0]]).toEqual(['unfit', 'annotated']);
    const withTrainProfile = await applyProfiles(readInputFile('profiled.ll'), [readInputFile('train.profraw')]);
    expect([withTrainProfile.match.status, rankFileFunctions(withTrainProfile.annotated)]).toEqual([
      'fits',
      rankFileFunctions(readInputFile('profiled.ll')),
    ]);
  });
});

describe('function names', () => {
  it('remaps an equivalent source path, including in call targets', async () => {
    const fixture = createProgramDirectory();
    const profile = fixture.profile('clang-22 -O2 -fprofile-generate tally/../counts.c');
    const remappedResult = await applyProfiles(fixture.read('counts.c'), [profile], fixture);
    const expected = await applyProfiles(fixture.read('counts.c'), [fixture.profile(IR_PROFILE_BUILD)], fixture);
    expect([remappedResult.match.status, remappedResult.causes]).toEqual(['fits', ['source-path']]);
    expect(remappedResult.annotated.bytes.toString()).toMatch(/!"VP", i32 0, i64 100, i64 -?\d+, i64 75/);
    expect(remappedResult.annotated).toEqual(expected.annotated);
  });

  it.each([IR_PROFILE_BUILD, FRONT_END_PROFILE_BUILD])(
    'reports a renamed source file as the cause, after %s',
    async (build) => {
      const fixture = createProgramDirectory();
      const profile = fixture.profile(build);
      fixture.run('mv counts.c renamed.c');
      const { match, causes, missing } = await applyProfiles(fixture.read('renamed.c'), [profile], fixture);
      expect([match.status, causes[0], missing.includes('step')]).toEqual(['unfit', 'source-path', true]);
    },
  );

  it('reports different Rust symbol hashes as the cause', async () => {
    const fixture = createProgramDirectory();
    const compilerFlags = ['-Copt-level=2', '-Ccodegen-units=1'];
    const profile = fixture.profile(`rustc ${compilerFlags.join(' ')} -Cmetadata=other -Cprofile-generate collatz.rs`);
    const { match, causes } = await applyProfiles(fixture.read('collatz.rs'), [profile], { ...fixture, compilerFlags });
    expect(match.status).toBe('unfit');
    expect(causes).toContain('symbol-names');
  });

  it('reports a changed comdat function, for which LLVM emits no warning', async () => {
    const fixture = createProgramDirectory();
    const profile = fixture.profile('clang++-22 -O2 -fprofile-generate shapes.cpp');
    const result = await applyProfiles(fixture.read('shapes.cpp'), [profile], {
      ...fixture,
      compilerFlags: ['-O2', '-DEDITED'],
    });
    expect([result.mismatched, result.causes]).toEqual([['_ZNK6Square4areaEl'], ['stale']]);
    expect(getEntryCounts(result.annotated)._ZNK6Square4areaEl).toBeNull();
  });

  it('reports functions dropped by a sparse merge as unknown, with the cause', async () => {
    const fixture = createProgramDirectory();
    fixture.profile(IR_PROFILE_BUILD);
    fixture.run('llvm-profdata-22 merge --sparse run.profraw -o sparse.profdata');
    const { match, annotated } = await applyProfiles(
      fixture.read('counts.c'),
      [fixture.read('sparse.profdata')],
      fixture,
    );
    expect(getEntryCounts(annotated)).toEqual({ ...EXPECTED_COUNTS, unused: null });
    expect([match.status, match.causes[0].message]).toEqual(['partial', expect.stringContaining('--sparse')]);
  });
});

describe('versions', () => {
  it("applies LLVM 22's index to LLVM 19's IR, which 19 can still read", async () => {
    const fixture = createProgramDirectory();
    fixture.profile('clang-19 -O2 -fprofile-generate counts.c');
    fixture.run('llvm-profdata-22 merge run.profraw -o run.profdata');
    const code = emitIr(fixture, 'clang-19 -O2 -Xclang -disable-llvm-passes counts.c');
    const { annotated } = await applyProfiles(code, [fixture.read('run.profdata')]);
    writeFileSync(fixture.path('run.ll'), annotated.bytes);
    fixture.run('opt-19 -passes=verify -disable-output run.ll');
    expect(getEntryCounts(annotated)).toEqual(EXPECTED_COUNTS);
  });

  const [llvm19Program, llvm22Program] = [new CorpusProgram('stb', 19), new CorpusProgram('stb')];
  it.skipIf(!llvm19Program.isBuilt || !llvm22Program.isBuilt)(
    'reports a different compiler version as the cause',
    async () => {
      const readInputFile = (name: string) => ({ name, bytes: readFileSync(name) });
      const { causes } = await applyProfiles(readInputFile(llvm22Program.getPath('plain.ll')), [
        readInputFile(llvm19Program.getPath('train.profdata')),
      ]);
      expect(causes[0]).toBe('version');
    },
  );

  it('reports a truncated raw profile and an unknown format version', async () => {
    const { name, bytes } = createProgramDirectory().profile(IR_PROFILE_BUILD);
    await expect(rankProfileFunctions([{ name, bytes: bytes.subarray(0, 200) }])).rejects.toThrow(
      /run.profraw: .*truncated/,
    );
    bytes[8] = 8;
    await expect(rankProfileFunctions([{ name, bytes }])).rejects.toThrow(/version = 8; expected version = 10/);
  });
});

describe('profile kinds', () => {
  it('reads a text profile saved with CRLF, trailing spaces and a byte order mark', async () => {
    const fixture = createProgramDirectory();
    fixture.profile(IR_PROFILE_BUILD);
    const text = fixture.run('llvm-profdata-22 merge --text run.profraw -o -').replaceAll('\n', ' \r\n');
    const { annotated } = await applyProfiles(
      fixture.read('counts.c'),
      [makeIrFile(`\ufeff${text}`, 'run.txt')],
      fixture,
    );
    expect(getEntryCounts(annotated)).toEqual(EXPECTED_COUNTS);
  });

  it('rejects mixed kinds, an empty file, unrecognized text and perf.data without a binary', async () => {
    const fixture = createProgramDirectory();
    const mixedProfiles = [fixture.profile(IR_PROFILE_BUILD), fixture.profile(FRONT_END_PROFILE_BUILD, 'fe.profraw')];
    await expect(rankProfileFunctions(mixedProfiles)).rejects.toThrow(
      /fe.profraw: this is a front-end profile.* is an IR profile/,
    );
    await expect(rankProfileFunctions([makeIrFile('')])).rejects.toThrow(/empty.*calls exit/);
    await expect(rankProfileFunctions([makeIrFile('hello\n')])).rejects.toThrow(/not an LLVM profile/);
    await expect(rankProfileFunctions([makeIrFile('PERFILE2')])).rejects.toThrow(
      /--binary.*llvm-profgen.*perf record -b/,
    );
  });

  it('applies exact front-end counts that survive lower-expect, and requires source', async () => {
    const fixture = createProgramDirectory();
    const profile = fixture.profile(`${FRONT_END_PROFILE_BUILD} -mllvm -enable-value-profiling`);
    const { annotated } = await applyProfiles(fixture.read('counts.c'), [profile], fixture);
    expect(getEntryCounts(annotated)).toMatchObject({ ...EXPECTED_COUNTS, next: 100 });
    expect(annotated.bytes.toString()).toContain('!"VP", i32 0, i64 100');
    writeFileSync(fixture.path('run.ll'), annotated.bytes);
    expect(getBranchCounts(makeIrFile(fixture.run('opt-22 -S -passes=lower-expect run.ll')), 'step')).toEqual([
      [10, 90],
    ]);
    expect(getBranchCounts(annotated, 'main')).toContainEqual([0, 1]);
    await expect(applyProfiles(emitIr(fixture, 'clang-22 counts.c'), [profile])).rejects.toThrow(
      /only be applied to C or C\+\+/,
    );
  });
});

// These profiles are written from the grammar of the text format, not sampled.
describe('sample profiles', () => {
  const nestedProfile =
    'main:3200:1\n 1: 1\n 3: 1000\n 3: step:2100\n  1: 1000\n  2: 1000 twice:750 thrice:250\n 5: 1\n';

  it('flattens a nested profile, keeps its call targets, and leaves unsampled functions unknown', async () => {
    const fixture = createProgramDirectory();
    const { annotated, unannotated, match } = await applyProfiles(
      fixture.read('counts.c'),
      [makeIrFile(nestedProfile)],
      fixture,
    );
    expect(match.status).toBe('fits');
    expect(getEntryCounts(annotated).step).toBeGreaterThanOrEqual(1000);
    expect(getEntryCounts(annotated).unused).toBeNull();
    expect(annotated.bytes.toString()).toMatch(/!"VP", i32 0, i64 1000, i64 -?\d+, i64 750/);
    const getBlockCounts = (file) => rankFileFunctions(file).map(({ name, blockCount }) => `${name} ${blockCount}`);
    expect(getBlockCounts(annotated).sort()).toEqual(getBlockCounts(unannotated).sort());
  });

  it('distinguishes the blocks of one line when the profile has discriminators', async () => {
    const fixture = createProgramDirectory();
    const profile = makeIrFile('step:1100:1000\n 1: 1000\n 1.1: 100\n 2: 1000\n');
    const { annotated } = await applyProfiles(fixture.read('counts.c'), [profile], fixture);
    expect(getBranchCounts(annotated, 'step')).toEqual([[100, 900]]);
  });

  it('detects shifted lines', async () => {
    const fixture = createProgramDirectory();
    const shiftedProfile = makeIrFile('step:2000:1000\n 31: 1000\n 32: 1000\n');
    const { match, mismatched, causes } = await applyProfiles(fixture.read('counts.c'), [shiftedProfile], fixture);
    expect([match.status, mismatched, causes]).toEqual(['unfit', ['step'], ['stale']]);
  });

  it('applies a binary profile to IR with debug info, and rejects IR without it', async () => {
    const fixture = createProgramDirectory();
    writeFileSync(fixture.path('run.prof'), nestedProfile);
    fixture.run('llvm-profdata-22 merge --sample --extbinary run.prof -o run.afdo');
    const profile = fixture.read('run.afdo');
    const { annotated } = await applyProfiles(emitIr(fixture, 'clang-22 -O1 -g counts.c'), [profile]);
    expect(getEntryCounts(annotated).step).toBeGreaterThanOrEqual(1000);
    await expect(applyProfiles(emitIr(fixture, 'clang-22 -O1 counts.c'), [profile])).rejects.toThrow(
      /no debug information/,
    );
  });
});
