import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { prepareCode, prepareWithProfile } from '../../../../src/main/services/llvm/prepare.ts';
import { instrumentAndRecord } from '../../../../src/main/services/llvm/record.ts';
import { CorpusProgram } from '../../../support/corpus.ts';
import { runOpt } from '../../../support/llvm.ts';
import {
  getBranchCounts,
  getEntryCounts,
  makeIrFile,
  createProgramDirectory,
  rankFileFunctions,
} from '../../../support/programs.ts';

function compileMain(fixture, body: string) {
  const headers = ['stdio', 'stdlib', 'unistd'].map((name) => `#include <${name}.h>\n`).join('');
  writeFileSync(fixture.path('body.c'), `${headers}int main(int argc, char **argv) { ${body} }`);
  return prepareCode(fixture.read('body.c'), fixture);
}

it("equals opt's annotation with the recorded profile", async () => {
  const fixture = createProgramDirectory();
  const [unannotated] = await prepareCode(fixture.read('shapes.cpp'), fixture);
  const { modules, profile, match } = await instrumentAndRecord([unannotated]);
  writeFileSync(fixture.path('run.profdata'), profile.bytes);
  const expected = runOpt(unannotated.bytes, [
    '-passes=pgo-instr-use',
    `-pgo-test-profile-file=${fixture.path('run.profdata')}`,
  ]);
  expect([match.status, modules[0].annotated.bytes.toString()]).toEqual(['fits', expected]);
});

it('fully replaces a previous profile', async () => {
  const fixture = createProgramDirectory();
  const firstRecording = await instrumentAndRecord(await prepareCode(fixture.read('counts.c'), fixture), {
    args: ['1'],
  });
  const secondRecording = await instrumentAndRecord([firstRecording.modules[0].annotated], { args: ['1000'] });
  const { annotated } = secondRecording.modules[0];
  expect(getEntryCounts(annotated)).toEqual({ main: 1, step: 1000, twice: 750, thrice: 250, unused: 0 });
  expect(getBranchCounts(annotated, 'step')).toEqual([[100, 900]]);
  const reannotatedProgram = await prepareWithProfile(firstRecording.modules[0].annotated, [
    { name: 'run', bytes: secondRecording.profile.bytes },
  ]);
  expect(rankFileFunctions(reannotatedProgram.modules[0].annotated)).toEqual(rankFileFunctions(annotated));
});

const stb = new CorpusProgram('stb');
it.skipIf(!stb.isBuilt).for(['plain.ll', 'profiled.ll'])("reproduces stb's training counts from %s", async (name) => {
  const readInputFile = (file: string) => ({ name: file, bytes: readFileSync(stb.getPath(file)) });
  const { modules } = await instrumentAndRecord([readInputFile(name)], { args: ['train'] });
  expect(rankFileFunctions(modules[0].annotated)).toEqual(rankFileFunctions(readInputFile('profiled.ll')));
});

it('passes arguments, stdin, working directory and environment, and returns output and exit status', async () => {
  const fixture = createProgramDirectory();
  writeFileSync(fixture.path('input'), 'x');
  const body = 'printf("%s %c %s %d", argv[1], getchar(), getenv("WORD"), access("counts.c", R_OK)); return 3;';
  let output = '';
  const { status } = await instrumentAndRecord(await compileMain(fixture, body), {
    args: ['a; b'],
    input: fixture.path('input'),
    directory: fixture.directory,
    environment: { WORD: 'hello' },
    onOutput: ({ bytes }) => void (output += bytes),
  });
  expect([output, status]).toEqual(['a; b x hello 0', 3]);
});

it('reports a crash and a link failure', async () => {
  await expect(instrumentAndRecord(await compileMain(createProgramDirectory(), 'abort();'))).rejects.toThrow(
    /SIGABRT before it wrote/,
  );
  await expect(instrumentAndRecord([makeIrFile('define void @f() {\n  ret void\n}\n')])).rejects.toThrow(
    /does not link.*--link/,
  );
});

it('kills the program and removes its temporary files when cancelled', async () => {
  const body = 'printf("%d %s", getpid(), realpath("/proc/self/exe", 0)); fflush(stdout); pause();';
  const controller = new AbortController();
  let output = '';
  const onOutput = ({ bytes }) => {
    output += bytes;
    controller.abort();
  };
  const recording = instrumentAndRecord(await compileMain(createProgramDirectory(), body), {
    signal: controller.signal,
    onOutput,
  });
  await expect(recording).rejects.toMatchObject({ name: 'AbortError' });
  const [pid, executable] = output.split(' ');
  expect(() => process.kill(Number(pid), 0)).toThrow(/ESRCH/);
  expect(existsSync(dirname(executable))).toBe(false);
});
