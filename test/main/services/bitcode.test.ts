import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Module } from '../../../src/main/core/ir/module.ts';
import { openModule } from '../../../src/main/formats/registry.ts';
import { readInput } from '../../../src/main/platform/files.ts';
import { writeExport } from '../../../src/main/services/export.ts';
import { loadModule, type LoadedModule } from '../../../src/main/services/load.ts';
import { listCorpusPrograms } from '../../support/corpus.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const summarizeFunctions = (module: Module) =>
  module.listFunctions().map(({ name, entryCount, blockCount }) => `${name} ${entryCount} ${blockCount}`);

async function expectRoundTrip(module: Module) {
  const path = join(createTestDirectory(), 'module.bc');
  await writeExport(module, { kind: 'bitcode', path });
  const file = await readInput(path);
  const loadedModule = (await loadModule({ file })) as LoadedModule;
  expect(summarizeFunctions(loadedModule.module)).toEqual(summarizeFunctions(module));
  return file.bytes;
}

it('reads back bitcode that contains the bytes of a CRLF', async () => {
  const bytes = Buffer.from('define i32 @"f\\0D\\0A"() {\n  ret i32 0\n}\n');
  expect((await expectRoundTrip(openModule({ name: 'module.ll', bytes }))).includes('\r\n')).toBe(true);
});

it.each(listCorpusPrograms())('reads back $name from bitcode', async ({ profiledPath }) => {
  await expectRoundTrip(openModule(await readInput(profiledPath)));
});
