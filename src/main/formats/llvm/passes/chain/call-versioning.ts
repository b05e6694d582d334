import { assertDefined } from '../../../../core/errors.ts';
import { filterAttachments } from '../../ir/attachments.ts';
import { makePhi, withName } from '../../ir/build.ts';
import { getCalleeSymbol, getCallSite, type CallSite } from '../../ir/details.ts';
import { getNonDuplicableReason } from '../../analysis/effects.ts';
import type { LlvmModule } from '../../module.ts';
import { setWeights } from '../../profile/weights.ts';
import { setValueProfile, type ProfiledValue, type ValueProfile } from '../../profile/value-profile.ts';
import { addEdge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { VOID } from '../../../../core/ir/type.ts';
import type { Constant } from '../../../../core/ir/value.ts';
import { deriveName, splitBlock, splitEdge } from '../../../../core/transform/blocks.ts';
import { cloneBlocks } from '../../../../core/transform/clone.ts';
import { ensureDirectCallLocation } from '../../transform/debug-info.ts';
import { addGuard, getSiteOutcome, type ChainSite } from './guard.ts';
import { toLegalityFailure, type LegalityFailure } from '../../../../core/pass/legality.ts';

/** A clone of a call in which one operand is replaced by `constant`. */
export interface CallVersion extends ProfiledValue {
  constant: Constant;
}

/** Metadata that is valid only on an indirect or value-profiled call. */
const INDIRECT_CALL_METADATA_KINDS = new Set(['prof', 'callees', 'callee_type']);

/** Operand bundles with which the callee's address differs from the called pointer. */
const ADDRESS_BUNDLES = ['ptrauth', 'cfguardtarget'];

/** Checks that `call` can be versioned. The `reason` of a failure is a noun phrase. */
export function checkVersionable(module: LlvmModule, call: Instruction): LegalityFailure | null {
  return toLegalityFailure('not-copyable', findNonVersionableReason(module, call));
}

function findNonVersionableReason(module: LlvmModule, call: Instruction): string | null {
  const bundle = getCallSite(call).bundles.find(({ tag }) => ADDRESS_BUNDLES.includes(tag));
  if (bundle) return `the operand bundle "${bundle.tag}"`;
  for (let instruction = call.next; instruction && !call.parent.previous; instruction = instruction.next) {
    if (getCalleeSymbol(instruction) === '@llvm.localescape')
      return 'a later llvm.localescape, which must stay in the entry block';
  }
  return getNonDuplicableReason(module, call);
}

/** Inserts a guarded clone of `chain.site` for each of `versions`. The original keeps the remaining value profile. */
export function versionCall(
  module: LlvmModule,
  chain: ChainSite,
  operandIndex: number,
  profile: ValueProfile,
  versions: readonly CallVersion[],
): void {
  const call = chain.site;
  const func = assertDefined(call.parent.func, 'function');
  createJoinBlock(call);
  let remainingCount = profile.total;
  for (const [i, { value, count, constant }] of versions.entries()) {
    const guardBlock = call.parent;
    const fallbackBlock = splitBlock(call, i === versions.length - 1 ? 'chain.fallback' : 'chain.next');
    const clones = cloneBlocks([fallbackBlock], { destination: func, before: fallbackBlock, tag: 'hit' });
    const hitBlock = assertDefined(clones.blocks.get(fallbackBlock), 'copy');
    hitBlock.name = 'chain.hit';
    specializeCallOperand(module, assertDefined(hitBlock.first, 'call'), operandIndex, constant, count);
    const hit = addEdge(guardBlock, hitBlock);
    hit.weight = count;
    hit.origin = getSiteOutcome(call, String(value));
    addGuard(module, chain, constant, hit, (remainingCount -= count));
  }
  const promotedValues = new Set(versions.map(({ value }) => value));
  const values = profile.values.filter(({ value }) => !promotedValues.has(value));
  setValueProfile(module.metadata, call, { ...profile, total: remainingCount, values });
}

/** Splits off a join block after `call`, with a phi that merges the results of `call` and its future clones. */
function createJoinBlock(call: Instruction): void {
  // A `musttail` call needs no join block: each clone includes the following `ret`.
  if (getCallSite(call).tail === 'musttail') return;
  const block = call.parent;
  if (!block.previous) keepAllocasStatic(call);
  const joinBlock = call.next ? splitBlock(call.next, 'chain.join') : splitEdge(block.successors[0], 'chain.join');
  if (call.type === VOID || call.useCount === 0) return;
  const phi = joinBlock.insert(withName(deriveName(call, 'result'), makePhi(call.type)), joinBlock.first);
  call.replaceUses(phi);
  phi.addOperand(call);
}

/** Moves static allocas that follow `call` to the top of the entry block, so that the split keeps them static. */
function keepAllocasStatic(call: Instruction): void {
  for (let instruction = call.next, next; instruction; instruction = next) {
    next = instruction.next;
    const isStatic = instruction.op === 'alloca' && instruction.operands.every(({ kind }) => kind === 'constant');
    if (isStatic && !instruction.hasFlag('inalloca')) call.parent.insert(instruction, call.parent.first);
  }
}

function specializeCallOperand(
  module: LlvmModule,
  call: Instruction,
  operandIndex: number,
  constant: Constant,
  count: number,
): void {
  call.setOperand(operandIndex, constant);
  call.attachments = filterAttachments(call.attachments, (kind) => !INDIRECT_CALL_METADATA_KINDS.has(kind));
  if (operandIndex !== 0) return;
  setWeights(module.metadata, call, [count]);
  removeKcfiBundle(call);
  ensureDirectCallLocation(module, call);
}

/** The guard compares the exact address, which subsumes the `kcfi` type check. */
function removeKcfiBundle(call: Instruction): void {
  const site = getCallSite(call);
  const bundleIndex = site.bundles.findIndex(({ tag }) => tag === 'kcfi');
  if (bundleIndex < 0) return;
  const firstOperandIndex = site.bundles
    .slice(0, bundleIndex)
    .reduce((sum, { size }) => sum + size, 1 + site.argumentAttributes.length);
  call.setOperands(call.operands.toSpliced(firstOperandIndex, site.bundles[bundleIndex].size));
  call.detail = { ...site, bundles: site.bundles.toSpliced(bundleIndex, 1) } satisfies CallSite;
}
