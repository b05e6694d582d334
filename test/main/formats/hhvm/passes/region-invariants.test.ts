import { expect, test } from 'vitest';
import { generateRegion, createSeededRandom, type Random } from '../../../../../bench/hhvm/generate.ts';
import { exportText, openText } from '../../../../support/hhvm.ts';
import { runStep } from '../../../../../src/main/services/run-step.ts';

/* Checks the exported text with a parser, type table and invariants that are independent of the implementation. */

const REGION_COUNT = 10_000;
const STEP_COUNT = 5;

const VALUES = ['uninit', 'null', 'bool', 'int', 'dbl', 'static', 'counted', 'a', 'b'];
const TYPES = {
  Uninit: 'uninit',
  InitNull: 'null',
  Bool: 'bool',
  Int: 'int',
  Dbl: 'dbl',
  StaticStr: 'static',
  Str: 'static counted',
  'Obj=A': 'a',
  'Obj=B': 'b',
  Obj: 'a b',
  '{Int|Dbl}': 'int dbl',
  UncountedInit: 'null bool int dbl static',
  InitCell: 'null bool int dbl static counted a b',
};
const INPUTS = VALUES.flatMap((x) =>
  VALUES.flatMap((y) => VALUES.map((z) => ({ 'Local{0}': x, 'Local{1}': y, 'Stack{0}': z }))),
);

/** Returns a bit set with one bit per element of `INPUTS`, set if `predicate` is true for it. */
const selectInputs = (predicate) => INPUTS.reduce((bits, input) => bits * 2n + BigInt(predicate(input)), 0n);
const ALL_INPUTS = selectInputs(() => true);
const INPUTS_BY_GUARD = new Map(
  Object.keys(INPUTS[0]).flatMap((location) =>
    Object.entries(TYPES).map(([type, values]) => [
      `${location} :: ${type}`,
      selectInputs((input) => values.split(' ').includes(input[location])),
    ]),
  ),
);

function parseRegion(text: string) {
  const blocks = [...text.matchAll(/^Block (\d+) (.*) length.*\n((?: {2}precondition.*\n)*)/gm)].map(
    ([, id, key, guards]) => ({
      id,
      key,
      accepts: [...guards.matchAll(/: (.*) \(/g)].reduce(
        (bits, [, guard]) => bits & INPUTS_BY_GUARD.get(guard)!,
        ALL_INPUTS,
      ),
      arcs: [],
      next: null,
      previous: [],
      merged: [],
    }),
  );
  const blocksById = new Map(blocks.map((block) => [block.id, block]));
  for (const [, id, merged] of text.matchAll(/"B (\d+) \((.*)\)/g)) blocksById.get(id)!.merged = merged.split(',');
  for (const [, from, to, link] of text.matchAll(/"B(\d+)" -> "B(\d+)"( \[)?/g)) {
    const [source, target] = [blocksById.get(from), blocksById.get(to)];
    if (!source || !target || (link && source.next)) throw new Error('invariant 3 or 11');
    if (link) source.next = target;
    (link ? target.previous : source.arcs).push(link ? source : target);
  }
  return blocks;
}

type Region = ReturnType<typeof parseRegion>;

function collectChain(block) {
  const chain = [];
  for (let member = block; member; member = member.next) {
    if (chain.includes(member)) throw new Error('invariant 10');
    chain.push(member);
  }
  return chain;
}

/** Before chaining, every translation with the same source key as the first block is an entry. */
const getEntryBlocks = (blocks: Region, isChained: boolean) =>
  isChained ? [blocks[0]] : blocks.filter(({ key }) => key === blocks[0].key);

function findViolatedInvariant(blocks: Region, isChained: boolean) {
  if (blocks.length === 0) return 1;
  if (new Set(blocks.map(({ id }) => id)).size < blocks.length) return 2;
  // Visiting the blocks in listing order checks invariants 7 and 8 together.
  const reachableBlocks = new Set(getEntryBlocks(blocks, isChained));
  for (const block of blocks) {
    if (isChained && new Set(block.arcs.map(({ key }) => key)).size < block.arcs.length) return 5;
    if (!reachableBlocks.has(block)) return 8;
    if (block.previous.length > 1) return 11;
    for (const successor of [...block.arcs, ...collectChain(block)]) reachableBlocks.add(successor);
  }
  return null;
}

const getAcceptedInputs = (targets) =>
  targets.flatMap(collectChain).reduce((bits, member) => bits | member.accepts, 0n);

/** Returns the entry or arc that accepts an input in `before` but not in `after`, or null if there is none. */
function findRejectedInputs(before: Region, after: Region, wasChained: boolean, isChained: boolean) {
  const hasRejectedInputs = (oldTargets, newTargets) =>
    (getAcceptedInputs(oldTargets) & ~getAcceptedInputs(newTargets)) !== 0n;
  if (hasRejectedInputs(getEntryBlocks(before, wasChained), getEntryBlocks(after, isChained))) return 'at the entry';
  for (const block of before) {
    const newTargets = after.find(({ id, merged }) => id === block.id || merged.includes(block.id));
    for (const { key } of block.arcs) {
      const getArcTargets = (source) => source?.arcs.filter((target) => target.key === key) ?? [];
      if (hasRejectedInputs(getArcTargets(block), getArcTargets(newTargets))) return `from ${block.id} to ${key}`;
    }
  }
  return null;
}

function generateStep(random: Random, blocks: Region) {
  const heads = blocks.filter((block) => block.previous.length === 0);
  const shuffledChain = collectChain(heads[random(heads.length)]).sort(() => random(3) - 1);
  return [
    { passes: ['chain'], settings: { 'chain.loops': random(3) > 0 } },
    { passes: ['chain'], settings: { 'chain.order': shuffledChain.map(({ id }) => id).join() } },
    { passes: ['chain'], settings: { 'chain.delete': blocks[random(blocks.length)].id } },
    { passes: ['relax-guards'], settings: {} },
    { passes: ['prune'], settings: { 'prune.minBlockPercent': random(2) * random(100) } },
  ][random(7) % 5];
}

test('the invariants hold after any order of steps, and chaining, reordering and relaxing lose no input', () => {
  const remarkCounts = new Map<string, number>();
  const countRemark = ({ code }) => remarkCounts.set(code, (remarkCounts.get(code) ?? 0) + 1);
  for (let seed = 0; seed < REGION_COUNT; seed++) {
    const random = createSeededRandom(seed * 7717);
    let module = openText(generateRegion(random, 1 + random(16)));
    let before = parseRegion(exportText(module));
    let isChained = false;
    for (let step = 0; step < STEP_COUNT; step++) {
      const request = generateStep(random, before);
      module = runStep(module, request, { onRemark: countRemark });
      const after = parseRegion(exportText(module));
      const wasChained = isChained;
      isChained ||= 'chain.loops' in request.settings;
      const canRemoveInputs = request.passes[0] === 'prune' || 'chain.delete' in request.settings;
      const violation =
        findViolatedInvariant(after, isChained) ??
        (canRemoveInputs ? null : findRejectedInputs(before, after, wasChained, isChained));
      if (violation) expect.fail(`Seed ${seed}, step ${step}, ${JSON.stringify(request)}: ${violation}`);
      before = after;
      if (random(3) === 0) module = openText(exportText(module));
    }
  }
  for (const code of ['chained', 'reordered', 'deleted', 'guards-relaxed', 'infeasible-arc', 'cold-block']) {
    expect(remarkCounts.get(code), code).toBeGreaterThan(REGION_COUNT / 10);
  }
});
