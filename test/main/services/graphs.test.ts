import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { NEWEST_LLVM } from '../../../scripts/lib/llvm.ts';
import { buildGraphDiff } from '../../../src/main/core/view/graph-diff.ts';
import { buildGraphView, FULLY_EXPANDED } from '../../../src/main/core/view/graph-view.ts';
import { formatGraphSvg } from '../../../src/main/core/view/svg.ts';
import { openModule } from '../../../src/main/formats/registry.ts';
import { buildCallGraph, createGraphDetails } from '../../../src/main/services/graphs.ts';
import { loadWithCounts } from '../../../src/main/services/ranking.ts';
import { abbreviateNames } from '../../../src/shared/abbreviate-name.ts';
import type { FunctionAnnotation } from '../../../src/shared/assembly.ts';
import type { GraphOptions } from '../../../src/shared/graph.ts';

const MODULE = `define void @main() !prof !20 {
  call void @_ZN9namespace6detail7Scanner4scanEi(i32 1)
  ret void
}
define void @_ZN9namespace6detail7Scanner4scanEi(i32 %n) !dbg !3 !prof !20 {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i32 %i, label %latch [ i32 1, label %miss i32 2, label %miss ], !dbg !4, !prof !21
miss:
  call void @_ZN9namespace6detail7Scanner4scanEl(), !dbg !5
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit, !dbg !6, !prof !22
exit:
  ret void
}
define void @_ZN9namespace6detail7Scanner4scanEl() !prof !23 {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIFile(filename: "scan.cpp", directory: "/src")
!3 = distinct !DISubprogram(name: "scan", file: !1, line: 1)
!4 = !DILocation(line: 3, column: 5, scope: !3)
!5 = !DILocation(line: 4, column: 7, scope: !3)
!6 = !DILocation(line: 3, column: 9, scope: !3)
!20 = !{!"function_entry_count", i64 1}
!21 = !{!"branch_weights", i32 90, i32 5, i32 5}
!22 = !{!"branch_weights", i32 99, i32 1}
!23 = !{!"function_entry_count", i64 10}
`;
const SCAN = '_ZN9namespace6detail7Scanner4scanEi';

function buildView(options: GraphOptions, locations?: FunctionAnnotation['locations'], text = MODULE, name = SCAN) {
  const module = openModule({ name: 'scan.ll', bytes: Buffer.from(text) });
  const func = loadWithCounts(module, name);
  const annotation =
    locations && ({ event: { name: 'cpu-clock', unit: 'nanoseconds' }, locations } as FunctionAnnotation);
  const view = buildGraphView(func, { ...FULLY_EXPANDED, ...options }, createGraphDetails(module, func, annotation));
  return { view, nodes: Object.fromEntries(view.nodes.map((node) => [node.id, node])) };
}

const createFrame = (line: number, column: number, file = '/build/scan.cpp') => ({ name: '', file, line, column });
const LOCATIONS = [
  { frames: [createFrame(3, 5)], weight: 20 },
  { frames: [createFrame(4, 7), createFrame(3, 5, 'inlined.h')], weight: 50 },
  { frames: [createFrame(3, 77)], weight: 20 },
  { frames: [createFrame(0, 0)], weight: 10 },
];

it('titles blocks with their line, call and condition, and labels branches and loops', () => {
  const { view, nodes } = buildView({});
  expect(nodes.head).toMatchObject({
    label: 'scan.cpp:3 · head',
    summary: ['loop: 100 trips', 'loop: >99% of instructions', 'switch %i'],
  });
  expect([nodes.miss.summary, nodes.latch.summary]).toEqual([['detail::Scanner::scan()'], ['if (%i + 1) <u %n']]);
  expect(view.edges.map(({ caption }) => caption).filter(Boolean)).toEqual([
    'default 90%',
    'case 1,2 10%',
    'true 99%',
    'false 1%',
  ]);
  expect(view.clusters[0].label).toBe('loop scan.cpp:3 · 100 trips · >99% of instructions');
});

it('titles the blocks of a diff, without figures that would mix two revisions', () => {
  const module = openModule({ name: 'scan.ll', bytes: Buffer.from(MODULE) });
  const func = loadWithCounts(module, SCAN);
  const { nodes } = buildGraphDiff(null, func, FULLY_EXPANDED, createGraphDetails(module, func).getTitle);
  expect(nodes.find(({ id }) => id === 'head')).toMatchObject({ label: 'scan.cpp:3 · head', summary: ['switch %i'] });
});

it('names the variables of a condition from debug info', () => {
  const input = 'void g(void); void f(int flags) { if (flags & 4) g(); }';
  const args = ['-O1', '-g', '-S', '-emit-llvm', '-x', 'c', '-', '-o', '-'];
  const text = execFileSync(`clang-${NEWEST_LLVM}`, args, { input, encoding: 'utf8' });
  expect(buildView({}, undefined, text, 'f').view.nodes[0].summary).toEqual(['if (flags & 4) == 0']);
});

it('maps samples to blocks by column, by call site and then by line, and reports the rest', () => {
  const { view, nodes } = buildView({ color: 'time' }, LOCATIONS);
  expect([nodes.head, nodes.miss, nodes.latch].map(({ timeFraction }) => timeFraction)).toEqual(
    [0.3, 0.5, 0.1].map((fraction) => expect.closeTo(fraction)),
  );
  expect(nodes.miss.hotness).toBe(1);
  expect(nodes.head.summary).toContain('loop: 90% of time');
  expect(formatGraphSvg(view)).toContain('10% of the function&#39;s time is in no block');
});

it('shows time per execution relative to the mean block', () => {
  const { nodes } = buildView({ color: 'time-per-execution' }, LOCATIONS);
  // 50 of 90 in 10 of 212 block executions.
  expect(nodes.miss.summary).toContain('11.8× mean time');
  expect(nodes.exit.hotness).toBeNull();
});

it('draws the hot functions below their callers, with distinct names and units', () => {
  const { nodes, edges } = buildCallGraph(openModule({ name: 'scan.ll', bytes: Buffer.from(MODULE) }), 'scan')!;
  expect(nodes.toSorted((a, b) => a.y - b.y).map(({ label, caption }) => `${label}: ${caption}`)).toEqual([
    'main: <1% of instructions',
    'detail::Scanner::scan: 98% of instructions',
    'detail::Scanner::scan #2: 2% of instructions',
  ]);
  expect(edges.map(({ caption }) => caption)).toEqual(['1 call', '10 calls']);
});

it('abbreviates a name by whole qualifiers, and keeps those that distinguish it', () => {
  const names = ['app::json::Reader::parse', 'app::yaml::Reader::parse', 'app::Map::operator<', '<a::B as c::D>::run'];
  expect([...abbreviateNames(names, 10).values()]).toEqual([
    'json::Reader::parse',
    'yaml::Reader::parse',
    'operator<',
    'run',
  ]);
});
