import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const MODULE = `define i32 @pick(i1 %c) !prof !0 {
  br i1 %c, label %often, label %1, !prof !1
often:
  ret i32 1
1:
  br label %2
2:
  ret i32 0
}
!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 100, i32 0}
`;

function runGraphCommand(...args: string[]) {
  const file = join(createTestDirectory(), 'pick.ll');
  writeFileSync(file, MODULE);
  return runCli('graph', file, '--function', ...args);
}

it('writes the whole function as JSON, with the block labels of the input', () => {
  const { nodes, edges } = JSON.parse(runGraphCommand('pick', '--format', 'json').stdout);
  expect(nodes).toMatchObject([{ id: '0', count: 100 }, { id: 'often' }, { id: '1', count: 0 }, { id: '2' }]);
  expect(edges).toContainEqual(expect.objectContaining({ from: '0', to: 'often', count: 100, kind: 'flow' }));
});

it('writes SVG by default, collapsed and with IR on request', () => {
  const { stdout } = runGraphCommand('pick', '--fold', '--ir');
  expect(stdout).toMatch(/^<svg /);
  expect(stdout).toContain('>2 cold blocks<');
  expect(stdout).toContain('>ret i32 1<');
});

it('infers the format from the output extension', () => {
  const output = join(createTestDirectory(), 'pick.dot');
  runGraphCommand('pick', '-o', output);
  expect(readFileSync(output, 'utf8')).toContain('"0" -> "often"');
});

it('rejects a missing function and an unknown format', () => {
  expect(runGraphCommand('pic')).toMatchObject({ status: 1, stderr: expect.stringContaining('Did you mean pick?') });
  expect(runGraphCommand('pick', '--format', 'png').status).toBe(2);
});
