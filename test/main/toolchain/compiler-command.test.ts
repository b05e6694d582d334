import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  getOutputPath,
  parseCompilerCommand,
  selectArguments,
  selectWords,
  toWords,
} from '../../../src/main/toolchain/command-line/compiler-command.ts';
import { translateGccOptions } from '../../../src/main/toolchain/command-line/gcc-options.ts';
import { formatResponseFile } from '../../../src/main/toolchain/command-line/response-files.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const parseLine = (line: string, directory = '/project') => parseCompilerCommand(line.split(' '), directory);

describe('parseCompilerCommand', () => {
  test.each([
    ['-O2 -c a.c -o a.o', 'compile'],
    ['-c a.S', 'compile'],
    ['a.c b.o -lm', 'link'],
    ['-shared a.o -o liba.so', 'link'],
    ['-E a.c', 'other'],
    ['-MM a.c', 'other'],
    ['-c -x c++-header pch.cxx -o pch.gch', 'other'],
    ['pch.h -o pch.h.gch', 'other'],
    ['-print-file-name=libc.so', 'other'],
    ['-v', 'other'],
  ])('classifies `%s` as %s', (line, mode) => {
    expect(parseLine(line).mode).toBe(mode);
  });

  test('keeps every word, and takes no option value for a file', () => {
    const line = '-include config.c -MT a.c -MF a.d -MD -Xclang -o -I dir.c -x c table.inc -x none b.o -l m -oapp';
    const command = parseLine(line);
    expect(toWords(command).join(' ')).toBe(line);
    expect(selectArguments(command, 'source')).toEqual([{ role: 'source', words: ['table.inc'], language: 'c' }]);
    expect(selectWords(command, 'input', 'library')).toEqual(['b.o', '-l', 'm']);
    expect(selectWords(command, 'dependency')).toEqual(['-MT', 'a.c', '-MF', 'a.d', '-MD']);
    expect(getOutputPath(command)).toBe('/project/app');
  });

  test('derives the default object path from the source', () => {
    const command = parseLine('-c src/a.b.c');
    expect(getOutputPath(command, selectArguments(command, 'source')[0])).toBe('/project/a.b.o');
  });

  test('expands nested response files, and rejects one that includes itself', () => {
    const directory = createTestDirectory();
    fs.writeFileSync(path.join(directory, 'outer.rsp'), `\ufeff-DA='x y' a\\ b.c\r\n@inner.rsp`);
    fs.writeFileSync(path.join(directory, 'inner.rsp'), formatResponseFile(['-DB="\\n"']));
    fs.writeFileSync(path.join(directory, 'cycle.rsp'), '@cycle.rsp');
    expect(toWords(parseLine('@outer.rsp @absent', directory))).toEqual(['-DA=x y', 'a b.c', '-DB="\\n"', '@absent']);
    expect(() => parseLine('@cycle.rsp', directory)).toThrow('nested more than 16 levels');
  });
});

test("translateGccOptions drops GCC's tuning options and keeps those that change behaviour", () => {
  const { command, droppedOptions } = translateGccOptions(
    parseLine('-fipa-pta -fno-tree-pre -fno-tree-vectorize -flto=4 -fwrapv -fsso-struct=big-endian -c a.c'),
  );
  expect(droppedOptions).toEqual(['-fipa-pta', '-fno-tree-pre']);
  expect(toWords(command).join(' ')).toBe('-fno-tree-vectorize -flto -fwrapv -fsso-struct=big-endian -c a.c');
});
