import { describe, expect, it } from 'vitest';
import { parseClangFlags } from '../../../../src/main/toolchain/command-line/clang-flags.ts';
import { toWords } from '../../../../src/main/toolchain/command-line/compiler-command.ts';
import { parseRustcFlags } from '../../../../src/main/toolchain/command-line/rustc-flags.ts';
import {
  isSafeFlag,
  mergeStoredFlags,
  selectStoredFlags,
} from '../../../../src/main/toolchain/command-line/stored-flags.ts';

const parseFlags = (line: string) => parseClangFlags(line.split(' '), '/build');

describe('parseClangFlags', () => {
  it.each([
    ['/usr/lib/ccache/cc -DA=1 -c a.c -o a.o', '-DA=1'],
    ['ccache g++ -DA=1 -MD -MF a.d -c a.cc', '--driver-mode=g++ -DA=1'],
    ['aarch64-linux-gnu-gcc-12 -flto=4 -fipa-pta', '--target=aarch64-linux-gnu -flto'],
    ['-Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h', '-Xclang -include -Xclang p.h'],
  ])('reduces %s', (line, expected) => {
    expect(toWords(parseFlags(line).command).join(' ')).toBe(expected);
  });

  it('names the options that it drops', () => {
    expect(parseFlags('-fipa-pta --coverage -save-temps -O2').droppedOptions).toEqual([
      '-fipa-pta',
      '--coverage',
      '-save-temps',
    ]);
  });
});

describe('stored flags', () => {
  it('are those that matter after the front end, as single words with absolute paths', () => {
    const line =
      '-O1 -O3 -DA -Iinc -Wall -g -std=c11 -target riscv64 -mllvm -x=1 -fsanitize=address -L lib -lz b.a -z now';
    expect(selectStoredFlags(parseFlags(line).command).join(' ')).toBe(
      '-O3 --target=riscv64 -mllvm=-x=1 -fsanitize=address -L/build/lib -lz /build/b.a -Wl,-z,now',
    );
  });

  it.each(
    `-fplugin=p.so -fpass-plugin=p.so -Xclang -B/bin --ld-path=/bin/ld -fuse-ld=/bin/ld --config=c @flags -o/tmp/x -mllvm
     -mllvm=-load=p -mllvm=-info-output-file=x -Wl,-plugin,p.so -Wl,-Map=x -Wl,-rpath,/a,-plugin,p --sysroot=/x
     --target=../x -fbasic-block-sections=list=x -specs=x -Wa,-alh=x`.split(/\s+/),
  )('do not trust %s', (flag) => {
    expect(isSafeFlag(flag)).toBe(false);
  });

  it("do not apply one unit's floating-point or CPU flags to another", () => {
    const units = [
      ['-O3', '-ffast-math', '-mavx2', '-fsanitize=address'],
      ['-O3', '-lz'],
    ];
    expect(mergeStoredFlags(units)).toEqual(['-fsanitize=address', '-O3', '-lz']);
  });
});

it("removes the outputs and the source from rustc's command line", () => {
  const line = 'rustc src/main.rs -o app --emit=dep-info,link --out-dir deps -C incremental=i -C opt-level=3 --cfg a';
  expect(parseRustcFlags(line.split(' ')).flags).toEqual(['-C', 'opt-level=3', '--cfg', 'a']);
});
