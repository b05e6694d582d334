import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { FunctionPass } from '../../../../core/pass/pass.ts';
import type { LlvmModule } from '../../module.ts';
import { estimateCodeSize } from '../../transform/code-size.ts';
import { simplifyFunction } from '../../transform/simplify/index.ts';
import { canTransformProbedFunction, hasProbeResults } from '../probed-functions.ts';
import { specializeDivisors } from './divisors.ts';
import { collectAssumptions, type Assumption } from './inputs.ts';
import {
  PASS_NAME,
  VALUE_SPECIALIZATION_OPTIONS,
  type ValueSpecializationContext,
  type ValueSpecializationOptions,
} from './options.ts';
import { versionRegion, type VersioningRegion } from './versioning.ts';

/** Each round analyzes the whole function again. */
const MAX_VERSIONED_REGIONS = 8;
/** LLVM inlines a smaller function without loops, and then sees the constant arguments itself. */
const MIN_FUNCTION_SIZE = 60;

export const valueSpecializationPass: FunctionPass<ValueSpecializationOptions, LlvmModule> = {
  scope: 'function',
  name: PASS_NAME,
  summary: 'Version functions, loops and divisions on the values that the probes recorded',
  options: VALUE_SPECIALIZATION_OPTIONS,
  supportsBlockSelection: true,
  needsProfile: true,
  shouldRunOn: hasProbeResults,
  run: specializeValues,
};

function specializeValues(func: Func, context: ValueSpecializationContext): boolean {
  if (!canTransformProbedFunction(func, context)) return false;
  const analyses = context.getAnalyses(func);
  const runPhase = (phase: () => Block[]): boolean => {
    analyses.ensureCounts();
    const modifiedBlocks = phase();
    if (modifiedBlocks.length === 0) return false;
    simplifyFunction(context.module, func, { blocks: modifiedBlocks });
    analyses.invalidate();
    return true;
  };
  const visitedEntries = new Set<Block>();
  let versionedCount = 0;
  while (versionedCount < MAX_VERSIONED_REGIONS && runPhase(() => versionNextRegion(func, visitedEntries, context)))
    versionedCount++;
  const hasSpecializedDivisors = context.options.divisors && runPhase(() => specializeDivisors(func, context));
  return hasSpecializedDivisors || versionedCount > 0;
}

/** Tries the function and then its loops from the outside in, so that a guard executes as rarely as possible. */
function versionNextRegion(func: Func, visitedEntries: Set<Block>, context: ValueSpecializationContext): Block[] {
  const { module, options } = context;
  const assumptions = collectAssumptions(module, func, options.minFraction);
  if (assumptions.length === 0) return [];
  const { loops, dominatorTree, reversePostorder } = context.getAnalyses(func);
  const shouldVisit = (entry: Block): boolean =>
    entry.count > 0 && context.isBlockInScope(entry) && !visitedEntries.has(entry);
  const tryRegion = (region: VersioningRegion, isAvailable: (variable: Assumption['variable']) => boolean): Block[] => {
    visitedEntries.add(region.blocks[0]);
    return versionRegion(
      func,
      region,
      assumptions.filter(([{ variable }]) => isAvailable(variable)),
      context,
    );
  };
  if (
    options.functions &&
    shouldVisit(func.entry) &&
    (loops.loops.length > 0 || estimateCodeSize(func.blocks) >= MIN_FUNCTION_SIZE)
  ) {
    const modifiedBlocks = tryRegion({ blocks: reversePostorder, entry: null }, ({ kind }) => kind === 'argument');
    if (modifiedBlocks.length > 0) return modifiedBlocks;
  }
  const positions = new Map(reversePostorder.map((block, index) => [block, index]));
  for (const loop of options.loops ? loops.loops.filter(({ header }) => shouldVisit(header)) : []) {
    const [entry, ...otherEntries] = loop.header.predecessors.filter(({ from }) => !loops.contains(loop, from));
    if (otherEntries.length > 0 || entry.from.terminator.op !== 'br') continue;
    const blocks = loops.getLoopBlocks(loop).sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
    const modifiedBlocks = tryRegion(
      { blocks, entry },
      (variable) => variable.kind === 'argument' || dominatorTree.dominates(variable.parent, entry.from),
    );
    if (modifiedBlocks.length > 0) return modifiedBlocks;
  }
  return [];
}
