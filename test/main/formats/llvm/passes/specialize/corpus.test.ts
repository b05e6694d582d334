import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { checkCorpusOutput, listCorpusPrograms } from '../../../../../support/corpus.ts';
import { verifyIr } from '../../../../../support/llvm.ts';
import { optimizeIr } from '../../../../../support/modules.ts';
import { DEFAULT_PIPELINES } from '../../../../../../src/main/formats/registry.ts';

it.for([...listCorpusPrograms(), ...listCorpusPrograms(19)])(
  '$name from LLVM $version prints its expected output after the default pipeline with every member of specialize',
  (program, { skip }) => {
    skip(!program.isBuilt);
    const { text, remarks } = optimizeIr(readFileSync(program.profiledPath), {
      passes: [...DEFAULT_PIPELINES.llvm],
      settings: { 'specialize.redundant': true, 'specialize.dispatch': true },
    });
    expect(remarks.some(({ pass, kind }) => pass === 'specialize' && kind === 'applied')).toBe(true);
    verifyIr(text, program);
    checkCorpusOutput(program, text);
  },
);
