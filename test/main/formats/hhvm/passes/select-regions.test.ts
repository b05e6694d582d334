import { expect, test } from 'vitest';
import { generateRegion, createSeededRandom } from '../../../../../bench/hhvm/generate.ts';
import {
  applyPasses,
  exportText,
  readFixture,
  loadFunctionWithCounts,
  getFunctionNames,
  openText,
  formatCfg,
  makeRegionText,
} from '../../../../support/hhvm.ts';

/** Nodes are `id:offset:weight`, and arcs `from>to:weight`. */
function makeTransCfg(nodes: string, arcs: string) {
  return [
    'digraph TransCFG { // function: f',
    nodes.replace(/(\d+):(\d+):(\d+) ?/g, 't$1 [shape=box,label="T: $1\\np: $3\\nbc: [$2-99)"];\n'),
    arcs.replace(/(\d+)>(\d+):(\d+) ?/g, 't$1 -> t$2 [color="green4",label="$3"] ;\n'),
    '}\n',
  ].join('\n');
}

function runSelectRegions(text: string, settings = {}) {
  const { module } = applyPasses(text, 'select-regions', settings);
  return Object.fromEntries(getFunctionNames(module).map((name) => [name, formatCfg(module, name)]));
}

const LINEAR_CFG = makeTransCfg('1:0:100 2:1:100 3:2:100', '1>2:100 2>3:100');

test('a region includes the hot translations, and the cold one is reported', () => {
  const { module, remarks } = applyPasses(readFixture('trans-cfg.dot'), 'select-regions');
  expect(formatCfg(module, 'A::f')).toBe('1 2 3 4 | 1>2 1>3 2>4 3>4');
  expect(remarks).toMatchObject([{ code: 'cold-block', block: '5' }, { code: 'region-selected' }]);
});

test('a region ends at maxInstructions, and the next region starts there', () => {
  expect(runSelectRegions(LINEAR_CFG, { 'select-regions.maxInstructions': 2 })).toEqual({
    f: '1 2 | 1>2',
    'f@2': '3 |',
  });
});

test('a region ends at a return, which is known only from the bytecode of a dumped region', () => {
  const code = makeRegionText(
    [
      [1, 0, 100],
      [2, 1, 100],
    ],
    '1>2',
  ).replace('1  Nop', '1  RetC');
  expect(runSelectRegions(LINEAR_CFG + code)).toEqual({ f: '1 2 | 1>2', 'f@2': '3 |' });
});

test('an arc below minArcProbability is excluded, and its target starts a region', () => {
  const text = makeTransCfg('1:0:100 2:1:95 3:2:5', '1>2:95 1>3:5');
  expect(runSelectRegions(text, { 'select-regions.minArcProbability': 0.1 })).toEqual({ f: '1 2 | 1>2', 'f@2': '3 |' });
});

test('a translation in two regions has its count divided between them', () => {
  const { module } = applyPasses(makeTransCfg('1:0:25 2:0:75 3:4:100', '1>3:25 2>3:75'), 'select-regions');
  const counts = getFunctionNames(module).map((name) =>
    loadFunctionWithCounts(module, name).blocks.map((block) => block.count),
  );
  expect(counts).toEqual([
    [75, 75],
    [25, 25],
  ]);
});

test("the full pipeline reproduces HHVM's region", () => {
  const { module } = applyPasses(
    readFixture('trans-cfg.dot') + readFixture('chained.txt'),
    'select-regions,prune,chain,relax-guards',
  );
  expect(exportText(module)).toBe(readFixture('chained.txt'));
});

test('with no threshold, the regions of generated graphs are valid and cover every translation', () => {
  for (let seed = 0; seed < 500; seed++) {
    const random = createSeededRandom(seed);
    const code = generateRegion(random, 2 + random(30));
    const { blocks } = loadFunctionWithCounts(openText(code));
    const nodes = blocks.map(({ label, detail, count }) => `${label}:${detail.key.split('@')[1]}:${count || 0}`);
    const arcs = blocks.flatMap((block) =>
      block.successors.map(({ to }) => `${block.label}>${to.label}:${random(99)}`),
    );
    const cfg = makeTransCfg(nodes.join(' '), arcs.join(' ')).replace('function: f', 'function: generated');
    const { module } = applyPasses(cfg + code, 'select-regions', {
      'select-regions.minBlockPercent': 0,
      'select-regions.minArcProbability': random(2) / 10,
      'select-regions.maxInstructions': 2 + random(40),
    });
    const selectedLabels = getFunctionNames(module).flatMap((name) =>
      module.load(name).blocks.map((block) => block.label),
    );
    expect(new Set(selectedLabels)).toEqual(new Set(blocks.map((block) => block.label)));
    const optimizedText = exportText(applyPasses(module, 'prune,chain,relax-guards').module);
    expect(exportText(openText(optimizedText), true)).toBe(optimizedText);
  }
});
