import { describe, expect, it } from 'vitest';
import { verifyFunction } from '../../../../src/main/core/ir/verifier.ts';
import { readDumpJson, readDumpText, expectViewable, exportDump, openDump, ORDERS, OSR } from '../../../support/ion.ts';
import { runStep } from '../../../../src/main/services/run-step.ts';

const orders = readDumpJson(ORDERS);

describe('an ion.json module', () => {
  it('round-trips every snapshot through its graph', () => {
    const dump = readDumpJson(OSR);
    for (const { name } of dump.functions[0].passes) {
      const printedDump = exportDump(openDump(dump, { snapshot: name }), true);
      for (const { name: func, passes } of printedDump.functions) {
        const source = dump.functions.find((candidate) => candidate.name === func)!;
        expect(JSON.stringify(passes)).toBe(JSON.stringify([source.passes.find((pass) => pass.name === name)]));
      }
    }
  });

  it('exports the input snapshot, then one for each pass, for every function', () => {
    const module = openDump(orders, { snapshot: 'buildssa' });
    const result = exportDump(runStep(module, { passes: ['prune', 'prune'], function: 'orders.js:9' }));
    expectViewable(result);
    for (const { passes } of result.functions)
      expect(passes.map(({ name }) => name)).toEqual(['BuildSSA', 'prune', 'prune']);
    const changed = result.functions.map(
      ({ passes }) => JSON.stringify(passes[0].mir) !== JSON.stringify(passes[1].mir),
    );
    expect(changed).toEqual([false, true, false]);
  });

  it('lists the available snapshots in the error for an unknown one', () => {
    expect(() => openDump(orders, { snapshot: 'nope' })).toThrow(/no snapshot "nope".*BuildSSA, Prune Unused Branches/);
  });

  it('assigns unique names to recompilations, and exports the original names', () => {
    const module = openDump({ version: 1, functions: [orders.functions[2], orders.functions[2]] });
    expect(module.listFunctions().map(({ name }) => name)).toEqual(['orders.js:2', 'orders.js:2#2']);
    const result = runStep(module, { passes: ['prune'], function: 'orders.js:2#2' });
    expect(result.getChanges().flatMap((change) => change.function ?? [])).toEqual(['orders.js:2#2']);
    expect(exportDump(result).functions.map(({ name }) => name)).toEqual(['orders.js:2', 'orders.js:2']);
  });

  it('replays the changes of several steps', () => {
    const importedModule = openDump(orders);
    const first = runStep(importedModule, { passes: ['prune'], function: 'orders.js:9' });
    const second = runStep(first, { passes: ['prune'] });
    const replayedModule = importedModule.fork([...first.getChanges(), ...second.getChanges()]);
    expect(exportDump(replayedModule)).toEqual(exportDump(second));
    expect(replayedModule.listFunctions()).toEqual(second.listFunctions());
    expect(replayedModule.getChanges()).toEqual([]);
    expect(exportDump(importedModule).functions[1].passes).toHaveLength(1);
  });

  it('prints resume points and attributes', () => {
    const module = openDump(orders);
    const text = module.printFunction(module.load('orders.js:9'));
    expect(text).toContain('resume ResumeAt [#58 #58 #53 #1 #2 #58] in [#3 #3 #0 #1 #2 #15');
    expect(text).toContain('#66 Compare <- Unbox#65, Constant#64 Gt : Bool {Movable ImplicitlyUsed}');
  });

  it('lists and loads every snapshot, and flags those that differ from the previous one', () => {
    const module = openDump(readDumpText(OSR));
    for (const { name, passes } of readDumpJson(OSR).functions) {
      const content = passes.map(({ mir, lir }) => JSON.stringify([mir, lir]));
      expect(module.listSnapshots!(name).map(({ changed }) => changed)).toEqual(
        content.map((text, index) => text !== content[index - 1]),
      );
      passes.forEach((_, index) => expect(verifyFunction(module.loadSnapshot!(name, index))).toEqual([]));
    }
  });

  it('preserves block labels when SpiderMonkey renumbers them', () => {
    const module = openDump(orders);
    const index = module.listSnapshots!('orders.js:21').findIndex(({ name }) => name === 'Renumber Blocks');
    const [previousBlocks, renumberedBlocks] = [index - 1, index].map(
      (index) => module.loadSnapshot!('orders.js:21', index).blocks,
    );
    expect(renumberedBlocks.map(({ number }) => number)).not.toEqual(previousBlocks.map(({ number }) => number));
    expect(renumberedBlocks.map(({ label }) => label)).toEqual(previousBlocks.map(({ label }) => label));
    expect(new Set(renumberedBlocks.map(({ label }) => label)).size).toBe(renumberedBlocks.length);
  });
});

describe('sample counts', () => {
  const lir = orders.functions[2].passes.at(-1)!.lir.blocks;
  const openWithSamples = (selfLineHits: unknown, name?: string) =>
    openDump(orders, {
      function: name,
      sidecarFiles: [{ name: 's.json', bytes: Buffer.from(JSON.stringify({ selfLineHits })) }],
    });

  it('are summed by block and mapped to the first snapshot, as estimates', () => {
    const module = openWithSamples(
      [
        [0, 99],
        [lir[0].instructions[0].id, 5],
        [lir[0].instructions[1].id, 2],
      ],
      'orders.js:2',
    );
    expect(module.countUnit).toBe('samples');
    expect(module.listFunctions().map(({ samples }) => samples)).toEqual([undefined, undefined, 7]);
    const func = module.load('orders.js:2');
    module.computeCounts(func);
    expect(func.blocks.map(({ count }) => count)).toEqual([7, 0, 0, 0, 0]);
    expect(func.blocks.every(({ estimated }) => estimated)).toBe(true);
  });

  it('can identify their compilation with a "function" key', () => {
    const bytes = Buffer.from('{"function": "orders.js:9", "selfLineHits": [[1, 3]]}');
    const module = openDump(orders, { sidecarFiles: [{ name: 's.json', bytes }] });
    expect(module.listFunctions().map(({ samples }) => samples)).toEqual([undefined, 3, undefined]);
  });

  it('are rejected if they are ambiguous, mismatched or malformed', () => {
    expect(() => openWithSamples([[1, 1]])).toThrow(/contains 3.*--function/);
    expect(() => openWithSamples([[9999, 1]], 'orders.js:2')).toThrow(/LIR instruction 9999/);
    expect(() => openWithSamples([[1, -1]], 'orders.js:2')).toThrow(/invalid sample counts/);
  });
});
