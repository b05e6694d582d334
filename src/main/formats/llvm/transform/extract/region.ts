import { assertDefined } from '../../../../core/errors.ts';
import { getCalleeSymbol } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getLabel, isSameValue, type Argument, type Value } from '../../../../core/ir/value.ts';
import { isPassableType, isStaticAlloca } from '../frame.ts';
import { checkBlockExtractable, checkFunctionExtractable, checkRegionControlFlow } from './legality.ts';
import { isLifetimeMarker, isRegionLocalSlot, getLifetimeObject } from './lifetimes.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';

export type RegionInput = Instruction | Argument;

/** A successor block outside the region. */
export interface RegionExit {
  target: Block;
  edges: Edge[];
  /** Phis of `target` whose values differ among `edges`. Each is split, and the new phi is inside the region. */
  merges: { phi: Instruction; values: Value[] }[];
}

/** Extractable blocks with their inputs, outputs and exits. Invalidated by any edit of the blocks. */
export interface Region {
  /** Header first. */
  blocks: readonly Block[];
  inputs: RegionInput[];
  /** Values defined inside and used outside, excluding `Exit.merges` and the function's return value. */
  outputs: Instruction[];
  exits: RegionExit[];
  /** Blocks that end in `ret`. Together they count as one additional exit, and the `ret` remains in the caller. */
  returns: Block[];
  /** Allocas that move with the region, and allocas that do not move but have lifetime markers in the region. */
  localSlots: Instruction[];
  markedSlots: Instruction[];
}

/** Does not modify the IR. `blocks[0]` is the header, and its function must have no unreachable blocks. */
export function analyzeRegion(module: LlvmModule, blocks: readonly Block[]): Region | LegalityFailure {
  let failure = checkFunctionExtractable(module, assertDefined(blocks[0].func, 'function'));
  for (const block of blocks) failure ??= checkBlockExtractable(module, block);
  return failure ?? analyzeExtractableBlocks(blocks);
}

/** `blocks` must already have passed `checkFunctionExtractable` and `checkBlockExtractable`. */
export function analyzeExtractableBlocks(blocks: readonly Block[]): Region | LegalityFailure {
  const regionBlocks = new Set(blocks);
  const failure = checkRegionControlFlow(blocks, regionBlocks);
  if (failure) return failure;
  const region = computeRegionInterface(blocks, regionBlocks);
  return checkValuesPassable(region) ?? region;
}

export function isExtractionFailure(result: Region | LegalityFailure): result is LegalityFailure {
  return 'code' in result;
}

/** Returns the total count of the region's entry edges, or NaN. Requires counts. */
export function getRegionEntryCount(blocks: readonly Block[]): number {
  const regionBlocks = new Set(blocks);
  const [{ predecessors, count }] = blocks;
  const entryEdges = predecessors.filter(({ from }) => !regionBlocks.has(from));
  return entryEdges.length === predecessors.length ? count : entryEdges.reduce((sum, edge) => sum + edge.count, 0);
}

/** Extraction erases `llvm.assume` calls, so their operands are not region inputs. */
export function isAssumption(instruction: Instruction): boolean {
  return getCalleeSymbol(instruction) === '@llvm.assume';
}

export function isSwiftError(value: Value): boolean {
  if (value.kind === 'argument') return value.attributes.includes('swifterror');
  return value.kind === 'instruction' && value.op === 'alloca' && value.hasFlag('swifterror');
}

export function computeRegionInterface(blocks: readonly Block[], regionBlocks: ReadonlySet<Block>): Region {
  const [header] = blocks;
  const isLoopHeader = header.predecessors.some(({ from }) => regionBlocks.has(from));
  const isDefinedInRegion = (value: Value): value is Instruction =>
    value.kind === 'instruction' &&
    regionBlocks.has(value.parent) &&
    (isLoopHeader || value.op !== 'phi' || value.block !== header);
  const inputs = new Set<RegionInput>();
  const markedSlots = new Set<Instruction>();
  // For a value defined in the region, `mark` counts its uses in the region.
  for (const block of blocks) for (let value = block.first; value; value = value.next) value.mark = 0;
  const slotUseCounts = new Map<Value, number>();
  const recordUse = (value: Value, needsValue = true): void => {
    if (value.kind === 'constant') return;
    if (isDefinedInRegion(value)) return void value.mark++;
    const externalValue = value as RegionInput;
    if (externalValue.kind === 'instruction' && externalValue.op === 'alloca')
      slotUseCounts.set(externalValue, (slotUseCounts.get(externalValue) ?? 0) + 1);
    if (needsValue) inputs.add(externalValue);
  };

  const definedValues: Instruction[] = [];
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (instruction.role !== 'executable' || !isDefinedInRegion(instruction)) continue;
      if (instruction.executableUseCount > 0) definedValues.push(instruction);
      const object = isLifetimeMarker(instruction) ? getLifetimeObject(instruction) : null;
      if (object?.kind === 'instruction') markedSlots.add(object);
      if (instruction.op === 'phi' && block === header) {
        // The phi of the entry edges remains in the caller and becomes an input.
        inputs.add(instruction);
        instruction.operands.forEach((value, i) => regionBlocks.has(header.predecessors[i].from) && recordUse(value));
      } else {
        const needsOperands = object?.kind !== 'instruction' && !isAssumption(instruction);
        for (const operand of instruction.operands) recordUse(operand, needsOperands);
      }
    }
  }
  const exits = findExits(blocks, regionBlocks);
  for (const { merges } of exits) for (const { values } of merges) for (const value of values) recordUse(value);

  const localSlots = [...markedSlots].filter(
    (slot) =>
      isStaticAlloca(slot) &&
      slotUseCounts.get(slot) === slot.executableUseCount &&
      isRegionLocalSlot(slot, regionBlocks),
  );
  for (const slot of localSlots) {
    inputs.delete(slot);
    markedSlots.delete(slot);
  }
  return {
    blocks,
    inputs: [...inputs],
    outputs: definedValues.filter((value) => value.mark < value.executableUseCount),
    exits,
    returns: blocks.filter(({ terminator }) => terminator.op === 'ret'),
    localSlots,
    markedSlots: [...markedSlots],
  };
}

function findExits(blocks: readonly Block[], regionBlocks: ReadonlySet<Block>): RegionExit[] {
  const edgesByTarget = new Map<Block, Edge[]>();
  for (const { successors } of blocks) {
    for (const edge of successors) {
      if (!regionBlocks.has(edge.to) && !edgesByTarget.get(edge.to)?.push(edge)) edgesByTarget.set(edge.to, [edge]);
    }
  }
  return Array.from(edgesByTarget, ([target, edges]) => {
    const phis = edges.length > 1 ? target.getPhis() : [];
    const indices = phis.length > 0 ? edges.map((edge) => edge.predecessorIndex) : [];
    const phiInputs = phis.map((phi) => ({ phi, values: indices.map((index) => phi.operands[index]) }));
    return {
      target,
      edges,
      merges: phiInputs.filter(({ values }) => values.some((value) => !isSameValue(value, values[0]))),
    };
  });
}

function checkValuesPassable({ inputs, outputs, exits, returns }: Region): LegalityFailure | null {
  const mergePhis = exits.flatMap(({ merges }) => merges.map(({ phi }) => phi));
  const results = [...outputs, ...mergePhis, ...(returns.at(0)?.terminator.operands ?? [])];
  const isUnpassable = ({ type }: Value): boolean => !isPassableType(type);
  // Multiple results are returned in a struct, which cannot mix a scalable vector with other fields.
  const returnsStruct = results.length > 1 || exits.length + Math.min(returns.length, 1) > 1;
  const unpassableValue =
    inputs.find(isUnpassable) ??
    results.find((value) => isUnpassable(value) || (returnsStruct && value.type.text.includes('<vscale'))) ??
    inputs.filter(isSwiftError).at(1);
  if (!unpassableValue) return null;
  const name = unpassableValue.kind === 'constant' ? unpassableValue.text : `%${getLabel(unpassableValue)}`;
  return {
    code: 'unpassable-value',
    reason: `${name}, of type ${unpassableValue.type.text}, cannot be passed or returned.`,
  };
}
