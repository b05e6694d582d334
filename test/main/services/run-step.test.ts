import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { DEFAULT_PIPELINES, PASS_TABLES, openModule } from '../../../src/main/formats/registry.ts';
import { getPassDescriptions, normalizeRequest, runStep } from '../../../src/main/services/run-step.ts';

const bytes = readFileSync(new URL('../../../resources/samples/packets.ll', import.meta.url));
const module = openModule({ name: 'packets.ll', bytes });
const printModule = (result) => Buffer.concat([...result.write()]).toString();

const openFileTest = (path) =>
  openModule({ name: path, bytes: readFileSync(new URL(`../../filetests/${path}`, import.meta.url)) });

function collectAppliedRemarks(input, pass, settings = {}) {
  const remarks = [];
  runStep(input, { passes: [pass], settings }, { verifyEach: true, onRemark: (remark) => remarks.push(remark) });
  return [...new Set(remarks.filter(({ kind }) => kind === 'applied').map(({ pass, code }) => `${pass}: ${code}`))];
}

const MEMBER_CASES = [
  ['compare-reordering', 'reordered', 'chain/compare-reordering.ll'],
  ['switch-peel', 'peeled', 'chain/switch-peeling.ll'],
  ['pgo-icall-prom', 'promoted', 'chain/call-promotion.ll'],
  ['pgo-memop-opt', 'sized', 'chain/memop-size.ll'],
  ['inline', 'inlined', 'specialize/inline.ll'],
  ['function-specialization', 'cloned', 'specialize/clone.ll'],
  ['no-plt', 'bound-early', 'specialize/no-plt.ll'],
  ['partially-inline-libcalls', 'shortcut', 'specialize/libcall-fast-paths.ll'],
  ['expand-memops', 'short-memop', 'specialize/expand-memops.ll'],
  ['inline-stdio', 'inline-stdio', 'specialize/inline-stdio.ll'],
  ['expand-printf', 'expanded-format', 'specialize/expand-printf.ll'],
  ['inline-strto', 'inline-strto', 'specialize/inline-strto.ll'],
  ['libc-no-plt', 'bound-early', 'specialize/libc-no-plt.ll'],
  ['inline-ctype', 'inline-ctype', 'specialize/inline-ctype.ll'],
  ['byte-loop-widening', 'wide-scan', 'specialize/byte-loop-widening.ll'],
  ['invariant-division', 'reciprocal', 'specialize/invariant-division.ll'],
  ['memcpy-splitting', 'split-copy', 'specialize/memcpy-splitting.ll'],
  ['jump-threading', 'duplicated-tail', 'specialize/jump-threading.ll'],
  ['tail-duplication', 'threaded-dispatch', 'specialize/dispatch.ll'],
  ['switch-covering', 'filled-table', 'specialize/dispatch.ll'],
];

it.each(MEMBER_CASES)('%s runs alone, and applies only its own transformation', (member, code, path) => {
  for (const [, , otherPath] of MEMBER_CASES) {
    const remarks = collectAppliedRemarks(openFileTest(otherPath), member);
    if (otherPath === path || remarks.length > 0) expect(remarks).toEqual([`${member}: ${code}`]);
  }
});

it('gives a member the options of its pipeline, except the one that enables it', () => {
  const input = openFileTest('specialize/inline.ll');
  expect(collectAppliedRemarks(input, 'inline', { 'specialize.inline': false })).toEqual(['inline: inlined']);
  expect(collectAppliedRemarks(input, 'inline', { 'specialize.price': 1e9 })).toEqual([]);
  expect(() => collectAppliedRemarks(input, 'inline', { 'inline.price': 1 })).toThrow('Set specialize.price instead.');
});

it('writes the same output with every diagnostic enabled', () => {
  const request = { passes: [...DEFAULT_PIPELINES.llvm, 'prune'] };
  const printedPasses = new Set();
  let timedPasses;
  const result = runStep(module, request, {
    verifyEach: true,
    printAfter: { passName: 'all', print: (passName) => printedPasses.add(passName) },
    onTimings: (timings) => (timedPasses = timings.map(({ name }) => name)),
  });
  expect(printModule(result)).toBe(printModule(runStep(module, request)));
  expect([...printedPasses]).toEqual(expect.arrayContaining(['chain/pgo-icall-prom+pgo-memop-opt', 'guard-widening']));
  expect(printedPasses).not.toContain('chain');
  expect(timedPasses).toEqual(expect.arrayContaining(['(parse)', 'chain/switch-peel', 'guard-widening', 'prune']));
});

it.each(['prune.minSaving', 'prune.min-saving', 'Prune.MINSAVING'])('normalizes the option key %s', (key) => {
  const { settings } = normalizeRequest('llvm', { passes: ['prune'], settings: { [key]: 0 } });
  expect(settings).toEqual({ 'prune.min-saving': 0 });
});

it('describes options in kebab case, with remark codes from the table of their format', () => {
  for (const { format, options } of getPassDescriptions()) {
    for (const [name, { remarkCodes = [] }] of Object.entries(options)) {
      expect(name).toMatch(/^[a-z-]+$/);
      expect(Object.keys(PASS_TABLES[format].remarkCodes)).toEqual(expect.arrayContaining(remarkCodes));
    }
  }
});
