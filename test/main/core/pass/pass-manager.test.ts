import { expect, it } from 'vitest';
import { runPasses } from '../../../../src/main/core/pass/pass-manager.ts';
import { definePipeline } from '../../../../src/main/core/pass/pipeline.ts';
import { openModule } from '../../../../src/main/formats/registry.ts';

const IR = `define i32 @f(i32 %x) {
entry:
  %y = add i32 %x, 1
  ret i32 %y
}
`;

const createPass = (name, run) => ({ scope: 'function', name, summary: '', options: {}, run });

function runTestPasses(passes, observer = {}) {
  const module = openModule({ name: 'input.ll', bytes: Buffer.from(IR) });
  const table = { passes, defaultPipeline: [], remarkCodes: {} };
  return runPasses(table, module, { passes: passes.map(({ name }) => name) }, observer);
}

function eraseUsedValue(func) {
  func.entry.first.erase();
  return true;
}

it('names the pass and function that produced invalid IR in a batch', () => {
  const passes = [
    createPass('first', () => true),
    createPass('faulty', eraseUsedValue),
    createPass('last', () => true),
  ];
  expect(() => runTestPasses(passes)).toThrow(/^Pass faulty failed on function f: f failed verification/);
});

it('names the pipeline member that produced invalid IR', () => {
  const pipeline = definePipeline({
    name: 'group',
    summary: '',
    options: {},
    createState: (func) => func,
    recomputesCounts: false,
    stages: [
      { members: [{ name: 'faulty', summary: '' }], run: eraseUsedValue },
      { members: [{ name: 'last', summary: '' }], run: () => true },
    ],
  });
  expect(() => runTestPasses([pipeline])).toThrow(/^Pass group\/faulty failed on function f/);
});

it('names a pass that throws', () => {
  const pass = createPass('faulty', (func) => func.entry.next.label);
  expect(() => runTestPasses([pass])).toThrow(/^Pass faulty failed on function f/);
});

it('detects an unreported invalid edit with verifyEach', () => {
  const passes = [createPass('faulty', (func) => !eraseUsedValue(func))];
  expect(runTestPasses(passes).getChanges()).toEqual([]);
  expect(() => runTestPasses(passes, { verifyEach: true })).toThrow(/^Pass faulty failed/);
});

it('caches analyses until a pass reports a change', () => {
  const trees = [];
  const createReader = (changed, index) =>
    createPass(`pass${index}`, (func, context) => trees.push(context.getAnalyses(func).dominatorTree) && changed);
  runTestPasses([false, true, false].map(createReader));
  expect(trees[1]).toBe(trees[0]);
  expect(trees[2]).not.toBe(trees[1]);
});
