import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { countOnTestWorkload, promoteWithLlvm } from '../../../../../../bench/lib/promotion.ts';
import { listCorpusPrograms } from '../../../../../support/corpus.ts';
import { verifyIr } from '../../../../../support/llvm.ts';
import { hasShared, listSharedFiles } from '../../../../../support/shared.ts';
import { runChain } from './support.ts';

const programs = listCorpusPrograms();

it.skipIf(!hasShared)("produces valid IR for LLVM's indirect call promotion tests (needs ../shared)", () => {
  let promotedCount = 0;
  for (const file of listSharedFiles('data/llvm-tests/icp', '.ll')) {
    const { text, remarks } = runChain(readFileSync(file));
    verifyIr(text);
    expect(runChain(text).text, file).toBe(text);
    promotedCount += remarks.filter(({ code }) => code === 'promoted').length;
  }
  expect(promotedCount).toBeGreaterThan(15);
});

it.skipIf(!programs.every(({ isBuilt }) => isBuilt))(
  'preserves the corpus output and executes fewer indirect calls than pgo-icall-prom (needs the corpus)',
  { timeout: 1_200_000 },
  () => {
    let savedCallCount = 0;
    for (const program of programs) {
      const { text } = runChain(readFileSync(program.profiledPath));
      verifyIr(text);
      expect(runChain(text).text === text, `${program.name} is unchanged by a second run`).toBe(true);
      const [hotbenchCallCount, llvmCallCount] = [text, promoteWithLlvm(program)].map(
        (ir) => countOnTestWorkload(program, ir).indirectCalls,
      );
      expect(hotbenchCallCount, program.name).toBeLessThanOrEqual(llvmCallCount);
      savedCallCount += llvmCallCount - hotbenchCallCount;
    }
    expect(savedCallCount).toBeGreaterThan(0);
  },
);
