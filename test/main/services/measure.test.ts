import { execFileSync } from 'node:child_process';
import { PassThrough, Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { buildLayouts } from '../../../src/main/services/llvm/build-layouts.ts';
import { measurePrograms, type ProgramPair } from '../../../src/main/services/measure.ts';
import { withToolchain } from '../../../src/main/toolchain/toolchain.ts';
import { makeIrFile } from '../../support/programs.ts';

const CAT_AND_TRUE: ProgramPair = { executables: ['/bin/cat', '/usr/bin/true'] };

const MAIN = `define i32 @main() {
  %result = call i32 @count(i32 100000)
  ret i32 %result
}
`;
const COUNT = `define i32 @count(i32 %limit) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, %limit
  call void asm sideeffect "", ""()
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
`;

it.each([[[]], [['-fuse-ld=bfd']]])('shifts a function within its cache line, with the link flags %j', async (link) => {
  const text = `@format = constant [4 x i8] c"%ld\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, ptr @main)
  ret i32 0
}
`;
  const offsets = await withToolchain({}, async (toolchain) => {
    const [{ executables }] = await buildLayouts(toolchain, [[makeIrFile(text)]], { compile: [], link }, 4);
    return executables.map((file) => Number(execFileSync(file, { encoding: 'utf8' })) % 64);
  });
  expect([offsets[0] ^ offsets[1], offsets[2] ^ offsets[3]]).toEqual([32, 32]);
  if (link.length > 0) expect(new Set(offsets).size).toBe(4);
});

it('links separate modules when the other side is one module', { timeout: 120_000 }, async () => {
  const separate = [
    makeIrFile(`declare i32 @count(i32)\n${MAIN}`),
    makeIrFile('define i32 @count(i32) {\n  ret i32 0\n}\n'),
  ];
  const linkedModules = [makeIrFile(`${MAIN}define i32 @count(i32) {\n  ret i32 0\n}\n`)];
  const sizes = await withToolchain({}, async (toolchain) =>
    (await buildLayouts(toolchain, [separate, linkedModules], { compile: [], link: [] }, 1)).map(
      ({ codeBytes }) => codeBytes,
    ),
  );
  expect(sizes[0]).toBe(sizes[1]);
});

it('counts the instructions of a longer loop', { timeout: 120_000 }, async () => {
  const [before, after] = ['100000', '300000'].map((limit) => [makeIrFile(MAIN.replace('100000', limit) + COUNT)]);
  const measurement = await measurePrograms(
    { modules: [before, after] },
    { metric: 'instructions', buildFlags: ['-O1'] },
  );
  expect(measurement).toMatchObject({ result: 'slower', metric: 'instructions', layoutCount: 1 });
  // An iteration takes two or three instructions.
  const perIteration = (measurement.after.instructionCount! - measurement.before.instructionCount!) / 200_000;
  expect(perIteration).toSatisfy((count: number) => count > 1.9 && count < 3.1);
});

it('gives the captured standard input to every run', async () => {
  const createOptions = () => ({ maxSeconds: 0, stdin: Readable.from([Buffer.from('ab'), Buffer.from('c')]) });
  await expect(measurePrograms(CAT_AND_TRUE, createOptions())).rejects.toThrow(/differently: stdout differs/);
  const measurement = await measurePrograms({ executables: ['/bin/cat', '/bin/cat'] }, createOptions());
  expect(measurement).toMatchObject({ roundCount: 10, layoutCount: 1, workload: { inputBytes: 3 } });
});

it('waits for late standard input only if the program reads it', async () => {
  const options = { maxSeconds: 0, stdin: new PassThrough() };
  const measurement = await measurePrograms({ executables: ['/usr/bin/true', '/usr/bin/true'] }, options);
  expect(measurement.workload?.inputBytes).toBe(0);

  const stdin = new PassThrough();
  const progress = ({ label }: { label: string }) => {
    if (label === 'Reading the standard input') setTimeout(() => stdin.end('late'), 400);
  };
  await expect(measurePrograms(CAT_AND_TRUE, { maxSeconds: 0, stdin }, { progress })).rejects.toThrow(/stdout differs/);
});
