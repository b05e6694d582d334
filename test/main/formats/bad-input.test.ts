import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { InputError } from '../../../src/main/core/errors.ts';
import type { LlvmModule } from '../../../src/main/formats/llvm/module.ts';
import { exportText, readFixture, openText } from '../../support/hhvm.ts';

const smallModule = readFileSync(join(ROOT, 'bench/inputs/small.ll'), 'utf8');
const generateLines = (count: number, formatLine: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => formatLine(i)).join('\n');

function expectInputError(action: () => unknown, message: string) {
  expect(action).toThrow(InputError);
  expect(action).toThrow(message);
}

describe('LLVM IR', () => {
  const getAllocationSize = (type: string, definitions = '') => {
    const module = openText(`${definitions}\ndefine void @f(${type} %x) {\n  ret void\n}\n`) as LlvmModule;
    return module.layout.getAllocationSize(module.load('f').parameters[0].type);
  };
  const makeStructChain = (depth: number) =>
    `${generateLines(depth, (i) => `%t${i} = type { %t${i + 1} }`)}\n%t${depth} = type { i32 }`;

  it.each([
    ['CR', smallModule.replaceAll('\n', '\r')],
    ['CRLF and a byte order mark', `\ufeff${smallModule.replaceAll('\n', '\r\n')}`],
  ])('reads lines that end in %s', (_, text) => {
    expect(exportText(openText(text))).toBe(smallModule);
  });

  it('keeps a carriage return inside a string', () => {
    const text = `@text = constant [1 x i8] c"\r"\n${smallModule}`;
    expect(exportText(openText(text))).toBe(text);
  });

  it('skips a log line with ANSI escapes after a declaration', () => {
    expect(exportText(openText('declare void @f()\n\x1b[32mDone\x1b[0m\n'))).toBe('declare void @f()\n');
  });

  it('rejects an invalid function at load time', () => {
    const module = openText(smallModule.replace('and i32 %events, 1', 'and i32 %close.bit, 1'));
    expectInputError(() => module.load('dispatch'), 'does not dominate it');
  });

  it.each(['assume()', 'memcpy.p0.p0.i64(ptr null, ptr null)'])('rejects a call to llvm.%s', (call) => {
    const module = openText(`define void @f() {\n  call void @llvm.${call}\n  ret void\n}\n`);
    expectInputError(() => module.load('f'), 'too few arguments');
  });

  it.each(['1e999', '18446744073709551615', '-1'])('treats an entry count of %s as unknown', (count) => {
    const text = `define void @f() !prof !0 {\n  ret void\n}\n!0 = !{!"function_entry_count", i64 ${count}}\n`;
    expect(openText(text).listFunctions()).toMatchObject([{ entryCount: NaN }]);
  });

  it('computes the size of structs nested below the depth limit', () => {
    expect(getAllocationSize('%t0', makeStructChain(200))).toBe(4);
  });

  it.each([
    ['nested arrays', `${'[1 x '.repeat(9999)}i8${']'.repeat(9999)}`, '', 'nested deeper'],
    ['a long chain of structs', '%t0', makeStructChain(9999), 'nested deeper'],
    ['a recursive struct', '%t', '%t = type { [1 x %t] }', 'nested deeper'],
    ['an integer wider than the LLVM limit', 'i4000000000', '', 'must have 1 to 8388608 bits'],
    [
      'type aliases that expand exponentially',
      '%t0',
      `${generateLines(60, (i) => `%t${i} = type [1 x { %t${i + 1}, %t${i + 1} }]`)}\n%t60 = type i8`,
      'longer than the limit',
    ],
  ])('rejects %s', (_, type, definitions, message) => {
    expectInputError(() => getAllocationSize(type, definitions), message);
  });
});

describe('ion.json', () => {
  const makeDump = (members: string) =>
    `{"version":1,"functions":[{"name":"f","passes":[{"name":"p","mir":{"blocks":[{"id":0,"predecessors":[],
    "successors":[],"instructions":[{"opcode":"Unreachable",${members}}]}]}}]}]}`;

  it('rejects deep nesting', () => {
    expectInputError(() => openText(makeDump(`"id":0,"x":${'['.repeat(9999)}${']'.repeat(9999)}`)), 'nested deeper');
  });

  it('rejects an id that is not a safe integer', () => {
    expect(openText(makeDump('"id":7')).load('f').blocks).toHaveLength(1);
    expectInputError(() => openText(makeDump('"id":18446744073709551616')).load('f'), 'with an id');
  });
});

describe('HHVM dumps', () => {
  it.each(['chained.txt', 'trans-cfg.dot'])('rejects a count of over 64 bits in %s', (name) => {
    expectInputError(
      () => openText(readFixture(name).replace('np: ', `np: ${'9'.repeat(400)}`)),
      'too large for 64 bits',
    );
  });
});
