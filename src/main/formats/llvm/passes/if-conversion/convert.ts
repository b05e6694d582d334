import { assertDefined } from '../../../../core/errors.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge, type Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { isSameValue, type Value } from '../../../../core/ir/value.ts';
import { deriveName, foldBranch } from '../../../../core/transform/blocks.ts';
import { getPointerOperand } from '../../analysis/address.ts';
import { filterAttachments, getAttachment, withAttachment } from '../../ir/attachments.ts';
import { makeBinary, makeFreeze, makeJump, makeSelect, withDebugLocation, withName } from '../../ir/build.ts';
import { TRUE } from '../../ir/constants.ts';
import { getSpeculatedCallSite } from '../../ir/details.ts';
import { makeTuple } from '../../ir/metadata.ts';
import type { LlvmModule } from '../../module.ts';
import { setSiteProbes } from '../../profile/probes.ts';
import { setWeights } from '../../profile/weights.ts';
import { getJoinInputs, isDiscardable, isMemoryAccess } from './legality.ts';
import { getJoinEdge, type Arm, type ConditionalRegion } from './region.ts';
import type { ScratchMemory } from './scratch.ts';

/** Any other attachment may state a fact that holds only on the instruction's own path, or only for its own address. */
const RETAINED_ATTACHMENTS = ['dbg', 'prof', 'unpredictable', 'fpmath', 'hotbench.probe'];

/** Keeps LLVM from turning the select `conditional` into a branch, or from splitting the condition of a branch. */
export function markUnpredictable({ metadata }: LlvmModule, conditional: Instruction): void {
  conditional.attachments = withAttachment(conditional.attachments, 'unpredictable', metadata.add(makeTuple([])));
}

/** Makes both arms of one region execute in sequence, each with no effect unless the condition selects it. */
export class RegionConverter {
  readonly #module: LlvmModule;
  readonly #scratch: ScratchMemory;
  readonly #region: ConditionalRegion;
  readonly #condition: Value;
  readonly #armCounts: number[];

  constructor(module: LlvmModule, scratch: ScratchMemory, region: ConditionalRegion) {
    this.#module = module;
    this.#scratch = scratch;
    this.#region = region;
    this.#condition = region.branch.operands[0];
    this.#armCounts = region.arms.map(({ edges }) => edges[0].count);
  }

  /** Keeps the counts up to date. Returns the modified blocks. */
  convert(loopHeaders: ReadonlySet<Block>): Block[] {
    const { branch, arms, join } = this.#region;
    const head = branch.parent;
    const merge = this.#addMergeBlock(loopHeaders);
    arms.forEach((arm, index) => this.#predicateArm(arm, index === 0));

    const sequence = arms.filter(({ blocks }) => blocks.length > 0);
    sequence.forEach((arm, index) => getJoinEdge(arm).redirect(sequence.at(index + 1)?.blocks[0] ?? merge));
    foldBranch(sequence[0].edges[0]);
    let count = (head.successors[0].count = head.count);
    for (const arm of sequence) count = this.#updateCounts(arm, count);
    merge.count = merge.successors[0].count = count;
    return [head, ...sequence.flatMap(({ blocks }) => blocks), merge, join];
  }

  /** Adds a block that selects the values of the join's phis and jumps to the join. */
  #addMergeBlock(loopHeaders: ReadonlySet<Block>): Block {
    const { branch, arms, join } = this.#region;
    const lastBlock = assertDefined(arms.flatMap(({ blocks }) => blocks).at(-1), 'block of an arm');
    const merge = assertDefined(lastBlock.func, 'function').addBlock(
      deriveName(branch.parent, 'merge'),
      lastBlock.next,
    );
    const jump = merge.insert(withDebugLocation(branch, makeJump()));
    addEdge(merge, join, (phi) => {
      const inputs = getJoinInputs(this.#region, phi);
      return isSameValue(...inputs) ? inputs[0] : this.#insertSelect(...inputs, deriveName(phi, 'select'), jump);
    });
    for (const { from } of arms.map(getJoinEdge)) {
      const loopId = getAttachment(from.terminator.attachments, 'llvm.loop');
      if (!loopId || from.successors.some(({ to }) => to !== join && loopHeaders.has(to))) continue;
      jump.attachments = withAttachment(jump.attachments, 'llvm.loop', loopId);
      from.terminator.attachments = withAttachment(from.terminator.attachments, 'llvm.loop', null);
    }
    return merge;
  }

  #predicateArm({ blocks, sideExits, edges }: Arm, isTrueArm: boolean): void {
    for (const instruction of blocks.flatMap((block) => block.getInstructions())) {
      if (instruction.op === 'phi') instruction.replaceUses(instruction.operands[0]);
      if (instruction.op === 'phi' || isDiscardable(instruction)) instruction.erase();
      else if (instruction.op !== 'br') this.#speculateInstruction(instruction, isTrueArm);
    }
    for (const exit of sideExits) {
      this.#predicateSideExit(exit, isTrueArm);
      exit.origin = exit.origin && edges[0].origin && [...edges[0].origin, ...exit.origin];
    }
  }

  #speculateInstruction(instruction: Instruction, isTrueArm: boolean): void {
    instruction.attachments = filterAttachments(instruction.attachments, (kind) => RETAINED_ATTACHMENTS.includes(kind));
    if (instruction.op === 'call') instruction.detail = getSpeculatedCallSite(instruction);
    if (!isMemoryAccess(instruction)) return;
    const addresses = [getPointerOperand(instruction), this.#scratch.getAddress(instruction)];
    const [ifTrue, ifFalse] = isTrueArm ? addresses : addresses.reverse();
    const address = this.#insertSelect(ifTrue, ifFalse, 'address.select', instruction);
    instruction.setOperand(instruction.op === 'load' ? 0 : 1, address);
  }

  /** The exit's own condition may be poison while its arm is not selected, so it is frozen. */
  #predicateSideExit(exit: Edge, isTrueArm: boolean): void {
    const { terminator, successors } = exit.from;
    const insert = (instruction: Instruction): Instruction =>
      exit.from.insert(withName('exit.test', withDebugLocation(terminator, instruction)), terminator);
    const exitsIfTrue = successors[0] === exit;
    const guard = isTrueArm === exitsIfTrue ? this.#condition : insert(makeBinary('xor', this.#condition, TRUE));
    const frozenCondition = insert(makeFreeze(terminator.operands[0]));
    terminator.setOperand(0, insert(makeBinary(exitsIfTrue ? 'and' : 'or', guard, frozenCondition)));
    markUnpredictable(this.#module, terminator);
    setSiteProbes(this.#module.metadata, terminator, null);
  }

  /** `entryCount` executions now enter `arm`. Returns how many reach its end. */
  #updateCounts({ blocks, edges }: Arm, entryCount: number): number {
    let count = entryCount;
    blocks.forEach((block, index) => {
      const pathEdge = edges[index + 1];
      const exit = block.successors.find((edge) => edge !== pathEdge);
      block.count = count;
      pathEdge.count = count = Math.max(0, count - (exit?.count ?? 0));
      if (!exit) return;
      pathEdge.origin = null;
      for (const edge of block.successors) edge.weight = edge.count;
    });
    return count;
  }

  #insertSelect(ifTrue: Value, ifFalse: Value, name: string, before: Instruction): Instruction {
    const { branch } = this.#region;
    const select = withName(name, withDebugLocation(branch, makeSelect(this.#condition, ifTrue, ifFalse)));
    select.origin = branch.origin;
    setWeights(this.#module.metadata, select, this.#armCounts);
    markUnpredictable(this.#module, select);
    return before.parent.insert(select, before);
  }
}
