import { decodeString } from './json-cursor.ts';
import { computeLoopDepths } from '../ir/loop-depths.ts';
import { SnapshotError, type BlockJson, type InstructionJson, type SnapshotJson } from '../ir/schema.ts';

/** Version 0 identifies a block by `number` instead of `id`. */
interface Version0Block {
  number?: number;
}

/** Parses a version 0 or version 1 snapshot and returns it as version 1. Throws `SnapshotError`. */
export function parseSnapshot(text: string): SnapshotJson {
  const snapshot = parseLenientJson(text);
  const { blocks } = snapshot.mir;
  snapshot.lir ??= { blocks: [] };
  snapshot.lir.blocks ??= [];
  if (!isArrayOf(blocks, hasInstructions) || !isArrayOf(snapshot.lir.blocks, hasInstructions)) {
    throw new SnapshotError('each block needs an array of instructions with an id and an opcode');
  }
  const isVersion0 = blocks[0].id === undefined;
  for (const block of [...blocks, ...snapshot.lir.blocks]) upgradeIdentity(block);
  for (const block of snapshot.lir.blocks) for (const instruction of block.instructions) instruction.mirPtr ??= null;
  for (const block of blocks) checkBlock(block);
  for (const block of blocks) markOsrEntry(block);
  if (isVersion0) upgradeOperandNames(blocks);
  if (blocks.some((block) => block.loopDepth === undefined || (isLoopHeaderJson(block) && block.loopDepth === 0))) {
    computeLoopDepths(blocks).forEach((depth, i) => (blocks[i].loopDepth = depth));
  }
  return snapshot;
}

/** Returns the first word of `opcode`. */
export function getOperationName(opcode: string): string {
  const spaceIndex = opcode.indexOf(' ');
  return spaceIndex < 0 ? opcode : opcode.slice(0, spaceIndex);
}

/** SpiderMonkey does not escape opcode text, so a path or name in it may contain a bare quote or backslash. */
function parseLenientJson(text: string): SnapshotJson {
  try {
    return JSON.parse(text) as SnapshotJson;
  } catch {
    const opcodePattern = /("opcode"\s*:\s*)"(.*?)"(?=\s*(?:,\s*"\w+"\s*:|\}|$))/gs;
    const escapedText = text.replace(
      opcodePattern,
      (_, key: string, body: string) => key + JSON.stringify(decodeString(body)),
    );
    try {
      return JSON.parse(escapedText) as SnapshotJson;
    } catch (error) {
      throw new SnapshotError(`the JSON is invalid (${(error as Error).message})`);
    }
  }
}

function upgradeIdentity(
  block: Version0Block & { id: number; ptr: number; instructions: { id: number; ptr: number }[] },
): void {
  block.id ??= block.number ?? NaN;
  if (!isId(block.id)) throw new SnapshotError('a block has no id');
  delete block.number;
  // The viewer treats a `ptr` of 0 as missing.
  block.ptr ||= block.id + 1;
  for (const instruction of block.instructions) instruction.ptr ??= instruction.id;
}

function checkBlock(block: BlockJson): void {
  checkCommonFields(block, `block ${block.id}`, [block.predecessors, block.successors]);
  for (const instruction of block.instructions) {
    instruction.inputs ??= [];
    instruction.uses ??= [];
    instruction.type ??= 'None';
    const { inputs, uses, memInputs = [] } = instruction;
    checkCommonFields(instruction, `instruction ${instruction.id}`, [inputs, uses, memInputs]);
  }
}

function checkCommonFields(node: BlockJson | InstructionJson, nodeName: string, idLists: unknown[]): void {
  node.attributes ??= [];
  if (!idLists.every((ids) => isArrayOf(ids, Number.isInteger)) || !isArrayOf(node.attributes, isString)) {
    throw new SnapshotError(`${nodeName} has a missing or malformed list`);
  }
  if (node.resumePoint && !Array.isArray(node.resumePoint.operands)) {
    throw new SnapshotError(`the resume point of ${nodeName} has no operands`);
  }
  // The viewer uses each attribute as a CSS class name.
  node.attributes = node.attributes.map((attribute) => attribute.trim().replace(/\s+/g, '-'));
}

/** Adds the `osr` attribute, which older SpiderMonkey builds do not write. */
function markOsrEntry({ attributes, instructions }: BlockJson): void {
  if (!attributes.includes('osr') && instructions.some(({ opcode }) => /^OsrEntry\b/i.test(opcode)))
    attributes.push('osr');
}

/** Rewrites version 0 operand names (`add12`) to the form that the viewer and `formatOpcode` recognize (`add#12`). */
function upgradeOperandNames(blocks: BlockJson[]): void {
  const instructions = blocks.flatMap((block) => block.instructions);
  const operations = new Map(instructions.map(({ id, opcode }) => [id, getOperationName(opcode)]));
  for (const instruction of instructions) {
    const names = new Map(
      instruction.inputs.map((id) => [`${operations.get(id)}${id}`, `${operations.get(id)}#${id}`]),
    );
    instruction.opcode = instruction.opcode.replace(/(?<= )\w+/g, (word) => names.get(word) ?? word);
  }
}

function isLoopHeaderJson(block: BlockJson): boolean {
  return block.attributes.includes('loopheader');
}

function hasInstructions(block: unknown): boolean {
  return isArrayOf((block as BlockJson | null)?.instructions, (item) => {
    const instruction = item as InstructionJson | null;
    return isId(instruction?.id) && isString(instruction?.opcode);
  });
}

/** Ion's IDs are 32-bit. New IDs increment the maximum, so it must be a safe integer. */
function isId(value: unknown): boolean {
  return Number.isInteger(value) && Math.abs(value as number) < 2 ** 32;
}

function isString(value: unknown): boolean {
  return typeof value === 'string';
}

function isArrayOf(value: unknown, predicate: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every((item) => predicate(item));
}
