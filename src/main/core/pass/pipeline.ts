import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { FunctionPass, Options, PassContext } from './pass.ts';

interface PipelineMember<O extends Options> {
  name: string;
  summary: string;
  /** The boolean options that must all be true for the member to run in its pipeline. Ignored if the member runs alone. */
  enabledBy?: readonly (keyof O)[];
}

/** One traversal of a function. It has several members if their candidates are ranked or rewritten together. */
export interface PipelineStage<O extends Options, State, Name extends string = string> {
  members: readonly (PipelineMember<O> & { name: Name })[];
  /** Applies the members in `enabledNames`, which is not empty. Returns whether the function changed. */
  run(state: State, enabledNames: readonly Name[]): boolean;
}

interface PipelineDefinition<O extends Options, M extends Module, State> extends Omit<
  FunctionPass<O, M>,
  'scope' | 'run' | 'members'
> {
  /** Returns the state that the stages share, such as a size budget, or null to skip `func`. */
  createState(func: Func, context: PassContext<O, M>, isSingleMember: boolean): State | null;
  /** Whether block counts are recomputed after each stage that changes the function. Otherwise stages update them. */
  recomputesCounts: boolean;
  stages: readonly PipelineStage<O, State>[];
}

/** Returns a pass that runs `stages` in order. Its `members` are passes that each run one transformation alone. */
export function definePipeline<O extends Options, M extends Module, State>(
  definition: PipelineDefinition<O, M, State>,
): FunctionPass<O, M> {
  const { createState, recomputesCounts, stages, ...passInfo } = definition;
  const updateCounts = (func: Func, context: PassContext<O, M>): void => {
    if (recomputesCounts) context.getAnalyses(func).ensureCounts();
  };

  const runAllStages = (func: Func, context: PassContext<O, M>): boolean => {
    const state = createState(func, context, false);
    if (state === null) return false;
    let changed = false;
    for (const stage of stages) {
      const names = stage.members
        .filter(({ enabledBy = [] }) => enabledBy.every((option) => context.options[option]))
        .map(({ name }) => name);
      if (names.length === 0 || !context.runMembers(names, func, () => stage.run(state, names))) continue;
      updateCounts(func, context);
      changed = true;
    }
    return changed;
  };

  const createMemberPass = (
    stage: PipelineStage<O, State>,
    { name, summary }: PipelineMember<O>,
  ): FunctionPass<O, M> => ({
    ...passInfo,
    scope: 'function',
    name,
    summary,
    run(func, context) {
      const state = createState(func, context, true);
      if (state === null || !stage.run(state, [name])) return false;
      context.getAnalyses(func).invalidate();
      updateCounts(func, context);
      return true;
    },
  });

  const members = stages.flatMap((stage) => stage.members.map((member) => createMemberPass(stage, member)));
  return { ...passInfo, scope: 'function', run: runAllStages, members };
}
