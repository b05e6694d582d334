import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { runCli } from '../../support/cli.ts';
import { normalizeIr, verifyIr } from '../../support/llvm.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const SAMPLE = join(ROOT, 'resources/samples/packets.ll');
const sample = readFileSync(SAMPLE, 'utf8');

function writeTempFile(name: string, content: string) {
  const path = join(createTestDirectory(), name);
  writeFileSync(path, content);
  return path;
}

it('optimizes to a file, with remarks', () => {
  const [output, remarks] = [writeTempFile('out.ll', ''), writeTempFile('remarks.json', '')];
  expect(runCli('optimize', SAMPLE, '--passes', 'chr', '-o', output, '--remarks', remarks)).toMatchObject({
    status: 0,
    stdout: '',
  });
  verifyIr(readFileSync(output));
  const applied = {
    function: 'route',
    verdict: 'applied',
    source: expect.objectContaining({ line: expect.any(Number) }),
  };
  expect(JSON.parse(readFileSync(remarks, 'utf8'))).toContainEqual(expect.objectContaining(applied));
});

it('copies the input with no passes, and reprints it to the same module', () => {
  expect(runCli('optimize', SAMPLE, '--passes', 'none').stdout).toBe(sample);
  expect(normalizeIr(runCli('print', SAMPLE).stdout)).toBe(normalizeIr(sample));
});

it('ranks functions, with unknown counts where there is no profile', () => {
  const weights = JSON.parse(runCli('functions', SAMPLE, '--json').stdout).map((row: { weight: number }) => row.weight);
  expect(weights).toEqual(weights.toSorted((a: number, b: number) => b - a));
  const unprofiledFile = writeTempFile('plain.ll', 'define void @f() {\n  ret void\n}\n');
  expect(JSON.parse(runCli('functions', unprofiledFile, '--json').stdout)).toMatchObject([
    { name: 'f', entryCount: null, weight: null, blocks: 1 },
  ]);
});

it.each([
  ['text that is not IR', 'Dear diary\n', [], /in\.ll:1: .*not recognized.*Supported formats/],
  ['a truncated file', sample.slice(0, sample.length >> 2), [], /in\.ll:\d+: .*truncated/],
  ['an unknown function', sample, ['--function', 'rout'], /in\.ll: no function "rout".*route/],
])('does not modify the output file on %s', (_, content, options, message) => {
  const output = writeTempFile('out.ll', 'original');
  const { status, stderr } = runCli('optimize', writeTempFile('in.ll', content), '-o', output, ...options);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(message) });
  expect(readFileSync(output, 'utf8')).toBe('original');
});

it.each([[['--passes', 'nope']], [['--set', 'chr.bias=2']], [['--set', 'chr.nope=1']], [['--nope']]])(
  'exits with 2 on %j',
  (options) => expect(runCli('optimize', SAMPLE, ...options).status).toBe(2),
);

it('escapes control characters in a name on stderr', () => {
  const file = writeTempFile('broken.ll', 'define i32 @"\\1Bcgone"() {\n  %x = add i32 %x, 1\n  ret i32 %x\n}\n');
  expect(runCli('print', file)).toMatchObject({ status: 1, stderr: expect.stringContaining('in \\1bcgone, ') });
});
