import { expect, test } from 'vitest';
import { formatRemarksFile } from '../../../src/main/report/remark-files.ts';
import type { Remark } from '../../../src/shared/remark.ts';
import { getLlvmToolName, runProgram } from '../../support/llvm.ts';

const remark: Remark = {
  pass: 'chr',
  function: 'f',
  kind: 'missed',
  code: 'cold',
  reason: 'The count is below the hot threshold.',
  weight: 7,
};

test.each(['=1+1', '+a', '-a', '@a', '\t=a'])('escapes the formula-like name %j in CSV', (name) => {
  const [, row] = formatRemarksFile('r.CSV', [{ ...remark, function: name, reason: 'a, "b"', value: -2 }]).split(
    '\r\n',
  );
  expect(row).toBe(`"chr","'${name}","declined","cold","a, ""b""",7,-2,,,,,,`);
});

test('writes YAML that LLVM reads', () => {
  const remarks: Remark[] = [
    { ...remark, kind: 'applied', source: { file: 'a, b}.c', line: 3, column: 0 }, value: 0.5, block: '7' },
    { ...remark, function: "a: 'b' #c", reason: 'two\nlines', blocker: '%x = load i8, ptr @"g"', weight: 2 ** 40 },
    { ...remark, function: '', weight: null },
  ];
  const args = ['count', '--parser=yaml', '--group-by=function', '-'];
  const { stdout, stderr } = runProgram(getLlvmToolName('llvm-remarkutil'), args, formatRemarksFile('r.yaml', remarks));
  expect(stderr).toBe('');
  expect(stdout.match(/,1$/gm)).toHaveLength(3);
  expect(stdout).toMatch(/^f,1$/m);
});
