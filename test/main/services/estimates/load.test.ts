import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { NEWEST_LLVM } from '../../../../scripts/lib/llvm.ts';
import { rankFunctionCosts } from '../../../../src/main/core/samples/function-costs.ts';
import { selectSamples } from '../../../../src/main/core/samples/select.ts';
import { loadProgram } from '../../../../src/main/services/load-program.ts';
import { loadTimeProfiles } from '../../../../src/main/services/samples/load.ts';
import { BIASED_PROGRAM } from '../../../support/estimates.ts';
import { compileC, exportVerifiedIr, loadCountedFunction, openIr } from '../../../support/modules.ts';
import { createProject } from '../../../support/projects.ts';

const CLANG = `clang-${NEWEST_LLVM}`;
const CALLGRIND = 'valgrind -q --tool=callgrind --callgrind-out-file=profile';
const canRecord = spawnSync('perf', ['stat', '-e', 'cpu-clock:u', 'true']).status === 0;

/** Runs `command` on the program, and applies profiles to a copy of its source in another directory. */
function profileProgram(command: string) {
  const project = createProject({ 'app.c': BIASED_PROGRAM });
  project.runShell(command);
  const readFile = (name: string) => ({ name: project.getPath(name), bytes: fs.readFileSync(project.getPath(name)) });
  async function applyProfiles(names: string[], { source = BIASED_PROGRAM, binary = '' } = {}) {
    const name = createProject({ 'app.c': source }).getPath('app.c');
    const result = await loadProgram({
      code: [{ name, bytes: Buffer.from(source) }],
      profiles: names.map(readFile),
      binary: binary ? project.getPath(binary) : undefined,
      allowMismatch: true,
    });
    if (result.kind !== 'loaded') throw new Error(result.kind);
    const module = openIr(result.modules[0].bytes);
    exportVerifiedIr(module);
    const classify = loadCountedFunction(module, 'classify');
    const rareBlock = classify.blocks.find((block) =>
      block.getInstructions().some(({ operands: [callee] }) => callee?.kind === 'constant' && callee.text === '@rare'),
    )!;
    const getEntryCount = (func: string) => module.getFunctionInfo(func)!.entryCount;
    return {
      ...result.annotation!.match,
      classify,
      getEntryCount,
      rareFraction: rareBlock.count / classify.entryCount,
    };
  }
  return { ...project, readFile, applyProfiles };
}

describe.skipIf(process.platform !== 'linux')('estimated counts', () => {
  it.each([`${CLANG} -gdwarf-4`, 'gcc -gdwarf-4'])('maps the addresses of a binary from %s', async (compiler) => {
    const program = profileProgram(`${compiler} -O2 app.c -o app && ${CALLGRIND} --dump-instr=yes ./app 1`);
    const { status, causes, classify, rareFraction, getEntryCount } = await program.applyProfiles(['profile']);
    expect([status, ...causes.map(({ kind }) => kind)]).toEqual(['fits', 'estimated']);
    expect(rareFraction).toBeCloseTo(1 / 8, 1);
    expect(getEntryCount('classify') / 40_000).toBeCloseTo(1, 0);
    expect(getEntryCount('unused')).toBeNaN();
    expect(classify.blocks.filter(({ count, estimated }) => !(count > 0 && estimated))).toEqual([]);
    const moved = await program.applyProfiles(['profile'], { source: `\n\n\n\n${BIASED_PROGRAM}` });
    expect(moved.rareFraction).toBeCloseTo(rareFraction, 2);
  });

  it('reports moved lines if the binary has only line tables, and a renamed function', async () => {
    const program = profileProgram(
      `${CLANG} -gdwarf-4 -gmlt -O2 app.c -o app && ${CALLGRIND} --dump-instr=yes ./app 1`,
    );
    const moved = await program.applyProfiles(['profile'], { source: `\n${BIASED_PROGRAM}` });
    expect([moved.status, moved.causes[0].kind]).toEqual(['unfit', 'stale']);
    expect(moved.getEntryCount('classify')).toBeNaN();
    const renamed = await program.applyProfiles(['profile'], {
      source: BIASED_PROGRAM.replaceAll('unused', 'absent').replace('main', 'init'),
    });
    expect([renamed.status, renamed.orphans?.map(({ name }) => name)]).toEqual(['partial', ['main']]);
  });

  it('uses the lines of a profile without its binary', async () => {
    const program = profileProgram(`${CLANG} -gdwarf-4 -O2 app.c -o app && ${CALLGRIND} ./app 1 && rm app`);
    const { status, rareFraction } = await program.applyProfiles(['profile']);
    expect(status).toBe('fits');
    expect(rareFraction).toBeLessThan(0.3);
    const samples = [4, 4, 4, 14, 19].map(
      (line) => `app 7 1.0: 1000 cpu-clock: 1150 classify+0x10 (/missing/app)\n  app.c:${line}\n`,
    );
    fs.writeFileSync(program.getPath('script'), samples.join(''));
    expect((await program.applyProfiles(['script'])).status).toBe('fits');
  });

  it.skipIf(!canRecord)('reads perf.data, and needs its binary with line tables', async () => {
    const program = profileProgram(
      `${CLANG} -g -O2 -Wl,--build-id app.c -o app && objcopy --only-keep-debug app symbols && strip app && ` +
        'perf record -N -e cpu-clock:u -o perf.data ./app 1000',
    );
    await expect(program.applyProfiles(['perf.data'])).rejects.toThrow(/app has no line tables.*--binary/s);
    const { status, rareFraction } = await program.applyProfiles(['perf.data'], { binary: 'symbols' });
    expect(status).toBe('fits');
    expect(rareFraction).toBeLessThan(0.5);
  });

  it("takes the entry count of a function on one line from gcov's calls", async () => {
    const project = createProject({
      'loop.c': 'volatile int s;\nint main() { for (int i = 0; i < 300; i++) s += i; }\n',
    });
    project.runShell('gcc --coverage -c loop.c && gcc --coverage loop.o -o loop && ./loop');
    const [code, profiles] = ['loop.c', 'loop.gcda']
      .map(project.getPath)
      .map((name) => [{ name, bytes: fs.readFileSync(name) }]);
    const result = await loadProgram({ code, profiles });
    if (result.kind !== 'loaded') throw new Error(result.kind);
    const { entryCount, blocks } = loadCountedFunction(openIr(result.modules[0].bytes), 'main');
    expect([entryCount, Math.round(Math.max(...blocks.map(({ count }) => count)))]).toEqual([1, 301]);
  });

  it("applies, merges and ranks gcov's counts", async () => {
    const program = profileProgram(
      'gcc --coverage -c app.c && gcc --coverage app.o -o app && ./app 1 && gcov -b --json-format --stdout app.gcda > app.json',
    );
    const { status, getEntryCount, rareFraction } = await program.applyProfiles(['app.gcda', 'app.json']);
    expect(status).toBe('fits');
    expect(['main', 'classify', 'rare', 'unused'].map(getEntryCount)).toEqual([2, 80_000, 10_000, 0]);
    expect(rareFraction).toBeCloseTo(1 / 8, 4);
    const profile = await loadTimeProfiles([program.getPath('app.gcda'), program.getPath('app.json')], {}, {});
    const calls = rankFunctionCosts(selectSamples(profile, { event: 'calls' }));
    expect(Object.fromEntries(calls.map(({ name, self }) => [name, self]))).toEqual({
      mix: 90_000,
      classify: 80_000,
      rare: 10_000,
      main: 2,
    });

    const code = [{ name: 'app.ll', bytes: Buffer.from(compileC(BIASED_PROGRAM)) }];
    await expect(loadProgram({ code, profiles: [program.readFile('app.json')] })).rejects.toThrow(
      /no debug information/,
    );
    program.runShell('echo "main;rare 3" > stacks && gcc -O1 --coverage -c app.c -o other.o && mv other.gcno app.gcno');
    await expect(program.applyProfiles(['app.gcda'])).rejects.toThrow(/gcov cannot read the counters/);
    await expect(program.applyProfiles(['app.json', 'stacks'])).rejects.toThrow(/not all samples or all from gcov/);
    await expect(program.applyProfiles(['stacks'])).rejects.toThrow(/no sample has a source line/);
    fs.rmSync(program.getPath('app.gcno'));
    await expect(program.applyProfiles(['app.gcda'])).rejects.toThrow(/notes file, app.gcno/);
  });
});
