import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DEFAULT_PIPELINES, openModule } from '../../../../src/main/formats/registry.ts';
import { exportBitcode, exportObject } from '../../../../src/main/services/llvm/export.ts';
import { linkModuleFiles, prepareCode, prepareWithProfile } from '../../../../src/main/services/llvm/prepare.ts';
import { rankProfileFunctions, readProfileFiles } from '../../../../src/main/services/llvm/profiles.ts';
import { runOpt } from '../../../../scripts/lib/llvm.ts';
import { CorpusProgram, listCorpusPrograms } from '../../../support/corpus.ts';
import { getEntryCounts, makeIrFile, createProgramDirectory, rankFileFunctions } from '../../../support/programs.ts';
import { runStep } from '../../../../src/main/services/run-step.ts';

const EXPECTED_COUNTS = { main: 1, step: 100, twice: 75, thrice: 25, unused: 0 };
const readInputFile = (name: string) => ({ name, bytes: readFileSync(name) });

async function optimizeAndRun(fixture: ReturnType<typeof createProgramDirectory>, { modules }) {
  const linkedFile = await linkModuleFiles(
    'program',
    modules.map(({ annotated }) => annotated),
  );
  const optimized = runStep(openModule(linkedFile), { passes: [...DEFAULT_PIPELINES.llvm] }, { onWarning: () => {} });
  const ir = { name: 'optimized.ll', bytes: Buffer.concat([...optimized.write()]) };
  const { bytes, linkCommand } = await exportObject(ir, 'optimized.o');
  writeFileSync(fixture.path('optimized.o'), bytes);
  fixture.run(linkCommand.replaceAll("'", ''));
  return fixture.run('./program');
}

describe('the corpus', () => {
  const programs = [...listCorpusPrograms(), new CorpusProgram('stb', 19)].filter(({ isBuilt }) => isBuilt);
  const stripModuleId = (bytes: Buffer) => bytes.subarray(bytes.indexOf('\n'));
  it.for(programs)(
    '$name on LLVM $version: each profile format produces the output of pgo-instr-use',
    async (program) => {
      const useFlags = ['-passes=pgo-instr-use', `-pgo-test-profile-file=${program.getPath('train.profdata')}`];
      const limitFlags = ['-icp-max-annotations=255', '-memop-max-annotations=255'];
      const expected = Buffer.from(
        runOpt(readFileSync(program.getPath('plain.ll')), [...useFlags, ...limitFlags], { version: program.version }),
      );
      for (const extension of ['profraw', 'profdata', 'proftext']) {
        const { modules, match } = await prepareWithProfile(readInputFile(program.getPath('plain.ll')), [
          readInputFile(program.getPath(`train.${extension}`)),
        ]);
        expect([match.status, match.causes]).toEqual(['fits', []]);
        expect(stripModuleId(modules[0].annotated.bytes).equals(stripModuleId(expected))).toBe(true);
      }
    },
  );
});

describe('programs profiled with compiler instrumentation', () => {
  it('imports a C program of several files from its compilation database', async () => {
    const fixture = createProgramDirectory();
    const profile = fixture.profile('clang-22 -O2 -DLIMIT=1000 -fprofile-generate tally/main.c tally/classify.c');
    const { directory } = fixture;
    const entries = [
      {
        directory,
        file: 'tally/main.c',
        command: 'ccache cc -O2 "-DLIMIT=(500 * 2)" -MD -MF m.d -o m.o -c tally/main.c',
      },
      { directory, file: fixture.path('tally/classify.c'), arguments: ['gcc', '-O2', '-c', 'tally/classify.c'] },
      { directory, file: 'start.asm', command: 'nasm start.asm' },
    ];
    const database = makeIrFile(`\ufeff${JSON.stringify(entries, null, 2)}`, 'compile_commands.json');
    await expect(prepareCode(database)).rejects.toThrow(/commands were not run/);
    let displayedCommands;
    const program = await prepareWithProfile(database, [profile], {
      approve: (commands) => Boolean((displayedCommands = commands)),
    });
    expect(displayedCommands.map(({ command }) => command.replace(/^\S+ /, ''))).toEqual([
      "-O2 '-DLIMIT=(500 * 2)' tally/main.c",
      '-O2 tally/classify.c',
    ]);
    expect(program.match.status).toBe('fits');
    expect(program.modules.map(({ annotated }) => getEntryCounts(annotated).adjust)).toEqual([1000, 490]);
    expect(await optimizeAndRun(fixture, program)).toBe(profile.output);
  });

  it.each([
    ['shapes.cpp', 'clang++-22 -O2 -fprofile-generate'],
    ['shapes.cpp', 'clang++-19 -O2 -fprofile-generate'],
    ['counts.c', 'clang-22 -fprofile-generate'],
    ['collatz.rs', 'rustc --edition=2021 -Copt-level=2 -Ccodegen-units=1 -Cprofile-generate'],
    ['collatz.rs', 'rustc -O -Cprofile-generate'],
  ])('imports %s built with %s by inferring its flags', async (source, build) => {
    const fixture = createProgramDirectory();
    const profile = fixture.profile(`${build} ${source}`);
    const program = await prepareWithProfile(fixture.read(source), [profile], fixture);
    const matchedNames = program.match.functions.filter(({ status }) => status === 'matched').map(({ name }) => name);
    const executedNames = (await rankProfileFunctions([profile]))
      .filter(({ weight }) => weight)
      .map(({ name }) => name);
    expect(executedNames.length).toBeGreaterThan(2);
    expect(matchedNames).toEqual(expect.arrayContaining(executedNames));
    expect(await optimizeAndRun(fixture, program)).toBe(profile.output);
  });

  it('compiles source without a profile to IR that matches a later profile', async () => {
    const fixture = createProgramDirectory();
    const [unannotated] = await prepareCode(fixture.read('counts.c'), fixture);
    const program = await prepareWithProfile(unannotated, [
      fixture.profile('clang-22 -O2 -fprofile-generate counts.c'),
    ]);
    expect(getEntryCounts(program.modules[0].annotated)).toEqual(EXPECTED_COUNTS);
    expect(program.modules[0].unannotated).toEqual(unannotated);
    const reannotatedProgram = await prepareWithProfile(unannotated, [
      { name: 'stored', bytes: program.profile!.bytes },
    ]);
    expect(reannotatedProgram.modules).toEqual(program.modules);
  });

  it('merges a directory of raw profiles, skipping an empty one', async () => {
    const fixture = createProgramDirectory();
    fixture.profile('clang-22 -O2 -fprofile-generate counts.c', 'runs/a.profraw');
    fixture.run('./instrumented 20', { LLVM_PROFILE_FILE: 'runs/b.profraw' });
    writeFileSync(fixture.path('runs/killed.profraw'), '');
    const { modules } = await prepareWithProfile(
      fixture.read('counts.c'),
      await readProfileFiles([fixture.path('runs')]),
      fixture,
    );
    expect(getEntryCounts(modules[0].annotated)).toMatchObject({ main: 2, step: 120 });
  });
});

it.each([19, 22])('round-trips bitcode in the dialect of LLVM %i', async (version) => {
  const fixture = createProgramDirectory();
  fixture.run(`clang-${version} -O2 -c -emit-llvm shapes.cpp -o in.bc`);
  const [module] = await prepareCode(fixture.read('in.bc'));
  expect(rankFileFunctions(module).map(({ name }) => name)).toContain('main');
  writeFileSync(fixture.path('out.bc'), await exportBitcode(module));
  expect(fixture.run(`llvm-dis-${version} out.bc -o -`)).toMatch(/^define .*@main/m);
});

it('reports a compile error and an invalid compilation database', async () => {
  const fixture = createProgramDirectory();
  await expect(prepareCode(fixture.read('tally/main.c'), fixture)).rejects.toThrow(/--cflags[^]*LIMIT/);
  await expect(prepareCode(makeIrFile('[{"file": "a.c"}]', 'db.json'))).rejects.toThrow(
    /db.json: .*not valid \(entry 1\)/,
  );
});
