import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readInput } from '../../../src/main/platform/files.ts';
import { loadModule, type LoadedModule } from '../../../src/main/services/load.ts';
import { createTestDirectory } from '../../support/temporary.ts';

it('compiles a UTF-16 compilation database of a UTF-16 source file, but only after approval', async () => {
  const directory = createTestDirectory();
  const writeUtf16 = (name: string, text: string) => writeFileSync(join(directory, name), `\ufeff${text}`, 'utf16le');
  writeFileSync(join(directory, 'name.h'), '#define NAME twice\n');
  writeUtf16('a.c', '#include "name.h"\r\nint NAME(int n) { return 2 * n; }\r\n');
  writeUtf16('compile_commands.json', JSON.stringify([{ directory, file: 'a.c', command: 'cc -O2 -c a.c' }]));
  const file = await readInput(join(directory, 'compile_commands.json'));

  const prompt = await loadModule({ file });
  expect(prompt).toMatchObject({ kind: 'needs-approval', commands: [{ directory }] });
  const approvedCommands = prompt.kind === 'needs-approval' ? prompt.commands : [];
  const { module } = (await loadModule({ file, approvedCommands })) as LoadedModule;
  expect(module.listFunctions()).toMatchObject([{ name: 'twice' }]);
});
