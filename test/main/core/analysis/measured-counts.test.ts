import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { listCorpusPrograms } from '../../../support/corpus.ts';
import { runOpt, runIr } from '../../../support/llvm.ts';
import { loadCountedFunction, openIr } from '../../../support/modules.ts';

/** Inserts a counter before every terminator by text substitution, independently of the parser under test. */
function instrumentBlocks(ir: string) {
  let blockCount = 0;
  const instrumentedIr = ir.replace(
    /^ {2}(?:\S+ = |%"[^"]*" = )?(?:br|switch|ret|invoke|resume|unreachable|indirectbr)\b/gm,
    (line) => {
      const blockIndex = blockCount++;
      const slot = `getelementptr (i64, ptr @counts, i64 ${blockIndex})`;
      return `%old.${blockIndex} = load i64, ptr ${slot}\n%new.${blockIndex} = add i64 %old.${blockIndex}, 1\nstore i64 %new.${blockIndex}, ptr ${slot}\n${line}`;
    },
  );
  return `${instrumentedIr}
@counts = global [${blockCount} x i64] zeroinitializer
@count.format = constant [5 x i8] c"%lu\\0A\\00"
@count.hook = global ptr @count.report, section ".fini_array"
declare i32 @dprintf(i32, ptr, ...)
define void @count.report() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i64, ptr @counts, i64 %i
  %count = load i64, ptr %slot
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @count.format, i64 %count)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, ${blockCount}
  br i1 %done, label %end, label %loop
end:
  ret void
}`;
}

const programs = listCorpusPrograms().filter(({ name }) => ['sqlite', 'stb', 'rust'].includes(name));

it.for(programs)('derives hot block counts within 1% of the measured counts for $name', (program, { skip }) => {
  skip(!program.isBuilt);
  const ir = runOpt(readFileSync(program.profiledPath), ['-strip-debug']);
  const measuredCounts = runIr(instrumentBlocks(ir), { link: program.linkFlags, args: ['train'] })
    .stderr.split('\n')
    .map(Number);
  const module = openIr(ir);
  const derivedCounts = module
    .listFunctions()
    .flatMap(({ name }) => loadCountedFunction(module, name).blocks.map(({ count }) => count));
  const hotIndices = [...derivedCounts.keys()].filter(
    (i) => Math.max(derivedCounts[i], measuredCounts[i]) >= module.profileThresholds.hot,
  );
  expect(hotIndices.length).toBeGreaterThan(20);
  expect(hotIndices.filter((i) => Math.abs(derivedCounts[i] / measuredCounts[i] - 1) > 0.01)).toEqual([]);
});
