import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { findGeometryViolations } from '../../../../bench/lib/geometry.ts';
import { Instruction } from '../../../../src/main/core/ir/instruction.ts';
import { VOID } from '../../../../src/main/core/ir/type.ts';
import { buildGraphDiff } from '../../../../src/main/core/view/graph-diff.ts';
import { buildGraphView, FULLY_EXPANDED } from '../../../../src/main/core/view/graph-view.ts';
import type { GraphView } from '../../../../src/shared/graph.ts';
import { arbitraryFunction, parseCfg, repeatTokens } from './graphs.ts';

it('marks added, removed and changed blocks, and summarizes them', () => {
  const diff = buildGraphDiff(parseCfg('a>b:9 a>c:1 b>z c>z'), parseCfg('a>b b>n n>z'));
  expect(Object.fromEntries(diff.nodes.map((node) => [node.id, node.status]))).toEqual({
    a: 'changed',
    b: 'changed',
    c: 'removed',
    n: 'added',
    z: 'same',
  });
  expect(diff.edges.find((edge) => edge.to === 'b')).toMatchObject({
    status: 'changed',
    count: 1000,
    before: { count: 900, caption: '90%' },
  });
  expect(diff.summary).toEqual({
    before: { blockCount: 4, instructionCount: 4, dynamicBranchCount: 1000 },
    after: { blockCount: 4, instructionCount: 4, dynamicBranchCount: 0 },
    blocks: { same: 1, changed: 2, added: 1, removed: 1 },
  });
});

it('collapses unchanged blocks far from the change', () => {
  const [before, after] = [0, 1].map(() => parseCfg(repeatTokens(40, (i) => `b${i}>b${i + 1}`)));
  after.blocks[20].insert(new Instruction('add', VOID, []), after.blocks[20].first);
  const labels = buildGraphDiff(before, after).nodes.map((node) => node.label);
  expect(labels).toEqual(['b0', '17 unchanged blocks', 'b18', 'b19', 'b20', 'b21', 'b22', '18 unchanged blocks']);
});

it('shows a function that exists in only one revision', () => {
  expect(buildGraphDiff(null, parseCfg('a>b')).nodes.map((node) => node.status)).toEqual(['added', 'added']);
  expect(buildGraphDiff(parseCfg('a>b'), null).edges.map((edge) => edge.status)).toEqual(['removed']);
});

it('contains exactly the union of both revisions', async () => {
  const getIdsExcluding = (view: GraphView, excludedStatus?: string) =>
    [...view.nodes, ...view.edges]
      .flatMap(({ id, status }) => (excludedStatus && status === excludedStatus ? [] : id))
      .sort();
  const property = fc.property(arbitraryFunction, arbitraryFunction, (before, after) => {
    const diff = buildGraphDiff(before, after, FULLY_EXPANDED);
    expect(getIdsExcluding(diff, 'added')).toEqual(getIdsExcluding(buildGraphView(before, FULLY_EXPANDED)));
    expect(getIdsExcluding(diff, 'removed')).toEqual(getIdsExcluding(buildGraphView(after, FULLY_EXPANDED)));
    expect(findGeometryViolations(diff)).toEqual([]);
    expect(findGeometryViolations(buildGraphDiff(before, after, { maxNodes: 8 }))).toEqual([]);
  });
  await fc.assert(property);
});
