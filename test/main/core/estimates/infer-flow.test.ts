import { expect, it } from 'vitest';
import { Random } from '../../../../scripts/fuzz/random.ts';
import { addCallTargets, type MachineFunction } from '../../../../src/main/core/estimates/call-targets.ts';
import { inferFlow } from '../../../../src/main/core/estimates/infer-flow.ts';
import { estimateLocationCounts } from '../../../../src/main/core/estimates/machine-blocks.ts';
import { openIr } from '../../../support/modules.ts';

const LOOP = `define void @f(i1 %c) {
entry:
  br label %head
head:
  br i1 %c, label %left, label %right
left:
  br label %latch
right:
  br label %latch
latch:
  br i1 %c, label %head, label %exit
exit:
  ret void
}`;

/** `counts` is keyed by a list of block labels. */
function inferBlockCounts(ir: string, counts: Record<string, number>, exposure: number) {
  const func = openIr(ir).load('f');
  const observations = Object.entries(counts).map(([labels, count]) => {
    return { members: func.blocks.filter(({ label }) => labels.split(' ').includes(label)), count, exposure };
  });
  const flows = inferFlow(func, observations, () => 1)!;
  return Object.fromEntries(func.blocks.map((block) => [block.label, Math.round(flows.get(block)!)]));
}

it('derives unobserved blocks and sums from exact counts', () => {
  const counts = inferBlockCounts(LOOP, { exit: 7, right: 100, 'head left latch': 2900 }, 100);
  expect(counts).toEqual({ entry: 7, head: 1000, left: 900, right: 100, latch: 1000, exit: 7 });
});

it('reconciles observations that violate flow conservation', () => {
  const { head, left, right, latch } = inferBlockCounts(LOOP, { head: 1300, left: 600, right: 200, latch: 900 }, 1);
  expect([left + right, latch].map((count) => Math.abs(count - head) <= 1)).toEqual([true, true]);
  expect(head).toBeCloseTo(1000, -1);
  expect(left / right).toBeCloseTo(3, 1);
});

it('treats a block without samples as less likely the more samples the others have, but never as dead', () => {
  const [few, many] = [2e-6, 2e-3].map((exposure) => inferBlockCounts(LOOP, { left: 1e6, right: 0 }, exposure));
  expect(few.right / few.head).toBeGreaterThan(0.1);
  expect(many.right / many.head).toBeLessThan(0.001);
  expect(many.right).toBeGreaterThan(0);
});

it('conserves flow and does not diverge in random CFGs with few samples', () => {
  for (let seed = 1; seed <= 40; seed++) {
    const random = new Random(seed, 'flow');
    const branches = Array.from(
      { length: 20 },
      (_, index) => `b${index}:\n  br i1 %c, label %b${index + 1}, label %b${random.nextInt(1, 20)}`,
    );
    const func = openIr(`define void @f(i1 %c) {\n${branches.join('\n')}\nb20:\n  ret void\n}`).load('f');
    const observations = func.blocks.flatMap((block, index) =>
      index === 10 || random.nextBoolean(0.5)
        ? { members: [block], count: index === 10 ? 1e6 : 0, exposure: 1e-5 }
        : [],
    );
    const flows = inferFlow(func, observations, () => random.pickItem([1, 1, 1e-3]))!;
    for (const block of func.blocks.slice(1)) {
      const inflow = block.predecessors.reduce((sum, edge) => sum + flows.get(edge)!, 0);
      expect(Math.abs(inflow - flows.get(block)!), `seed ${seed}`).toBeLessThan(1);
      expect(inflow, `seed ${seed}`).toBeLessThan(1e13);
    }
  }
});

it('counts an infinite loop', () => {
  const ir = 'define void @f() {\nentry:\n  br label %loop\nloop:\n  br label %loop\n}';
  expect(inferBlockCounts(ir, { entry: 2, loop: 500 }, 100)).toEqual({ entry: 2, loop: 500 });
});

it('averages samples over machine blocks, damps a stall, and counts an inlined call as its first line', () => {
  const createFrame = (name: string, line: number) => ({ name, file: 'a.c', line, column: 0, startLine: 0 });
  const rows = [
    ['movl (%rdi), %eax', 0, 10],
    ['je 0x5 <f+0x5>', 72, 11],
    ['addl $1, %eax', 4, 12, 2],
    ['imull %eax, %eax', 3, 12, 3],
    ['incl %eax', 2, 13],
    ['retq', 1, 14],
    ['nopw (%rax,%rax)', 0, 14],
  ] as const;
  const copies = estimateLocationCounts(
    rows.map(([text, sampleCount, ...lines], address) => {
      return { address, text, sampleCount, frames: lines.map((line, depth) => createFrame('fg'[depth], line)) };
    }),
  );
  const counts = copies.flatMap(({ frame, locations }) =>
    locations.map(({ line, count }) => [frame.name + line, count]),
  );
  expect(Object.fromEntries(counts)).toEqual({ f10: 6, f11: 6, f12: 3, g2: 3, g3: 3, f13: 3, f14: 1 });
});

it('weighs call targets by entries instead of time, also where a stack skips the caller', () => {
  const createFunction = (symbol: string, start: number, rows: [text: string, sampleCount: number][]) => ({
    symbol,
    instructions: rows.map(([text, sampleCount], index) => ({ address: start + index, text, sampleCount, frames: [] })),
  });
  const functions: MachineFunction[] = [
    createFunction('main', 0x10, [
      ['callq 0x20 <dispatch>', 0],
      ['retq', 0],
    ]),
    createFunction('dispatch', 0x20, [
      ['callq *(%rax)', 5],
      ['retq', 0],
    ]),
    createFunction('fast', 0x30, [['retq', 89.5]]),
    createFunction('slow', 0x40, [
      ['jmp 0x41 <slow+0x1>', 9.5],
      ['jne 0x41 <slow+0x1>', 900],
    ]),
  ];
  const calls = [
    [0x10, 0x30, 90],
    [0x20, 0x41, 900],
    [0x10, 0x20, 905],
  ];
  addCallTargets(
    functions,
    calls.map(([caller, callee, sampleCount]) => ({ library: 1, caller, callee, sampleCount })),
  );
  expect(functions[1].instructions[0].callTargets).toEqual([
    { symbol: 'fast', weight: 90 },
    { symbol: 'slow', weight: 10 },
  ]);
  expect(functions[0].instructions[0].callTargets).toBeUndefined();
});
