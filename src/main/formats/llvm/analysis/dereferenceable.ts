import { getAttributeArgument } from '../ir/attributes.ts';
import { getAllocation, getCalleeSymbol, getFunctionHeader, isCall } from '../ir/details.ts';
import { getCallAttributes, isMemoryIntrinsic, maySynchronize, getMemoryEffects } from './effects.ts';
import type { LlvmModule } from '../module.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { isSameValue, type Value } from '../../../core/ir/value.ts';
import type { DominatorTree } from '../../../core/analysis/dominators.ts';
import { getMemoryAccess, getPointerOperand, getUnderlyingObject, type Access } from './address.ts';
import { isLocallyDefinedVariable } from './symbol-addresses.ts';
import { hasExplicitSection } from '../ir/declarations.ts';

/** The maximum number of instructions scanned backward from the insertion point. */
const MAX_SCANNED_INSTRUCTIONS = 300;

/** The smallest unit that `mprotect` or `munmap` can make inaccessible. It may be only a part of an object. */
const PAGE_BYTES = 4096;

/** An access that executes on every path to the insertion point. */
interface DominatingAccess extends Access {
  /** True if no instruction between the access and the insertion point can free, unmap or protect memory. */
  isStillAllocated: boolean;
}

/**
 * Determines which loads cannot trap before `insertionPoint`. A dominating access is evidence only if no instruction
 * after it may free memory, and only for the pages that it touches.
 */
export class SafeLoadAnalysis {
  readonly #module: LlvmModule;
  readonly #parameterAccesses: DominatingAccess[] = [];
  /** Dominating loads and stores. Their addresses are decomposed lazily, because few are ever queried. */
  readonly #accesses: { instruction: Instruction; object: Value; isStillAllocated: boolean }[] = [];
  readonly #isSanitized: boolean;
  #mayHaveFreed = false;
  #remainingScanBudget = MAX_SCANNED_INSTRUCTIONS;

  constructor(module: LlvmModule, func: Func, insertionPoint: Instruction, tree: DominatorTree) {
    this.#module = module;
    const attributes = module.attributes.expandGroups(getFunctionHeader(func).attributes);
    this.#isSanitized = [...attributes.keys()].some((name) => name.startsWith('sanitize_'));
    this.#scanDominators(insertionPoint, tree);
    const isNoFreeFunction = attributes.has('nofree') && attributes.has('nosync');
    for (const parameter of func.parameters) {
      const parameterAttributes = module.attributes.expandGroups(parameter.attributes);
      const size = Number(getAttributeArgument(parameterAttributes, 'dereferenceable'));
      const alignment = Number(getAttributeArgument(parameterAttributes, 'align') ?? 1);
      const isStillAllocated = isNoFreeFunction || !this.#mayHaveFreed;
      if (size > 0 && size < PAGE_BYTES)
        this.#parameterAccesses.push({ base: parameter, offset: 0, inBounds: true, size, alignment, isStillAllocated });
    }
  }

  /** Returns the largest alignment, up to `access.alignment`, at which `access` is safe; 0 if it may trap. */
  getProvenAlignment(access: Access): number {
    if (this.#isSanitized) return 0;
    const dominatingAccesses = this.#parameterAccesses.filter(({ base }) => isSameValue(base, access.base));
    const root = getUnderlyingObject(this.#module, access.base);
    for (const { instruction, object, isStillAllocated } of this.#accesses) {
      const earlierAccess = isSameValue(object, root) ? getMemoryAccess(this.#module, instruction) : null;
      if (earlierAccess && earlierAccess.size > 0 && isSameValue(earlierAccess.base, access.base))
        dominatingAccesses.push({ ...earlierAccess, isStillAllocated });
    }
    const object = this.#getObjectExtent(access.base);
    if (object) dominatingAccesses.push(object);
    const liveAccesses = dominatingAccesses.filter(({ isStillAllocated }) => isStillAllocated);
    const isCovered = liveAccesses.some(
      (liveAccess) => liveAccess.offset <= access.offset && getEnd(access) <= getEnd(liveAccess),
    );
    if (!isCovered && !(isWithinObject(access, liveAccesses) && isOnAccessedPages(access, liveAccesses))) return 0;
    const getImpliedAlignment = ({ offset, alignment }: Access): number => {
      const distance = access.offset - offset;
      return Math.min(access.alignment, alignment, distance === 0 ? Infinity : distance & -distance);
    };
    return dominatingAccesses.reduce(
      (maxAlignment, dominatingAccess) => Math.max(maxAlignment, getImpliedAlignment(dominatingAccess)),
      1,
    );
  }

  #getObjectExtent(base: Value): DominatingAccess | null {
    const { layout, symbols } = this.#module;
    const makeExtent = (size: number, alignment: number): DominatingAccess | null => {
      // A program may protect a page that belongs to a single object, such as the guard page of a static stack.
      if (size >= PAGE_BYTES || alignment >= PAGE_BYTES) return null;
      return { base, offset: 0, inBounds: true, size, alignment: alignment || 1, isStillAllocated: true };
    };
    if (base.kind === 'constant') {
      // A declaration may name a linker-defined address with no storage, such as `_end`.
      const variable = isLocallyDefinedVariable(this.#module, base.text) ? symbols.getVariable(base.text) : null;
      // A section may be protected or discarded as a whole.
      if (!variable || hasExplicitSection(this.#module, base.text)) return null;
      return makeExtent(layout.getStoreSize(variable.type), variable.alignment);
    }
    const isFixedSizeAlloca = base.kind === 'instruction' && base.op === 'alloca' && base.operands.length === 0;
    if (!isFixedSizeAlloca || base.block !== base.block?.func?.entry) return null;
    const { type, suffix } = getAllocation(base);
    return makeExtent(layout.getStoreSize(type), Number(/align (\d+)/.exec(suffix)?.[1]));
  }

  #scanDominators(insertionPoint: Instruction, tree: DominatorTree): void {
    let block: Block | null = insertionPoint.parent;
    for (let instruction = insertionPoint.previous; block; instruction = block?.last ?? null) {
      for (; instruction; instruction = instruction.previous) {
        if (!this.#scanInstruction(instruction)) return;
        const isAccess = (instruction.op === 'load' || instruction.op === 'store') && instruction.flags === '';
        const object = isAccess && getUnderlyingObject(this.#module, getPointerOperand(instruction));
        if (object) this.#accesses.push({ instruction, object, isStillAllocated: !this.#mayHaveFreed });
      }
      const dominator: Block | null = tree.getImmediateDominator(block);
      if (dominator) this.#scanBlocksBetween(dominator, block);
      block = dominator;
    }
  }

  #scanBlocksBetween(dominator: Block, dominatedBlock: Block): void {
    const intermediateBlocks = new Set(dominatedBlock.predecessors.map((edge) => edge.from));
    for (const block of intermediateBlocks) {
      if (block === dominator) continue;
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        if (this.#mayHaveFreed || !this.#scanInstruction(instruction)) return;
      }
      for (const edge of block.predecessors) intermediateBlocks.add(edge.from);
    }
  }

  /** Updates `#mayHaveFreed` for `instruction`. Returns false once the scan budget is exhausted. */
  #scanInstruction(instruction: Instruction): boolean {
    if (instruction.role === 'executable') this.#remainingScanBudget--;
    this.#mayHaveFreed ||= this.#remainingScanBudget < 0 || mayFree(this.#module, instruction);
    return this.#remainingScanBudget >= 0;
  }
}

const getEnd = ({ offset, size }: Access): number => offset + size;

/** An object extends at least from its base pointer to every `inbounds` access. */
function isWithinObject(access: Access, liveAccesses: readonly Access[]): boolean {
  const inBoundsAccesses = liveAccesses.filter(({ inBounds }) => inBounds);
  return (
    inBoundsAccesses.some(({ offset }) => Math.min(offset, 0) <= access.offset) &&
    inBoundsAccesses.some((liveAccess) => getEnd(access) <= getEnd(liveAccess))
  );
}

/** Whether `access` lies between two of `liveAccesses` that are too close for a whole page to separate them. */
function isOnAccessedPages(access: Access, liveAccesses: readonly Access[]): boolean {
  const starts = liveAccesses.map(({ offset }) => offset).filter((start) => start <= access.offset);
  const ends = liveAccesses.map(getEnd).filter((end) => end >= getEnd(access));
  return Math.min(...ends) - Math.max(...starts) <= PAGE_BYTES;
}

/** Whether `instruction` may free memory, directly or by synchronizing with another thread. */
function mayFree(module: LlvmModule, instruction: Instruction): boolean {
  if (!getMemoryEffects(module, instruction).writes) return false;
  if (!isCall(instruction)) return instruction.op !== 'store' || instruction.flags !== '';
  // `llvm.stackrestore` is declared `nofree`, but it releases dynamic allocas.
  if (getCalleeSymbol(instruction)?.startsWith('@llvm.stackrestore')) return true;
  const isNoFree = isMemoryIntrinsic(instruction) || getCallAttributes(module, instruction).has('nofree');
  return !isNoFree || maySynchronize(module, instruction);
}
