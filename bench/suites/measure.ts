import type { Measurement } from '../../src/shared/measurement.ts';
import type { InputFile } from '../../src/main/formats/format.ts';
import { computeMedian } from '../../src/main/core/benchmark/statistics.ts';
import { measurePrograms } from '../../src/main/services/measure.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable } from '../lib/table.ts';

const TRIAL_COUNT = 10;
const ITERATION_COUNT = 20_000_000;

/** Generates a chain of dependent multiplications, whose run time is proportional to `iterationCount`. */
function generateMultiplyChain(iterationCount: number): InputFile[] {
  const text = `define i32 @main(i32 %count) {
entry:
  br label %loop
loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %count, %entry ], [ %mixed, %loop ]
  %product = mul i32 %state, 747796405
  %shifted = lshr i32 %product, 15
  %mixed = xor i32 %product, %shifted
  %next = add i32 %step, 1
  %more = icmp ult i32 %next, ${iterationCount}
  br i1 %more, label %loop, label %done
done:
  %stuck = icmp eq i32 %mixed, 0
  %status = zext i1 %stuck to i32
  ret i32 %status
}
`;
  return [{ name: 'chain.ll', bytes: Buffer.from(text) }];
}

async function runTrials(title: string, slowdown: number, expected: Measurement['result']): Promise<string[]> {
  const results: Measurement[] = [];
  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    results.push(
      await measurePrograms({
        modules: [
          generateMultiplyChain(ITERATION_COUNT),
          generateMultiplyChain(Math.round(ITERATION_COUNT * slowdown)),
        ],
      }),
    );
  }
  const correctCount = results.filter(({ result }) => result === expected).length;
  const ratios = results.map(({ ratio }) => ratio);
  const range = [Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(3)).join(' to ');
  return [
    title,
    `${correctCount} of ${TRIAL_COUNT}`,
    range,
    String(computeMedian(results.map(({ roundCount }) => roundCount))),
  ];
}

/** Measures how often `hotbench measure` reports the correct result for a known slowdown. */
export const runSuite: Suite = async () => {
  const rows = [
    await runTrials('Identical programs', 1, 'no measurable difference'),
    await runTrials('5% more work', 1.05, 'slower'),
  ];
  console.log(`\n${formatMarkdownTable(['Pair', 'Correct result', 'Ratios', 'Median rounds'], rows)}`);
};
