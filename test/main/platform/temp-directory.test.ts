import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { InputError } from '../../../src/main/core/errors.ts';
import { withTempDirectory } from '../../../src/main/platform/temp-directory.ts';
import { createTestDirectory } from '../../support/temporary.ts';

afterEach(() => vi.unstubAllEnvs());

it('reports a missing temporary directory as an input error', async () => {
  vi.stubEnv('TMPDIR', join(createTestDirectory(), 'absent'));
  await expect(withTempDirectory(async () => {})).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/absent: the temporary directory does not exist. Set TMPDIR/),
  });
});

it.each([
  Object.assign(new Error('write failed'), { code: 'ENOSPC' }),
  new InputError({ cause: 'cannot compile', hint: 'clang: No space left on device' }),
])('reports "$message" as a full temporary directory, and removes the directory', async (error) => {
  let file = '';
  const result = withTempDirectory(async (directory) => {
    writeFileSync((file = join(directory, 'partial.o')), '');
    throw error;
  });
  await expect(result).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining('is full') });
  expect(existsSync(file)).toBe(false);
});
