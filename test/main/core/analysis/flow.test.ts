import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deriveCounts } from '../../../../src/main/core/analysis/counts.ts';
import { buildDominatorTree } from '../../../../src/main/core/analysis/dominators.ts';
import { LoopForest } from '../../../../src/main/core/analysis/loops.ts';
import { getRegionBlocks, findRegions } from '../../../../src/main/core/analysis/regions.ts';
import type { Block } from '../../../../src/main/core/ir/block.ts';
import type { Dialect } from '../../../../src/main/core/ir/dialect.ts';
import { addEdge } from '../../../../src/main/core/ir/edge.ts';
import { Func } from '../../../../src/main/core/ir/function.ts';

/** Generates CFGs, including irreducible ones, in which every block can reach the last block. */
const graphs = fc
  .array(fc.tuple(fc.nat(), fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 99 })), { maxLength: 2 })), {
    minLength: 1,
    maxLength: 14,
  })
  .map((rows) => {
    const func = new Func('f', {} as Dialect);
    const blocks = [...rows, null].map((_, i) => func.addBlock(`b${i}`));
    rows.forEach(([skip, extraEdges], i) => {
      addEdge(blocks[i], blocks[i + 1 + (skip % Math.min(2, rows.length - i))]).weight = 1;
      for (const [to, weight] of extraEdges) addEdge(blocks[i], blocks[1 + (to % rows.length)]).weight = weight;
    });
    return func;
  });

function findReachable(start: Block, excludedBlock?: Block) {
  const visited = new Set(start === excludedBlock ? [] : [start]);
  for (const block of visited) for (const { to } of block.successors) if (to !== excludedBlock) visited.add(to);
  return visited;
}

const checkAllGraphs = (assertProperty: (func: Func) => void) =>
  fc.assert(fc.property(graphs, assertProperty), { numRuns: 500, seed: 1 });

describe('on random CFGs', () => {
  it('a block dominates exactly the blocks that are unreachable without it', async () => {
    await checkAllGraphs((func) => {
      const tree = buildDominatorTree(func);
      const reachableBlocks = [...findReachable(func.entry)];
      for (const a of reachableBlocks) {
        const left = findReachable(func.entry, a);
        expect(reachableBlocks.map((b) => tree.dominates(a, b))).toEqual(reachableBlocks.map((b) => !left.has(b)));
      }
    });
  });

  it('a loop contains the blocks that reach a latch without passing through its header', async () => {
    await checkAllGraphs((func) => {
      const tree = buildDominatorTree(func);
      const forest = new LoopForest(func, tree);
      for (const loop of forest.loops) {
        const { header } = loop;
        const latches = header.predecessors.map(({ from }) => from).filter((from) => tree.dominates(header, from));
        const members = [...findReachable(func.entry)].filter(
          (block) => block === header || latches.some((latch) => findReachable(block, header).has(latch)),
        );
        expect(new Set(forest.getLoopBlocks(loop))).toEqual(new Set(members));
      }
    });
  });

  it('a region has a single entry and a single exit', async () => {
    await checkAllGraphs((func) => {
      const reachableBlocks = findReachable(func.entry);
      for (const region of findRegions(func)) {
        const regionBlocks = new Set(getRegionBlocks(region));
        for (const { from, to } of [...reachableBlocks].flatMap((block) => block.successors)) {
          if (regionBlocks.has(from) !== regionBlocks.has(to))
            expect(to.label).toBe((regionBlocks.has(to) ? region.entry : region.exit).label);
        }
      }
    });
  });

  it('derived counts satisfy flow conservation at every block', async () => {
    await checkAllGraphs((func) => {
      func.entryCount = 1000;
      deriveCounts(func);
      for (const block of func.blocks.slice(1)) {
        const inflow = block.predecessors.reduce((sum, edge) => sum + edge.count, 0);
        expect(Math.abs(inflow - block.count)).toBeLessThanOrEqual(block.count * 1e-9);
      }
      expect(func.blocks.at(-1)!.count).toBeCloseTo(1000, 3);
    });
  });
});

it('derives NaN without an entry count, and marks successors of an unweighted branch as estimated', () => {
  const func = new Func('f', {} as Dialect);
  const [entry, left, right] = ['entry', 'left', 'right'].map((name) => func.addBlock(name));
  addEdge(entry, left);
  addEdge(entry, right);
  deriveCounts(func);
  expect(left.count).toBeNaN();
  func.entryCount = 10;
  deriveCounts(func);
  expect([entry.estimated, left.estimated, left.count]).toEqual([false, true, 5]);
});

it('derives the counts of a loop nest that is 20,000 deep', () => {
  const func = new Func('f', {} as Dialect);
  const depth = 20_000;
  const blocks = Array.from({ length: 2 * depth + 2 }, (_, i) => func.addBlock(`b${i}`));
  blocks.slice(1).forEach((block, i) => (addEdge(blocks[i], block).weight = 9999));
  for (let level = 1; level <= depth; level++) addEdge(blocks[2 * depth + 1 - level], blocks[level]).weight = 1;
  func.entryCount = 1000;
  deriveCounts(func);
  expect(blocks[depth].count).toBeCloseTo(1000 / 0.9999 ** depth, 4);
  expect(blocks.at(-1)!.count).toBeCloseTo(1000, 4);
});
