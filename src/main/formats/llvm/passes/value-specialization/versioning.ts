import { computeBenefit } from '../../../../../shared/cost-estimate.ts';
import { assertDefined } from '../../../../core/errors.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { LegalityFailure } from '../../../../core/pass/legality.ts';
import { sumCounts } from '../../../../core/profile/profile.ts';
import { deriveName, splitBlock, splitEdge } from '../../../../core/transform/blocks.ts';
import { cloneBlocks } from '../../../../core/transform/clone.ts';
import { repairClonedValues } from '../../../../core/transform/repair-ssa.ts';
import { getNonDuplicableReason } from '../../analysis/effects.ts';
import { withAttachment } from '../../ir/attachments.ts';
import { makeBinary, makeCompare, makeFreeze } from '../../ir/build.ts';
import type { LlvmModule } from '../../module.ts';
import { estimateBlockSize, estimateCodeSize } from '../../transform/code-size.ts';
import { isStaticAlloca } from '../../transform/frame.ts';
import { scaleCounts } from '../../transform/scale-profile.ts';
import { printValue } from '../../writer/instruction.ts';
import { tryAcceptCandidate } from '../profitability.ts';
import { Emitter } from '../specialize/emitter.ts';
import { planVersion, type Version } from './cost-model.ts';
import { insertValueGuard, MAX_HIT_PROBABILITY } from './guard.ts';
import { forgetRecordedValues, type Assumption } from './inputs.ts';
import type { ValueSpecializationContext } from './options.ts';

const MAX_ASSUMPTIONS = 6;
/** A version must save this fraction of the instructions that it executes, and twice what its guard costs. */
const MIN_GAIN_FRACTION = 0.05;

/** A function's body or a loop. */
export interface VersioningRegion {
  /** In reverse postorder. */
  blocks: readonly Block[];
  /** The only edge into a loop. Null for a function. */
  entry: Edge | null;
}

/**
 * Puts a chain of versions before `region`, each for some of `candidates`, which are defined before it. Requires counts.
 * Returns the modified blocks.
 */
export function versionRegion(
  func: Func,
  region: VersioningRegion,
  candidates: Assumption[][],
  context: ValueSpecializationContext,
): Block[] {
  const { module } = context;
  const versions = planVersions(module, region, candidates, context.options.minFraction);
  if (versions.length === 0) return [];
  const anchor = region.blocks[0];
  const failure = findCloningFailure(module, region, context.options.maxSize);
  if (failure) {
    context.emitRemark(func.name, { kind: 'missed', weight: computeBenefit(versions[0].estimate), anchor, ...failure });
    return [];
  }
  const acceptedVersions = versions.filter(({ assumptions, estimate }) => {
    const description = `Versioning the ${region.entry ? 'loop' : 'function'} for ${formatConditions(assumptions).join(' and ')}`;
    return tryAcceptCandidate(context, func, { anchor, code: 'versioned', description, estimate });
  });
  if (acceptedVersions.length === 0) return [];

  const sourceKey = `${func.name}:${anchor.label} values`;
  const { entry: firstEntry, blocks } = isolateRegion(func, region);
  let entry = firstEntry;
  let remainingFraction = 1;
  return acceptedVersions.flatMap((version) => {
    const hitProbability = Math.min(version.fraction / remainingFraction, MAX_HIT_PROBABILITY);
    remainingFraction = Math.max(remainingFraction - version.fraction, Number.EPSILON);
    entry = splitEdge(entry, deriveName(blocks[0], 'test')).successors[0];
    for (const { variable } of version.assumptions) forgetRecordedValues(module, variable);
    return addVersion(module, { entry, blocks }, version, { sourceKey, hitProbability });
  });
}

/** One version for the most frequent values that matter. If only one variable does, one for each of its values. */
function planVersions(
  module: LlvmModule,
  { blocks, entry }: VersioningRegion,
  candidates: Assumption[][],
  minFraction: number,
): Version[] {
  const plan = (assumptions: readonly Assumption[]): Version =>
    planVersion(module, blocks, (entry ?? blocks[0]).count, assumptions);
  const getBenefit = ({ estimate }: Version): number => computeBenefit(estimate);
  const alternatives = candidates
    .map(([assumption]) => plan([assumption]))
    .filter((version) => version.estimate.removedInstructions > 0);
  const [first, ...others] = alternatives.sort((a, b) => getBenefit(b) - getBenefit(a)).slice(0, MAX_ASSUMPTIONS);
  if (alternatives.length === 0) return [];
  const best = others.reduce((current, { assumptions }) => {
    const extended = plan([...current.assumptions, ...assumptions]);
    return extended.fraction >= minFraction && getBenefit(extended) > getBenefit(current) ? extended : current;
  }, first);
  const otherValues =
    best === first ? (candidates.find(([assumption]) => assumption === first.assumptions[0])?.slice(1) ?? []) : [];
  const executedCount = sumCounts(blocks.map((block) => block.count * estimateBlockSize(block)));
  return [best, ...otherValues.map((assumption) => plan([assumption]))].filter(
    (version) =>
      getBenefit(version) >
      Math.max(MIN_GAIN_FRACTION * executedCount * version.fraction, version.estimate.addedInstructions),
  );
}

function findCloningFailure(module: LlvmModule, { blocks }: VersioningRegion, maxSize: number): LegalityFailure | null {
  const size = estimateCodeSize(blocks);
  if (!(size <= maxSize))
    return {
      code: 'too-large',
      reason: `A version would have about ${Math.round(size)} instructions, above the limit of ${maxSize}.`,
    };
  for (const block of blocks) {
    if (block.addressTaken) return { code: 'not-copyable', reason: `The address of block ${block.label} is taken.` };
    for (const blocker of block.getInstructions()) {
      const description = getNonDuplicableReason(module, blocker);
      if (description)
        return { code: 'not-copyable', reason: `A version would have to clone ${description}.`, blocker };
    }
  }
  return null;
}

/** Moves a function's body out of its entry block, except for the static allocas, which the versions share. */
function isolateRegion(func: Func, { entry, blocks }: VersioningRegion): { entry: Edge; blocks: readonly Block[] } {
  if (entry) return { entry, blocks };
  const head = func.entry;
  const instructions = head.getInstructions();
  const first = assertDefined(
    instructions.find((instruction): boolean => !isStaticAlloca(instruction)),
    'terminator',
  );
  for (const alloca of instructions.filter(isStaticAlloca)) head.insert(alloca, first);
  const body = splitBlock(first, deriveName(head, 'generic'));
  return { entry: head.successors[0], blocks: [body, ...blocks.slice(1)] };
}

/** `entry` must be the only edge of a block with nothing but a jump. */
function addVersion(
  module: LlvmModule,
  { entry, blocks }: { entry: Edge; blocks: readonly Block[] },
  { assumptions, constants, unrolledExits }: Version,
  { sourceKey, hitProbability }: { sourceKey: string; hitProbability: number },
): Block[] {
  const head = entry.from;
  const anchor = blocks[0].terminator;
  const emitter = new Emitter(head.terminator, anchor);
  // The original may never branch on a variable, which may then be poison.
  const test = assumptions
    .map(({ variable, constant }) => emitter.add(makeCompare('eq', emitter.add(makeFreeze(variable)), constant)))
    .reduce((left, right) => emitter.add(makeBinary('and', left, right)));

  // The clones keep the `noalias` scopes of the originals, since only one version executes.
  const clones = cloneBlocks(blocks, {
    destination: assertDefined(head.func, 'function'),
    before: head.next,
    tag: 'version',
  });
  const getClone = (block: Block): Block => assertDefined(clones.blocks.get(block), 'clone');
  const phiInputs = entry.to.getPhis().map((phi) => phi.operands[entry.predecessorIndex]);
  const guard = { test, conditions: formatConditions(assumptions), sourceKey, hitProbability, anchor };
  insertValueGuard(module, entry, getClone(entry.to), guard, () => assertDefined(phiInputs.shift(), 'phi input'));
  repairClonedValues(clones);

  const clonedBlocks = [...clones.blocks.values()];
  for (const clone of clonedBlocks.flatMap((block) => block.getInstructions()))
    clone.operands.forEach((operand, index) => clone.setOperand(index, constants.get(operand) ?? operand));
  // LLVM disables unrolling on the loops that it has already unrolled or vectorized for an unknown trip count.
  for (const { terminator } of unrolledExits.flatMap((exit) => clones.blocks.get(exit) ?? []))
    terminator.attachments = withAttachment(terminator.attachments, 'llvm.loop', null);
  scaleCounts(module.metadata, clonedBlocks, hitProbability);
  scaleCounts(module.metadata, blocks, 1 - hitProbability);
  return [head, ...clonedBlocks, ...clonedBlocks.flatMap(({ successors }) => successors.map(({ to }) => to))];
}

function formatConditions(assumptions: readonly Assumption[]): string[] {
  return assumptions.map(({ variable, constant }) => `${printValue(variable)} == ${constant.text}`);
}
