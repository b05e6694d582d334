import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { NEWEST_LLVM } from '../../../scripts/lib/llvm.ts';
import { ROOT } from '../../../scripts/lib/paths.js';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const SOURCE = `static volatile unsigned sink;
static inline __attribute__((always_inline)) void step(unsigned i) { sink = sink * 31 + i; }
__attribute__((noinline)) void walk(unsigned n) {
  for (unsigned i = 0; i < n; i++)
    step(i);
}
__attribute__((noinline)) void walk(double n) { for (int i = 0; i < n; i++) sink = i; }
int main() { walk((unsigned)COUNT); walk((double)COUNT); }
`;

interface AnnotationJson {
  self: number;
  inlined: number;
  lines: { line: number; self: number; total: number; text: string }[];
  symbols: {
    name: string;
    inlined: boolean;
    instructions: { address: string; text: string; self: number; frames: { function: string; line: number }[] }[];
  }[];
}

const runTool = (file: string, ...args: string[]) => execFileSync(file, args, { encoding: 'utf8', stdio: 'pipe' });
const canRecord = spawnSync('perf', ['stat', '-e', 'cpu-clock:u', 'true']).status === 0;

function compileProgram(binary: string, ...flags: string[]) {
  writeFileSync(`${binary}.cpp`, SOURCE);
  runTool(`clang-${NEWEST_LLVM}`, '-O1', '-gdwarf-4', '-Wl,--build-id', ...flags, `${binary}.cpp`, '-o', binary);
  return binary;
}

function runAnnotate(profile: string, name: string): AnnotationJson {
  return JSON.parse(runCli('annotate', profile, '--function', name, '--json').stdout);
}

it.skipIf(!canRecord)("gives each instruction perf's own period, from perf.data and from its text", () => {
  const binary = compileProgram(join(createTestDirectory(), 'app'), '-DCOUNT=30000000', '-fPIE', '-pie');
  const [recording, script] = [`${binary}.data`, `${binary}.txt`];
  runTool('perf', 'record', '-N', '-e', 'cpu-clock:u', '-o', recording, binary);
  const expectedPeriods: Record<number, number> = {};
  const samples = runTool('perf', 'script', '-i', recording, '--no-demangle', '-F', 'period,ip,sym,symoff');
  for (const [, period, offset] of samples.matchAll(/(\d+) +[\da-f]+ _Z4walkj\+(0x[\da-f]+)/g)) {
    expectedPeriods[Number(offset)] = (expectedPeriods[Number(offset)] ?? 0) + Number(period);
  }
  const getPeriods = ({ symbols }: AnnotationJson) => {
    const { instructions } = symbols.find(({ name }) => name === '_Z4walkj')!;
    const sampled = instructions.filter(({ self }) => self > 0);
    return Object.fromEntries(sampled.map(({ address, self }) => [+address - +instructions[0].address, self]));
  };

  const annotation = runAnnotate(recording, '_Z4walkj');
  expect(annotation.symbols).toHaveLength(1);
  expect(getPeriods(annotation)).toEqual(expectedPeriods);
  expect(annotation.self).toBe(Object.values(expectedPeriods).reduce((a, b) => a + b));

  writeFileSync(script, runTool('perf', 'script', '-i', recording, '--no-demangle'));
  expect(getPeriods(runAnnotate(script, 'walk(unsigned int)'))).toEqual(expectedPeriods);

  const inlined = runAnnotate(recording, 'step');
  expect(inlined).toMatchObject({ self: 0, symbols: [{ name: '_Z4walkj', inlined: true }] });
  expect(inlined.inlined).toBe(annotation.lines.find(({ line }) => line === 5)!.total);
});

it("counts Callgrind's instructions and lines, and shows no assembly of another build", () => {
  const binary = compileProgram(join(createTestDirectory(), 'app'), '-DCOUNT=1000');
  const profile = `${binary}.out`;
  runTool('valgrind', '--tool=callgrind', '--dump-instr=yes', `--callgrind-out-file=${profile}`, binary);
  const { lines, symbols } = runAnnotate(profile, 'walk(unsigned int)');
  const store = symbols[0].instructions.find(({ text }) => /^movl %\w+, _ZL4sink\(%rip\)$/.test(text));
  expect(store).toMatchObject({ self: 1000, frames: [{ line: 5 }, { function: '_ZL4stepj', line: 2 }] });
  const callLine = lines.find(({ line }) => line === 5)!;
  expect(callLine).toMatchObject({ self: 0, text: '    step(i);' });
  expect(callLine.total).toBeGreaterThanOrEqual(lines.find(({ line }) => line === 2)!.self);
  expect(runCli('annotate', profile, '--function', 'walk').stderr).toContain('is ambiguous');

  compileProgram(binary, '-DCOUNT=1000', '-O0');
  const rebuilt = runCli('annotate', profile, '--function', 'walk(unsigned int)');
  expect(rebuilt.stderr).toContain('its assembly is not shown');
  expect(rebuilt.stdout).not.toContain('movl');
  rmSync(binary);
  expect(runCli('annotate', profile, '--function', 'walk(unsigned int)').stdout).toContain('sink = sink * 31 + i');
});

it('puts the hottest instructions in a report, without source text', () => {
  const binary = compileProgram(join(createTestDirectory(), 'app'), '-DCOUNT=1000000');
  const [profile, report] = [`${binary}.out`, `${binary}.html`];
  runTool('valgrind', '--tool=callgrind', '--dump-instr=yes', `--callgrind-out-file=${profile}`, binary);
  runCli(
    'optimize',
    join(ROOT, 'resources/samples/packets.ll'),
    '-o',
    `${binary}.ll`,
    '--report',
    report,
    '--report-time',
    profile,
  );
  const html = readFileSync(report, 'utf8');
  expect(html).toMatch(/<tr class="hot"><td class="number">\d+\.\d%<\/td><td>[^<]*<\/td><td>movl +%\w+, sink\(%rip\)/);
  expect(html).toContain('step at app.cpp:2');
  expect(html).not.toContain('sink * 31');
});

it.skipIf(!canRecord)('colours an inlined C++ method by time, although line tables omit its class', () => {
  const binary = join(createTestDirectory(), 'app');
  const defineMethod = (type: string) => `struct ${type} { static void step(unsigned i) { sink = sink * 31 + i; } };`;
  const main = 'int main() { for (unsigned i = 0; i < 30000000; i++) A::step(i); B::step(1); }';
  writeFileSync(`${binary}.cpp`, ['volatile unsigned sink;', defineMethod('A'), defineMethod('B'), main].join('\n'));
  const compile = (...flags: string[]) =>
    runTool(`clang-${NEWEST_LLVM}`, '-gline-tables-only', `${binary}.cpp`, ...flags);
  compile('-O1', '-Wl,--build-id', '-o', binary);
  compile('-O0', '-S', '-emit-llvm', '-o', `${binary}.ll`);
  runTool('perf', 'record', '-N', '-e', 'cpu-clock:u', '-o', `${binary}.data`, binary);
  const drawGraph = (name: string) =>
    JSON.parse(
      runCli('graph', `${binary}.ll`, '--function', name, '--time', `${binary}.data`, '--format', 'json').stdout,
    );
  expect(drawGraph('A::step')).toMatchObject({ nodes: [{ time: 1 }], unmappedTime: 0 });
  expect(drawGraph('B::step').unmappedTime).toBeUndefined();
});

it("uses V8's line ticks, and refuses a profile without lines or addresses", () => {
  const directory = createTestDirectory();
  const [profile, stacks] = [join(directory, 'app.cpuprofile'), join(directory, 'stacks.txt')];
  const positionTicks = [7, 9].map((line) => ({ line, ticks: 2 }));
  const nodes = [
    { id: 1, callFrame: { functionName: '(root)' }, children: [2] },
    { id: 2, callFrame: { functionName: 'f', url: 'app.js', lineNumber: 4 }, positionTicks },
  ];
  writeFileSync(profile, JSON.stringify({ nodes, startTime: 0, samples: [2, 2, 2, 2, 2] }));
  expect(runAnnotate(profile, 'f')).toMatchObject({ self: 5, lines: [7, 9].map((line) => ({ line, self: 2 })) });
  writeFileSync(stacks, 'main;f 3\n');
  expect(runCli('annotate', stacks, '--function', 'f').stderr).toContain('neither source lines nor addresses');
});
