import { expect, it } from 'vitest';
import { attachProbeResults } from '../../../../../src/main/formats/llvm/probes/annotate.ts';
import { insertProbes } from '../../../../../src/main/formats/llvm/probes/instrument.ts';
import { parseIr } from '../../../../../src/main/services/llvm/ir-files.ts';

const IR = `define void @f(i1 %c) !prof !0 {
entry:
  br i1 %c, label %left, label %right, !prof !1
left:
  ret void
right:
  ret void
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 1, i32 127}
`;

function getRecountedEdges(trueCount: bigint, falseCount: bigint) {
  const original = parseIr({ name: 'f.ll', bytes: Buffer.from(IR) });
  const plan = insertProbes(original.fork(), 0, { recounts: true });
  const table = new BigInt64Array(plan.tableWordCount);
  for (const { kind, offset } of plan.probesByFunction.get('f')!) {
    if (kind === 'entries') table[offset] = trueCount + falseCount;
    if (kind === 'outcomes') table.set([falseCount, trueCount], offset);
  }
  const module = original.fork();
  attachProbeResults(module, plan, table);
  const func = module.load('f');
  module.computeCounts(func);
  return func.entry.successors.map(({ count }) => Math.round(count));
}

it('replaces estimated weights with the counted outcomes', () => {
  expect(getRecountedEdges(700n, 400n)).toEqual([700, 400]);
});

it('keeps the counts if the probed run did little or none of the work', () => {
  expect(getRecountedEdges(7n, 4n)).toEqual([8, 992]);
  expect(getRecountedEdges(0n, 0n)).toEqual([8, 992]);
});
