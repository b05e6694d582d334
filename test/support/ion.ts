import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.js';
import type { OpenOptions } from '../../src/main/formats/format.ts';
import type { DumpJson, BlockJson, SnapshotJson } from '../../src/main/formats/ion/ir/schema.ts';
import { openModule } from '../../src/main/formats/registry.ts';
import type { Module } from '../../src/main/core/ir/module.ts';

export type { DumpJson };

/** Dumps that SpiderMonkey 153 produced for the programs in test/fixtures/ion. */
export const ORDERS = join(ROOT, 'resources/samples/orders.ion.json.gz');
export const OSR = join(ROOT, 'test/fixtures/ion/osr.ion.json.gz');

export const readDumpText = (path: string) => gunzipSync(readFileSync(path)).toString();
export const readDumpJson = (path: string): DumpJson => JSON.parse(readDumpText(path));

export function openDump(dump: string | object, options: OpenOptions = {}) {
  const bytes = Buffer.from(typeof dump === 'string' ? dump : JSON.stringify(dump));
  return openModule({ name: 'ion.json', bytes }, options);
}

export function exportDump(module: Module, reprint = false): DumpJson {
  return JSON.parse(Buffer.concat([...module.write({ reprint })]).toString());
}

export interface BlockSpec {
  to?: number[];
  attributes?: string[];
  /** Resume point operands, in ascending slot order. */
  slots?: number[];
  /** Each line is `id opcode`, with inputs written as `Name#id` and optional `{attributes}`. */
  code: string[];
}

/** Generates a dump of one function, `f.js:1`. Block IDs are indices into `specs`; predecessors are sorted by ID. */
export function makeIonDump(...specs: BlockSpec[]): DumpJson {
  const blocks = specs.map(({ to = [], attributes = [], slots, code }, id) => ({
    ptr: id + 1,
    id,
    loopDepth: 0,
    attributes,
    predecessors: specs.flatMap((from, index) => (from.to ?? []).filter((target) => target === id).map(() => index)),
    successors: to,
    instructions: code.map((line, index) => {
      const [, number, opcode, flags] = /^(\d+) (.*?)(?: \{(.*)\})?$/.exec(line)!;
      const inputs = [...opcode.matchAll(/#(\d+)/g)].map((match) => Number(match[1]));
      const type = index === code.length - 1 ? 'None' : 'Value';
      return { ptr: +number, id: +number, opcode, attributes: flags?.split(' ') ?? [], inputs, uses: [], type };
    }),
    resumePoint: slots && { mode: 'ResumeAt', operands: slots.toReversed() },
  }));
  return {
    version: 1,
    functions: [{ name: 'f.js:1', passes: [{ name: 'BuildSSA', mir: { blocks }, lir: { blocks: [] } }] }],
  };
}

/** Asserts the invariants that the iongraph viewer requires to lay out a snapshot and link its operands. */
export function expectViewable(dump: DumpJson) {
  expect(dump.version).toBe(1);
  const errors = dump.functions.flatMap(({ name, passes }) =>
    passes.flatMap((pass) => findViewerErrors(pass).map((error) => `${name}, ${pass.name}: ${error}`)),
  );
  expect(errors).toEqual([]);
}

function findViewerErrors({ mir, lir }: SnapshotJson) {
  const errors: string[] = [];
  const byId = new Map(mir.blocks.map((block) => [block.id, block]));
  const hasAttribute = (block: BlockJson | undefined, attribute: string) => block?.attributes.includes(attribute);
  if (!Array.isArray(lir.blocks)) errors.push('no lir.blocks');
  if (new Set(mir.blocks.map(({ ptr }) => ptr)).size < mir.blocks.length) errors.push('repeated ptr');
  mir.blocks.forEach((block, index) => {
    const checkRule = (condition: unknown, rule: string) => condition || errors.push(`block ${block.id}: ${rule}`);
    const { predecessors, successors, instructions } = block;
    checkRule(block.ptr > 0 && Number.isInteger(block.loopDepth), 'ptr and loopDepth');
    checkRule(
      [...predecessors, ...successors].every((id) => byId.has(id)),
      'edges',
    );
    checkRule(!/\s/.test([block, ...instructions].flatMap(({ attributes }) => attributes).join()), 'attributes');
    const latches = predecessors.filter((id) => hasAttribute(byId.get(id), 'backedge'));
    if (hasAttribute(block, 'loopheader'))
      checkRule(block.loopDepth > 0 && String(latches) === String(predecessors.at(-1)), 'header');
    if (hasAttribute(block, 'backedge'))
      checkRule(successors.length === 1 && hasAttribute(byId.get(successors[0]), 'loopheader'), 'back edge');
    else
      checkRule(
        successors.every((id) => mir.blocks.indexOf(byId.get(id)!) > index),
        'reverse postorder',
      );
    for (const { opcode, inputs } of instructions) {
      checkRule(
        String([...opcode.matchAll(/#(\d+)/g)].map((match) => match[1])) === String(inputs),
        `text of ${opcode}`,
      );
    }
  });
  return errors;
}
