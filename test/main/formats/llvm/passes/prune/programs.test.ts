import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { pruneProgram } from '../../../../../../bench/lib/pruning.ts';
import { Random } from '../../../../../../scripts/fuzz/random.ts';
import type { Module } from '../../../../../../src/main/core/ir/module.ts';
import { checkCorpusOutput, listCorpusPrograms } from '../../../../../support/corpus.ts';
import { runIr, verifyIr } from '../../../../../support/llvm.ts';
import { createProgramDirectory } from '../../../../../support/programs.ts';
import { hasShared, listSharedFiles } from '../../../../../support/shared.ts';
import { extractDefinition, openIr, exportVerifiedIr } from '../../../../../support/modules.ts';
import { runPrune } from './support.ts';
import { runStep } from '../../../../../../src/main/services/run-step.ts';

const LONG_TIMEOUT = { timeout: 600_000 };

/** Profiles and prunes a fixture, then checks its output on a different input. `-O2` enables stack coloring. */
function pruneFixture(name: string, flags: string) {
  const { path, run, profile } = createProgramDirectory();
  run(
    `clang-22 ${flags} -S -emit-llvm ${join(import.meta.dirname, '../../../../../fixtures/prune', name)} -o plain.ll`,
  );
  run('opt-22 -passes=pgo-instr-gen,instrprof plain.ll -o counting.bc');
  run('llc-22 -O1 -relocation-model=pic -filetype=obj counting.bc');
  profile('clang-22 -fprofile-generate counting.o -lstdc++');
  run('llvm-profdata-22 merge run.profraw -o run.profdata');
  run('opt-22 -S -passes=pgo-instr-use -pgo-test-profile-file=run.profdata plain.ll -o profiled.ll');
  // Without a profile summary, all the fixture's functions are above the hot count threshold.
  const result = runPrune(readFileSync(path('profiled.ll'), 'utf8').replace('!"ProfileSummary"', '!"Unused"'), {
    minSaving: 0,
  });
  writeFileSync(path('pruned.ll'), result.text);
  run('clang-22 -O2 pruned.ll -lstdc++ -o pruned');
  expect(run('./pruned unseen')).toBe(run('./instrumented unseen'));
  return result;
}

describe('on inputs that differ from the training input', LONG_TIMEOUT, () => {
  it('preserves stack slots, arguments and loops, and skips frame-dependent code', () => {
    const { codesOf: getRemarkCodes, text } = pruneFixture('frames.c', '-O2 -g -DDEEP');
    for (const name of ['escaped_slot', 'restarted_slots', 'by_value', 'variadic', 'interpret', 'ping']) {
      expect(getRemarkCodes(name), name).toContain('pruned');
    }
    const expectedMissedCodes = {
      late_va_start: 'tied-to-frame',
      variable_array: 'tied-to-frame',
      threaded: 'tied-to-frame',
      jumps_back: 'unsplittable',
      crowded: 'tail-recursion',
    };
    for (const [name, code] of Object.entries(expectedMissedCodes)) expect(getRemarkCodes(name), name).toContain(code);
    expect(extractDefinition(text, 'restarted_slots').match(/alloca/g)).toHaveLength(2);
  });

  it('passes the variables of unoptimized code by value', () => {
    const { text } = pruneFixture('frames.c', '-O1 -g -Xclang -disable-llvm-passes');
    const hotDefinition = extractDefinition(text, 'interpret');
    const slots = Array.from(hotDefinition.matchAll(/(%\d+) = alloca/g), (match) => match[1]);
    const continuationArguments = /@interpret\.resume\((.*)\)/.exec(hotDefinition)?.[1].split(/,? /);
    expect(slots.length).toBeGreaterThan(2);
    expect(continuationArguments?.filter((token) => slots.includes(token))).toEqual([]);
  });

  it('throws and catches in a continuation, and never bails out during exception handling', () => {
    const { codesOf: getRemarkCodes } = pruneFixture('unwinding.cpp', '-O2 -g');
    expect(getRemarkCodes('cleans_up')).toContain('pruned');
    expect(getRemarkCodes('catches')).toContain('pruned');
    expect(getRemarkCodes('always_unwinds')).toContain('exception-in-flight');
  });
});

it.skipIf(!hasShared)("emits valid IR for random edges in LLVM's tests (needs ../shared)", LONG_TIMEOUT, () => {
  const random = new Random(1, 'edges');
  let splitCount = 0;
  for (const file of listSharedFiles('data/llvm-tests', '.ll')) {
    const original = openIr(readFileSync(file, 'utf8'));
    let module: Module = original;
    for (const { name } of original.listFunctions()) {
      const edges = original
        .load(name)
        .blocks.flatMap(({ successors }) => successors.map(({ from, to }) => `${from.label}>${to.label}`))
        .filter((edge) => /^[^,>]+>[^,>]+$/.test(edge) && random.nextBoolean(0.5));
      const settings = { 'prune.edges': edges.join(',') };
      module = runStep(module, { passes: ['prune'], function: name, settings });
    }
    const addedCount = module.listFunctions().length - original.listFunctions().length;
    if (addedCount > 0) expect(() => exportVerifiedIr(module), file).not.toThrow();
    splitCount += addedCount;
  }
  expect(splitCount).toBeGreaterThan(100);
});

describe.each(listCorpusPrograms())('$name (needs the corpus)', LONG_TIMEOUT, (program) => {
  it.skipIf(!program.isBuilt)('prints the expected output after pruning', () => {
    const { ir, originalBlockCount, hotBlockCount } = pruneProgram(program);
    verifyIr(ir);
    checkCorpusOutput(program, ir);
    expect(hotBlockCount).toBeLessThan(originalBlockCount * (['sqlite', 'duktape'].includes(program.name) ? 0.5 : 1));
  });

  it.skipIf(!program.isBuilt || program.name !== 'duktape')('bails out only on the test workload', () => {
    const trappingIr = pruneProgram(program)
      .ir.toString()
      .replaceAll(/^resume:$/gm, '$&\n  call void @llvm.trap()');
    const runWorkload = (workload: string) => runIr(trappingIr, { link: program.linkFlags, args: [workload] }).status;
    expect([runWorkload('train'), runWorkload('test')]).toEqual([0, null]);
  });
});
