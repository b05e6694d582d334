import { formatPlural } from '../../../../../shared/plural.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { getBiasedCondition, type BiasedCondition } from './biased-conditions.ts';
import { PathWalk } from './path-walk.ts';
import type { ChrScope } from './scope.ts';
import { formatProbability, type FunctionAnalyses } from './function-analyses.ts';
import type { RemarkCode } from '../../../../core/pass/remark-codes.ts';

/** If a path with this many conditions has no gain, none starts in its first half: that would take cubic time. */
const MIN_LONG_PATH_CONDITIONS = 24;
/** Per execution. To save more, over 30 comparisons would have to fold into one. */
const MAX_PLAUSIBLE_GAIN = 64;

/** Returns disjoint scopes along hot paths, in reverse postorder. Emits a missed remark for each rejected condition. */
export function findPathScopes(analyses: FunctionAnalyses): ChrScope[] {
  const scopes: ChrScope[] = [];
  /** For each block that overlaps a scope, the first instruction after that scope, or null if there is none. */
  const firstUnclaimedByBlock = new Map<Block, Instruction | null>();
  const skippedConditionals = new Set<Instruction>();
  for (const block of analyses.blocksInRpo) {
    if (!analyses.context.isBlockInScope(block)) continue;
    let instruction = firstUnclaimedByBlock.has(block)
      ? firstUnclaimedByBlock.get(block)
      : block.count > 0 && (analyses.context.collectsRemarks || analyses.isHot(block))
        ? block.first
        : null;
    while (instruction) {
      const condition = skippedConditionals.has(instruction)
        ? null
        : getBiasedCondition(analyses.context.module, instruction);
      const scope =
        condition &&
        tryCreateScope(analyses, condition, skippedConditionals, (candidateBlock) =>
          firstUnclaimedByBlock.has(candidateBlock),
        );
      instruction = instruction.next;
      if (!scope) continue;
      scopes.push(scope);
      const lastConditional = scope.conditions[scope.conditions.length - 1].conditional;
      for (const claimedBlock of scope.blocks.keys())
        firstUnclaimedByBlock.set(claimedBlock, claimedBlock === lastConditional.block ? lastConditional.next : null);
      instruction = firstUnclaimedByBlock.get(block);
    }
  }
  return scopes;
}

function tryCreateScope(
  analyses: FunctionAnalyses,
  { conditional, bias }: BiasedCondition,
  skippedConditionals: Set<Instruction>,
  isClaimed: (block: Block) => boolean,
): ChrScope | null {
  const { options } = analyses.context;
  const { count } = conditional.parent;
  const emitMissedRemark = (
    code: RemarkCode,
    reason: string,
    value: number,
    threshold: number,
    blocker?: Instruction,
  ): null => {
    analyses.emitRemark({
      kind: 'missed',
      code,
      reason,
      value,
      threshold,
      blocker,
      weight: count,
      anchor: conditional,
    });
    return null;
  };
  if (conditional.operands[0].kind === 'constant') {
    return emitMissedRemark(
      'constant-condition',
      'The condition is constant. Run `simplify` to fold it.',
      bias,
      options.bias,
    );
  }
  if (bias >= options.bias && analyses.isOrderDependent(conditional)) {
    const reason = 'The condition depends on the address of a symbol that the linker may make equal to another one.';
    return emitMissedRemark('not-hoistable', reason, bias, options.bias);
  }
  if (!analyses.getCandidateCondition(conditional)) {
    const reason = `The bias is ${formatProbability(bias)}, below the threshold of ${formatProbability(options.bias)}.`;
    return emitMissedRemark('not-biased', reason, bias, options.bias);
  }
  if (!analyses.isHot(conditional.parent)) {
    const [executionCount, hotCountThreshold] = [Math.round(count), Math.ceil(analyses.hotCountThreshold)];
    return emitMissedRemark(
      'not-hot',
      `The condition is biased but executed ${formatPlural(executionCount, 'time')}, below the hot count threshold of ${hotCountThreshold}.`,
      executionCount,
      hotCountThreshold,
    );
  }

  const minGain = analyses.getMinGain('path', count);
  if (minGain > MAX_PLAUSIBLE_GAIN) {
    const reason = `The condition executes too rarely in this function: merging would have to save ${Math.round(minGain)} ${analyses.gainModel.unit} per execution.`;
    return emitMissedRemark('no-gain', reason, MAX_PLAUSIBLE_GAIN, minGain);
  }

  const walk = new PathWalk(analyses, conditional, isClaimed);
  const prefixGains = walk.conditions.map((_, i) =>
    i === 0 ? -Infinity : analyses.computeGain(walk.conditions.slice(0, i + 1)),
  );
  const maxGain = prefixGains.reduce((a, b) => Math.max(a, b), -Infinity);
  if (maxGain >= minGain) return walk.buildScope(walk.conditions.slice(0, prefixGains.indexOf(maxGain) + 1));
  walk.hoister.eraseDeadInstructions();
  if (walk.conditions.length >= MIN_LONG_PATH_CONDITIONS)
    for (const condition of walk.conditions.slice(0, walk.conditions.length / 2))
      skippedConditionals.add(condition.conditional);
  if (walk.conditions.length < 2) {
    const { code, reason, blocker } = walk.stopReason;
    return emitMissedRemark(
      code,
      `The bias is ${formatProbability(bias)}, but merging requires two biased conditions, and ${reason}.`,
      1,
      2,
      blocker,
    );
  }
  const reason = `The net gain of merging is ${maxGain.toFixed(2)} ${analyses.gainModel.unit} per execution, below the minimum of ${Number(minGain.toFixed(2))}.`;
  return emitMissedRemark('no-gain', reason, maxGain, minGain);
}
