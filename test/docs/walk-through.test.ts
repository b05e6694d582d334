import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.js';
import { runProgram } from '../support/llvm.ts';
import { createTestDirectory } from '../support/temporary.ts';

const page = readFileSync(join(ROOT, 'docs/walk-through.md'), 'utf8');

const getCodeBlocks = (language: string) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)\n\`\`\`$`, 'gms'))].map(([, text]) => text);

it('the walk-through commands succeed and print the documented output', () => {
  const directory = createTestDirectory();
  symlinkSync(join(ROOT, 'resources'), join(directory, 'resources'));
  const script = ['cd "$1"', 'hotbench() { "$node" "$main" "$@"; }', 'node=$2 main=$3', ...getCodeBlocks('sh')].join(
    '\n',
  );
  const main = join(ROOT, 'src/main/cli/main.ts');
  const { status, stdout, stderr } = runProgram('bash', ['-ec', script, 'bash', directory, process.execPath, main]);

  expect(status, stderr).toBe(0);
  for (const line of getCodeBlocks('text').flatMap((text) => text.split('\n'))) expect(stdout).toContain(line);
  for (const file of ['route.svg', 'fast.o', 'tour.hotbench'])
    expect(existsSync(join(directory, 'tour', file))).toBe(true);
  const report = readFileSync(join(directory, 'tour/report.html'), 'utf8');
  expect(report).toContain('the result (step 1)');
  expect(report).not.toContain('no timing');
});
