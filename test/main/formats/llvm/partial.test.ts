import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../src/main/core/errors.ts';
import { buildListing } from '../../../../src/main/core/view/listing.ts';
import type { OpenOptions } from '../../../../src/main/formats/format.ts';
import { openModule } from '../../../../src/main/formats/registry.ts';
import { serializeForBuild } from '../../../../src/main/services/export.ts';
import { optimizeModule } from '../../../../src/main/services/optimize.ts';

const SOURCE = `struct P { int a, b; }; void sink(int);
static int g(struct P *p, int i) { return p[i].b; }
int f(struct P *p, int n) { int s = 0; for (int i = 0; i < n; i++) { sink(i); s += g(p, i); } return s; }`;

function openText(text: string, options: OpenOptions = {}) {
  return openModule({ name: 'input.txt', bytes: Buffer.from(text) }, options);
}

function compileSource(flags: string) {
  const args = `-x c - -S -emit-llvm -o - ${flags}`.split(' ');
  return spawnSync('clang-22', args, { input: SOURCE, encoding: 'utf8', maxBuffer: 1 << 26 });
}

function expectViewOnly(text: string, cause: string) {
  const module = openText(text);
  for (const action of [() => optimizeModule(module), () => [...module.write()], () => serializeForBuild(module)]) {
    expect(action).toThrow(InputError);
    expect(action).toThrow(cause);
  }
  return module;
}

describe('pasted and filtered IR', () => {
  const completeText = compileSource('-O0 -g').stdout;
  const definitions = completeText.match(/^define[^]*?^\}$/gm)!;
  const stripAnnotations = (text: string) => text.replace(/,? ![a-z.]+ !\d+| #\d+|^ *#dbg.*\n| *;.*/gm, '');

  it.each([
    ['a pasted function', definitions[0], 'f', '!'],
    ['filtered IR', stripAnnotations(definitions.join('\n\n')), 'f', '@sink'],
    ['a function that lacks only a type', stripAnnotations(definitions[1]), 'g', '%struct.P'],
    ['a module without its declarations', completeText.replace(/^declare.*/gm, ''), 'f', '@sink'],
  ])('shows %s, and neither optimizes nor writes it', (_, text, name, missingName) => {
    const module = expectViewOnly(text, `this IR is partial: ${missingName}`);
    const func = module.load(name);
    module.computeCounts(func);
    const getLabels = (blocks: { label: string }[]) => blocks.map(({ label }) => label);
    expect(getLabels(buildListing(module, func).blocks)).toEqual(getLabels(openText(completeText).load(name).blocks));
  });

  it('has no counts if the profile metadata was not pasted', () => {
    const module = openText(
      'define void @f(i1 %c) !prof !1 {\n  br i1 %c, label %a, label %a, !prof !2\na:\n  ret void\n}\n',
    );
    const func = module.load('f');
    module.computeCounts(func);
    expect(func.blocks.map(({ count }) => count)).toEqual([NaN, NaN]);
  });

  it('reads demangled names', () => {
    const text = `define i32 @S::operator()(int) const(ptr %s, i32 %n) {
  %r = tail call i32 @int twice<int>(int)(i32 %n)
  ret i32 %r
}\n`;
    const func = expectViewOnly(text, 'demangled').load('S::operator()(int) const');
    expect(func.dialect.getCallTargets!(func.entry.first!)).toMatchObject([{ callee: 'int twice<int>(int)' }]);
  });
});

describe.each([
  ['function', '-O1 -mllvm -print-after-all'],
  ['module', '-O1 -mllvm -print-after-all -mllvm -print-module-scope'],
])('a -print-after-all log of %s scope', (_, flags) => {
  const { stderr: log, stdout: optimized } = compileSource(flags);

  it('has a snapshot of each function after each pass that ran on it', () => {
    const module = expectViewOnly(log, "a log of LLVM's passes");
    const snapshots = module.listSnapshots!('f');
    expect(module.listFunctions().map(({ name }) => name)).toEqual(['f', 'g']);
    expect(snapshots.filter(({ name }) => name.startsWith('SROAPass'))).toHaveLength(
      log.split('SROAPass on f ').length - 1,
    );
    expect(snapshots.find(({ name }) => name === 'SROAPass')).toMatchObject({ changed: true, isInput: false });
    expect(snapshots[1].changed).toBe(false);
    expect(snapshots.map((_, i) => module.loadSnapshot!('f', i).blocks.length)).toEqual(
      snapshots.map(({ blockCount }) => blockCount),
    );
    const completeModule = openText(optimized);
    expect(module.printFunction(module.loadSnapshot!('f', snapshots.length - 1))).toBe(
      completeModule.printFunction(completeModule.load('f')),
    );
  });

  it('selects a snapshot by name', () => {
    const countAllocas = (snapshot?: string) =>
      openText(log, { snapshot })
        .load('g')
        .entry.getInstructions()
        .filter(({ op }) => op === 'alloca').length;
    expect([countAllocas(), countAllocas('SROAPass')]).toEqual([2, 0]);
    expect(() => countAllocas('GVN')).toThrow(/no snapshot "GVN".*SROAPass#2/);
  });

  it('skips a truncated last dump, with CRLF line endings', () => {
    const warnings: string[] = [];
    const text = log.slice(0, log.lastIndexOf('ret i32')).replaceAll('\n', '\r\n');
    const snapshotCount = openText(text, { warn: (message) => warnings.push(message) }).listSnapshots!('f').length;
    expect(snapshotCount).toBe(openText(log).listSnapshots!('f').length - 1);
    expect(warnings).toEqual([expect.stringContaining('incomplete')]);
  });
});

describe('outdated IR', () => {
  const withProducer = (name: string) => `!llvm.ident = !{!0}\n!0 = !{!"${name}"}\n`;
  it.each([
    [withProducer('Debian clang version 14.0.6'), ['LLVM 14']],
    [withProducer('rustc version 1.75.0'), ['rustc 1.75']],
    ['declare void @f(i8*)\n', ['LLVM 16 or older']],
    [withProducer('Apple clang version 17.0.0'), []],
    [withProducer('clang version 19.1.7'), []],
  ])('names the version of %j', (text, versions) => {
    const warnings: string[] = [];
    openText(text, { warn: (message) => warnings.push(message) });
    expect(warnings).toEqual(versions.map((version) => expect.stringContaining(`is from ${version}`)));
  });
});

it.each(['all:\n\t@echo =====\n', 'all:\n\t@echo = done\n'])('does not read the makefile %j as IR', (text) => {
  expect(() => openText(text)).toThrow(/not recognized.*Rust source; compile_commands.json; LLVM bitcode/);
});
