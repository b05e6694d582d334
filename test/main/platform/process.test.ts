import { expect, it } from 'vitest';
import { InputError } from '../../../src/main/core/errors.ts';
import { runProcess } from '../../../src/main/platform/process.ts';

it.each([
  ['a NUL in an argument', ['a\0b'], undefined],
  ['an oversized argument', ['a'.repeat(1 << 22)], undefined],
  ['a working directory that is a file', [], import.meta.filename],
  ['a missing working directory', [], `${import.meta.filename}.missing`],
])('throws InputError for %s', async (_, args, directory) => {
  await expect(runProcess(process.execPath, args, { directory })).rejects.toThrow(InputError);
});
