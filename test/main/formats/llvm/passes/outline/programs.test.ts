import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runForChecksum, generateCsmithProgram } from '../../../../../../scripts/lib/csmith.ts';
import { openModule } from '../../../../../../src/main/formats/registry.ts';
import { checkCorpusOutput, CorpusProgram } from '../../../../../support/corpus.ts';
import { verifyIr } from '../../../../../support/llvm.ts';
import { hasShared, listSharedFiles } from '../../../../../support/shared.ts';
import { runStep } from '../../../../../../src/main/services/run-step.ts';

const PASSES = ['outline', 'partial-inline'];

/** Returns the optimized IR, or null if `passes` change nothing. */
function optimizeModule(bytes: Buffer, passes: string[]) {
  const module = runStep(openModule({ name: 'module.ll', bytes }), { passes });
  return module.getChanges().length > 0 ? Buffer.concat([...module.write()]) : null;
}

describe('extraction on whole programs', { timeout: 300_000 }, () => {
  it('preserves the checksum of a profiled csmith program', () => {
    const { ir, checksum } = generateCsmithProgram(2, { profiled: true })!;
    expect(runForChecksum(optimizeModule(Buffer.from(ir), PASSES.toReversed())!)).toBe(checksum);
  });

  it.skipIf(!hasShared)("emits valid IR for LLVM's tests, which are outside the repository", () => {
    const inputs = listSharedFiles('data/llvm-tests', '.ll').map((file) => readFileSync(file));
    const outputs = PASSES.flatMap((pass) => inputs.flatMap((bytes) => optimizeModule(bytes, [pass]) ?? []));
    expect(outputs).not.toHaveLength(0);
    for (const output of outputs) verifyIr(output);
  });

  for (const program of [new CorpusProgram('json'), new CorpusProgram('stb', 19)]) {
    it.skipIf(!program.isBuilt)(
      `preserves the output of ${program.name} on LLVM ${program.version}, if it is built`,
      () => {
        const output = optimizeModule(readFileSync(program.profiledPath), PASSES.toReversed())!;
        verifyIr(output, program);
        checkCorpusOutput(program, output);
      },
    );
  }
});
