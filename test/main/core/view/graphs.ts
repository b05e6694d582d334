import * as fc from 'fast-check';
import { deriveCounts } from '../../../../src/main/core/analysis/counts.ts';
import type { Block } from '../../../../src/main/core/ir/block.ts';
import type { Dialect } from '../../../../src/main/core/ir/dialect.ts';
import { addEdge } from '../../../../src/main/core/ir/edge.ts';
import { Func } from '../../../../src/main/core/ir/function.ts';
import { Instruction } from '../../../../src/main/core/ir/instruction.ts';
import { VOID } from '../../../../src/main/core/ir/type.ts';

const dialect = { formatInstruction: (instruction) => instruction.op, syntax: {} } as Dialect;

/** Parses tokens: `a>b` is an edge, `a>b:90` a weighted edge, `a~b` a retranslation edge, and `a` an isolated block. */
export function parseCfg(text: string, entryCount = 1000) {
  const func = new Func('f', dialect);
  const blocks = new Map<string, Block>();
  const getOrAddBlock = (name: string) => {
    if (!blocks.has(name)) blocks.set(name, func.addBlock(name).insert(new Instruction('end', VOID, [])).parent);
    return blocks.get(name)!;
  };
  for (const token of text.trim().split(/\s+/)) {
    const [, from, arrow, to, weight] = /^([\w.]+)(?:([>~])([\w.]+)(?::(\d+))?)?$/.exec(token)!;
    getOrAddBlock(from);
    if (!arrow) continue;
    const edge = addEdge(getOrAddBlock(from), getOrAddBlock(to));
    edge.weight = Number(weight ?? NaN);
    if (arrow === '~') edge.kind = 'retranslation';
  }
  func.entryCount = entryCount;
  deriveCounts(func);
  return func;
}

export function repeatTokens(count: number, createTokens: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => createTokens(index)).join(' ');
}

/** Generates irreducible flow, multiple entries, unreachable blocks, self loops, parallel and retranslation edges. */
export const arbitraryFunction = fc
  .record({
    size: fc.integer({ min: 1, max: 30 }),
    edges: fc.array(
      fc.tuple(
        fc.nat(29),
        fc.oneof(fc.integer({ min: 1, max: 3 }), fc.nat(29)),
        fc.constantFrom('>', '>', '>', '>', '~'),
        fc.constantFrom(':0', ':1', ':50', ':9999', ''),
      ),
      { maxLength: 70, size: 'max' },
    ),
    entryCount: fc.constantFrom(1000, 1000, 0, NaN),
    otherEntry: fc.nat(60),
  })
  .map(({ size, edges, entryCount, otherEntry }) => {
    const getBlockName = (index: number) => `b${index % size}${'_'.repeat(((index % size) * 7) % 17)}`;
    const tokens = edges.map(
      ([from, step, arrow, weight]) => getBlockName(from) + arrow + getBlockName(from + step) + weight,
    );
    const func = parseCfg(`${repeatTokens(size, getBlockName)} ${tokens.join(' ')}`, entryCount);
    if (otherEntry > 0 && otherEntry < size) func.secondaryEntries.push(func.blocks[otherEntry]);
    return func;
  });
