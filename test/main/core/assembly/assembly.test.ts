import { expect, it } from 'vitest';
import { parseFunctionText, splitFunctions } from '../../../../src/main/core/assembly/compiler-output.ts';
import { diffSymbols } from '../../../../src/main/core/assembly/diff.ts';
import { inferVirtualAddresses } from '../../../../src/main/core/assembly/load-bias.ts';
import { toUnifiedLines } from '../../../../src/main/core/view/text-diff.ts';

function parseBody(body: string, commentStart = '#') {
  const lines = body.split('; ').map((line) => (line.endsWith(':') ? line : `\t${line}`));
  const assembly = `${commentStart} -- Begin function f\nf:\n${lines.join('\n')}\n${commentStart} -- End function\n`;
  return parseFunctionText(splitFunctions(assembly).get('f')!);
}

function listChanges(before: string, after: string) {
  return toUnifiedLines(diffSymbols([{ name: 'f', before: parseBody(before), after: parseBody(after) }]))
    .filter(({ kind }) => kind === 'added' || kind === 'removed')
    .map(({ kind, text }) => `${kind} ${text.trim().replace(/ +/, ' ')}`);
}

it('reads inline stacks and labels, and keeps an immediate that looks like a comment of another target', () => {
  const body = '.loc 1 4 5 // b.h:4:5 @[ a.c:11:9 @[ a.c:2 ] ]; .LBB7_3:; add x0, x0, #1 // =1; b .LBB7_3';
  const frames = [
    { file: 'a.c', line: 2, column: 0 },
    { file: 'a.c', line: 11, column: 9 },
    { file: 'b.h', line: 4, column: 5 },
  ];
  expect(parseBody(body, '//')).toMatchObject([
    { label: '.L1', text: 'add x0, x0, #1', frames },
    { label: null, text: 'b .L1', frames },
  ]);
});

it('shows a new block without renumbering the labels after it, and ignores padding and pool numbers', () => {
  const formatTail = (id: string) => `.LBB${id}:; addsd .LCPI${id}(%rip), %xmm0; jne .LBB${id}; retq`;
  expect(listChanges(`nop; ${formatTail('0_1')}`, `.LBB5_1:; decl %eax; js .LBB5_1; ${formatTail('5_2')}`)).toEqual([
    'added .L2:',
    'added decl %eax',
    'added js .L2',
  ]);
});

it('shows a branch whose only change is its target', () => {
  const formatBody = (target: number) => `je .LBB0_${target}; .LBB0_1:; incl %eax; .LBB0_2:; retq`;
  expect(listChanges(formatBody(1), formatBody(2))).toEqual(['removed je .L1', 'added je .L2']);
});

it('infers the load bias of each process, unless it is ambiguous', () => {
  const instructions = [0x1100, 0x1104, 0x2100, 0x2108];
  expect([...inferVirtualAddresses([0x7f002100, 0x7f002104, 0x55001108, 0x33000100], instructions)]).toEqual([
    [0x55001108, 0x2108],
    [0x7f002100, 0x1100],
    [0x7f002104, 0x1104],
  ]);
});
