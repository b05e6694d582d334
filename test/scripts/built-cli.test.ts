import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.js';
import { runCli } from '../support/cli.ts';
import { runProgram } from '../support/llvm.ts';
import { createTestDirectory } from '../support/temporary.ts';

test('the bundle runs without node_modules and produces the same output as the source', async () => {
  const outDir = createTestDirectory();
  await build({ root: ROOT, configFile: join(ROOT, 'vite.cli.config.ts'), logLevel: 'error', build: { outDir } });
  const runBuiltCli = (...args: string[]) => runProgram(join(outDir, 'hotbench.cjs'), args);

  expect(runBuiltCli('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('optimize') });
  const optimizeArgs = ['optimize', join(ROOT, 'bench/inputs/small.ll')];
  expect(runBuiltCli(...optimizeArgs)).toEqual(runCli(...optimizeArgs));
});
