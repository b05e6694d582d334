import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findGeometryViolations, hasOverlap } from '../../../../bench/lib/geometry.ts';
import { buildDominatorTree } from '../../../../src/main/core/analysis/dominators.ts';
import { buildGraphView, FULLY_EXPANDED } from '../../../../src/main/core/view/graph-view.ts';
import { findDisplayLoops } from '../../../../src/main/core/view/loops.ts';
import { findStructures } from '../../../../src/main/core/view/structures.ts';
import { arbitraryFunction, parseCfg, repeatTokens } from './graphs.ts';

function layOutNodes(text: string) {
  return Object.fromEntries(buildGraphView(parseCfg(text), FULLY_EXPANDED).nodes.map((node) => [node.id, node]));
}

describe('any graph', () => {
  it('has every block and edge, without overlaps', async () => {
    const property = fc.property(arbitraryFunction, fc.nat(3), (func, lines) => {
      const view = buildGraphView(func, { ...FULLY_EXPANDED, lines });
      expect(findGeometryViolations(view)).toEqual([]);
      expect(view.nodes.map((node) => node.id)).toEqual(func.blocks.map((block) => block.label));
      const edges = func.blocks.flatMap((block) => block.successors.map((e) => e.from.label + e.kind + e.to.label));
      expect(view.edges.map((e) => e.from + e.kind + e.to).sort()).toEqual([...new Set(edges)].sort());
    });
    await fc.assert(property, { numRuns: 500 });
  });

  it('outlines every loop, and has only member blocks inside an outline', async () => {
    const property = fc.property(arbitraryFunction, (func) => {
      const view = buildGraphView(func, FULLY_EXPANDED);
      for (const { id, kind, blocks } of findStructures(func, buildDominatorTree(func))) {
        const parts = view.clusters.filter((cluster) => cluster.id === id);
        if (kind === 'region' && parts.length === 0) continue;
        const overlappingNodes = view.nodes.filter((node) => parts.some((part) => hasOverlap(node, part)));
        expect(overlappingNodes.map((node) => node.id).sort()).toEqual(blocks.map((block) => block.label).sort());
      }
    });
    await fc.assert(property, { numRuns: 300 });
  });

  it('has the exits of a loop below all of its blocks', async () => {
    const property = fc.property(arbitraryFunction, (func) => {
      const view = buildGraphView(func, FULLY_EXPANDED);
      fc.pre(func.blocks.every((block) => buildDominatorTree(func).isReachable(block)));
      const y = new Map(view.nodes.map((node) => [node.id, node.y]));
      const forest = findDisplayLoops(func);
      for (const loop of forest.loops) {
        const loopLabels = forest.getLoopBlocks(loop).map((block) => block.label);
        const bottom = Math.max(...loopLabels.map((label) => y.get(label)!));
        const exits = view.edges.filter(
          (edge) => !edge.isBackEdge && loopLabels.includes(edge.from) && !loopLabels.includes(edge.to),
        );
        for (const exit of exits) expect(y.get(exit.to)).toBeGreaterThan(bottom);
      }
    });
    await fc.assert(property);
  });
});

it('keeps the hot path straight, whichever arm it takes', () => {
  const { a, b, c, d, e, f } = layOutNodes('a>b:1 a>c:99 b>d c>d d>e:1 d>f:99 e>f');
  expect([c.x, d.x, f.x]).toEqual([a.x, a.x, a.x]);
  expect([b.x, e.x]).not.toContain(a.x);
});

it('aligns consecutive loops vertically', () => {
  const { h0, h9 } = layOutNodes(repeatTokens(9, (i) => `h${i}>b${i}:9 h${i}>h${i + 1}:1 b${i}>h${i}`));
  expect(h9.x).toBe(h0.x);
});

it('creates clusters for a loop and its nested region', () => {
  const view = buildGraphView(parseCfg('s>h h>a:9 h>x:1 a>b:1 a>c:1 b>l c>l l>h'));
  expect(view.clusters.map(({ id }) => id)).toEqual(['[loop] h', '[region] a']);
});

it('preserves the back edges of a loop nest with an OSR entry', () => {
  const func = parseCfg(
    's>outer outer>pre outer>x pre>inner inner>body inner>latch body>inner latch>outer osr>pre',
    NaN,
  );
  func.secondaryEntries.push(func.blocks.at(-1)!);
  const view = buildGraphView(func);
  expect(view.edges.filter((edge) => edge.isBackEdge).map((edge) => edge.from)).toEqual(['body', 'latch']);
  expect(view.foldables.map(({ id }) => id)).toContain('[loop] outer');
});

it('moves no other node when a block is added to the cold arm', () => {
  const rest = 'd>e:9 d>f:1 e>g f>g';
  const before = layOutNodes(`a>b:9 a>c:1 b>b2 b2>d c>d ${rest}`);
  const after = layOutNodes(`a>b:9 a>c:1 b>b2 b2>d c>c2 c2>d ${rest}`);
  for (const id of Object.keys(before)) expect(after[id]).toEqual(before[id]);
});

it('draws a 200-way switch in a loop with few tracks', () => {
  const view = buildGraphView(
    parseCfg(`s>h ${repeatTokens(200, (i) => `h>c${i}:${i + 1} c${i}>l`)} l>h:9 l>x:1`),
    FULLY_EXPANDED,
  );
  expect(findGeometryViolations(view)).toEqual([]);
  expect(view.height).toBeLessThan(500);
});

it.each([
  ['falls through a switch', (i: number) => `s>c${i}:1 c${i}>c${i + 1}`],
  ['exits early from every block', (i: number) => `c${i}>c${i + 1}:9 c${i}>x:1`],
  ['nests its branches', (i: number) => `c${i}>c${i + 1}:9 c${i}>j${i}:1 j${i + 1}>j${i}`],
])('needs a bounded number of bends in a large function that %s', (_, createTokens) => {
  const view = buildGraphView(parseCfg(repeatTokens(20_000, createTokens), NaN), FULLY_EXPANDED);
  expect(view.nodes.length).toBeGreaterThan(20_000);
  expect(view.edges.every((edge) => edge.points.length <= 6)).toBe(true);
});
