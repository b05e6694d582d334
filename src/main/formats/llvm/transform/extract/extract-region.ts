import { sumSuccessorWeights } from '../../../../core/analysis/counts.ts';
import { assertDefined } from '../../../../core/errors.ts';
import { getAttachment, withAttachment } from '../../ir/attachments.ts';
import * as Build from '../../ir/build.ts';
import { makeSymbolAddress, makeIntConstant, makePoison } from '../../ir/constants.ts';
import type { LlvmModule } from '../../module.ts';
import { toSymbol } from '../../ir/names.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { VOID } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import { cloneDebugInfo, createArtificialLocation } from '../debug-info.ts';
import { getFunctionAttributes } from '../function-attributes.ts';
import { isScopeDeclaration } from '../noalias-scopes.ts';
import { declareFunction } from './declaration.ts';
import { splitHeader, splitReturns } from './isolate.ts';
import { removeMarkersFromRegion } from './lifetimes.ts';
import { computeRegionInterface, getRegionEntryCount, isAssumption, type RegionExit, type Region } from './region.ts';
import { RegionResults } from './results.ts';

export interface ExtractOptions {
  /** Must be unused in the module. */
  name: string;
  /** Marks the new function `cold` and `minsize`. */
  isCold: boolean;
}

/**
 * Moves `blocks`, which must pass `analyzeRegion`, into a new `noinline` function. The header, `blocks[0]`, becomes the
 * call site. Preserves the counts of the source function and the legality of its other regions. Saves neither function.
 */
export function extractRegion(module: LlvmModule, blocks: readonly Block[], options: ExtractOptions): Func {
  const [site] = blocks;
  const source = assertDefined(site.func, 'function');
  const entryCount = getRegionEntryCount(blocks);
  const region = isolateRegion(blocks);
  const results = new RegionResults(module.types, region);
  const func = declareFunction(module, source, region, { ...options, returnType: results.type });
  const location = findFirstLocation(region.blocks) ?? createArtificialLocation(module.metadata, source);

  const root = func.addBlock('entry');
  for (const slot of region.localSlots) root.insert(slot);
  root.insert(site.terminator);
  root.successors = site.successors.splice(0);
  root.successors[0].from = root;
  for (const block of region.blocks) func.insertBlock(block);

  const call = site.insert(makeCall(module, func, region, results));
  const fields = results.extractFields(call);
  const stubs = region.exits.map((exit, index) => {
    const mergedValues = exit.merges.map((_, merge) => fields[results.getMergeField(index, merge)]);
    return rerouteExit(exit, func.addBlock(deriveName(exit.target, 'exit')), site, mergedValues);
  });
  site.insert(makeDispatch(region.exits, fields[0]));
  for (let instruction: Instruction | null = call; instruction; instruction = instruction.next) {
    instruction.attachments = withAttachment(instruction.attachments, 'dbg', location);
  }
  results.emitReturns(func, stubs);
  bindInputs(func, region);
  bindOutputs(func, new Map(region.outputs.map((output, i) => [output, fields[results.getOutputField(i)]])));
  cloneDebugInfo(module.metadata, func, source, 'part');

  setExitWeights(module, func, site, stubs);
  func.entryCount = site.count = entryCount;
  return func;
}

/** Normalizes the region to have one entry edge, no returns, and no lifetime markers for the caller's allocas. */
function isolateRegion(originalBlocks: readonly Block[]): Region {
  const [site] = originalBlocks;
  const blocks = originalBlocks.with(0, splitHeader(site, new Set(originalBlocks)));
  splitReturns(blocks, site.next);
  const regionBlocks = new Set(blocks);
  for (const block of blocks) for (const assumption of block.getInstructions().filter(isAssumption)) assumption.erase();
  // Accesses in the caller may use these scopes, and loop unrolling clones a scope only if it finds its declaration.
  for (const block of blocks) {
    for (const scope of block.getInstructions().filter(isScopeDeclaration)) site.insert(scope.copy(), site.terminator);
  }
  const region = computeRegionInterface(blocks, regionBlocks);
  for (const slot of region.markedSlots) removeMarkersFromRegion(slot, regionBlocks, site);
  // Each phi of a loop header now has one incoming value from outside. Pass that value instead of the phi.
  const getIncomingValue = (input: Value): Value =>
    input.kind === 'instruction' && input.block === blocks[0] ? input.operands[0] : input;
  return {
    ...region,
    inputs: [...new Set(region.inputs.map(getIncomingValue))].filter((input) => input.kind !== 'constant'),
  };
}

function findFirstLocation(blocks: readonly Block[]): string | null {
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const location = instruction.role === 'executable' && getAttachment(instruction.attachments, 'dbg');
      if (location) return location;
    }
  }
  return null;
}

function makeCall(module: LlvmModule, func: Func, { inputs }: Region, { type }: RegionResults): Instruction {
  const call = Build.makeCall(type, makeSymbolAddress(toSymbol(func.name)), inputs, {
    argumentAttributes: func.parameters.map(({ attributes }) => attributes),
    attributes: getFunctionAttributes(module, func).has('strictfp') ? 'strictfp' : '',
  });
  return type === VOID ? call : Build.withName('outlined', call);
}

/** Redirects `edges` to `stub`, and replaces them with a single edge from `site` to `target`. */
function rerouteExit({ target, edges, merges }: RegionExit, stub: Block, site: Block, mergedValues: Value[]): Block {
  const [first, ...remainingEdges] = edges;
  const newEdge = new Edge(site, target);
  newEdge.count = edges.reduce((sum, { count }) => sum + count, 0);
  site.successors.push(newEdge);
  const index = first.predecessorIndex;
  target.predecessors[index] = newEdge;
  merges.forEach(({ phi }, i) => phi.setOperand(index, mergedValues[i]));
  first.to = stub;
  stub.predecessors = [first];
  for (const edge of remainingEdges) edge.redirect(stub);
  return stub;
}

function makeDispatch(exits: RegionExit[], selector: Value): Instruction {
  if (exits.length === 0) return Build.makeUnreachable();
  if (exits.length === 2) return Build.makeBranch(selector);
  if (exits.length > 2) {
    const cases = exits.slice(1).map((_, i) => makeIntConstant(selector.type, i + 1));
    return Build.makeInstruction('switch', VOID, [selector, ...cases]);
  }
  // `llvm.loop` metadata applies only if every latch has it.
  const jump = Build.makeJump();
  const latch = exits[0].edges.find(({ from }) => from.successors.length === 1)?.from;
  jump.attachments = withAttachment('', 'llvm.loop', getAttachment(latch?.terminator.attachments ?? '', 'llvm.loop'));
  return jump;
}

/** Replaces uses of `inputs` with parameters. Debug uses of other values of the caller become poison. */
function bindInputs(func: Func, { inputs }: Region): void {
  const parameters = new Map<Value, Value>(inputs.map((input, i) => [input, func.parameters[i]]));
  for (const block of func.blocks) {
    for (let user = block.first; user; user = user.next) {
      for (let i = 0; i < user.operands.length; i++) {
        const value = user.operands[i];
        if (value.kind === 'constant' || (value.kind === 'instruction' && value.parent.func === func)) continue;
        const parameter = parameters.get(value);
        user.setOperand(
          i,
          user.role === 'debug' ? (parameter ?? makePoison(value.type)) : assertDefined(parameter, 'input'),
        );
      }
    }
  }
}

function bindOutputs(func: Func, outputs: Map<Value, Value>): void {
  const users = new Set<Instruction>();
  for (const block of func.blocks) {
    for (let value = block.first; value; value = value.next) {
      if (value.useCount === value.executableUseCount && !outputs.has(value)) continue;
      for (const user of value.users) if (user.parent.func !== func) users.add(user);
    }
  }
  for (const user of users) {
    user.operands.forEach((value, i) => {
      if (value.kind !== 'instruction' || value.parent.func !== func) return;
      const output = outputs.get(value);
      user.setOperand(i, user.role === 'debug' ? (output ?? makePoison(value.type)) : assertDefined(output, 'output'));
    });
  }
}

/** Sets the exit weights of `site` from measured counts or, without any, from the branch weights in `func`. */
function setExitWeights(module: LlvmModule, func: Func, site: Block, stubs: Block[]): void {
  if (stubs.length < 2) return;
  if (site.count > 0) return site.successors.forEach((edge) => (edge.weight = edge.count));
  if (!func.blocks.some((block) => sumSuccessorWeights(block) > 0)) return;
  func.entryCount = 1;
  module.computeCounts(func);
  site.successors.forEach((edge, i) => (edge.weight = stubs[i].count));
}
