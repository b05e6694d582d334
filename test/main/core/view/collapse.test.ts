import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { findGeometryViolations } from '../../../../bench/lib/geometry.ts';
import { buildGraphView } from '../../../../src/main/core/view/graph-view.ts';
import { arbitraryFunction, parseCfg, repeatTokens } from './graphs.ts';

const COLD_ARM = 'a>b:100 a>c:0 c>d:0 c>e:0 d>z e>z b>z';
const getNodeLabels = (...args: Parameters<typeof buildGraphView>) =>
  buildGraphView(...args).nodes.map((node) => node.label);

it('collapses cold blocks, and expands them by group ID or block label', () => {
  expect(getNodeLabels(parseCfg(COLD_ARM))).toEqual(['a', 'b', '3 cold blocks', 'z']);
  const { id } = buildGraphView(parseCfg(COLD_ARM)).nodes[2];
  expect(getNodeLabels(parseCfg(COLD_ARM), { unfolded: [id] })).toHaveLength(6);
  expect(getNodeLabels(parseCfg(COLD_ARM), { reveal: ['d'] })).toEqual(['a', 'b', '2 cold blocks', 'd', 'z']);
});

it.each([
  ['never ran', 0],
  ['has no profile', NaN],
])('shows every block of a function that %s', (_, entryCount) => {
  expect(getNodeLabels(parseCfg(COLD_ARM, entryCount))).toHaveLength(6);
});

it('does not classify an estimated count as cold', () => {
  expect(getNodeLabels(parseCfg(`s>a s>z ${COLD_ARM}`))).toHaveLength(7);
});

it('collapses a loop with its nested regions, and preserves the edge counts', () => {
  const func = parseCfg('s>h h>a:9 h>x:1 a>b:1 a>c:1 b>l c>l l>h');
  const view = buildGraphView(func, { folded: ['[region] a', '[loop] h'] });
  expect(view.edges.map(({ from, to, count }) => [from, to, count])).toEqual([
    ['s', '[loop] h', 1000],
    ['[loop] h', 'x', 1000],
  ]);
  expect(getNodeLabels(func, { folded: ['[region] a'] })).toEqual(['s', 'h', 'region a', 'x', 'l']);
});

it('collapses the blocks outside the hot path', () => {
  expect(getNodeLabels(parseCfg('a>b:95 a>c:5 c>d d>z b>z'), { hotPath: true })).toEqual([
    'a',
    'b',
    '2 more blocks',
    'z',
  ]);
});

it('shows the hottest blocks within maxNodes, and expands a large group incrementally', () => {
  const func = parseCfg(repeatTokens(1000, (i) => `s>c${i}:${1000 + i} c${i}>z`));
  const { nodes } = buildGraphView(func, { maxNodes: 50 });
  expect(nodes.length).toBeLessThanOrEqual(50);
  expect(nodes.map((node) => node.id)).toContain('c999');
  const { id } = nodes.find((node) => node.kind === 'distant')!;
  expect(getNodeLabels(func, { maxNodes: 50, unfolded: [id] })).toHaveLength(nodes.length + 50);
});

it('assigns every block to exactly one node for any options', async () => {
  const options = fc.record({ maxNodes: fc.integer({ min: 1, max: 30 }), hotPath: fc.boolean() });
  const property = fc.property(arbitraryFunction, options, fc.nat(), (func, baseOptions, selectionMask) => {
    const first = buildGraphView(func, baseOptions);
    const selectIds = (items: { id: string }[]) =>
      items.filter((_, index) => (selectionMask >> index) & 1).map(({ id }) => id);
    const view = buildGraphView(func, {
      ...baseOptions,
      folded: selectIds(first.foldables),
      unfolded: selectIds(first.nodes),
    });
    expect(view.nodes.flatMap((node) => node.blocks).sort()).toEqual(func.blocks.map((block) => block.label).sort());
    expect(new Set([...view.nodes, ...view.edges].map(({ id }) => id)).size).toBe(
      view.nodes.length + view.edges.length,
    );
    expect(findGeometryViolations(view)).toEqual([]);
  });
  await fc.assert(property, { numRuns: 300 });
});
