import { isDeepStrictEqual } from 'node:util';
import { BUILD_OPTIONS, CHOICE_CATEGORIES, type BuildOption } from '../../../shared/build-options.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { Trial } from '../../../shared/search.ts';
import { ignoreInputError } from '../../platform/process.ts';
import { compareVariants, type ComparisonResult } from './compare-variants.ts';
import { addChoice, type Choice, type Plan } from './plan.ts';
import type { PlanBuilder } from './plan-builder.ts';
import { DEFAULT_PROJECT_STEPS } from './run-passes.ts';
import { searchPlan, type SearchRequest } from './search/search.ts';

const DEFAULT_PIPELINE: Choice = {
  title: 'Default pipeline',
  category: 'passes',
  getSteps: () => DEFAULT_PROJECT_STEPS,
};

export interface TuningRequest extends Omit<SearchRequest, 'fixedPlan' | 'defaultPipeline' | 'deadlineMs'> {
  /** The plan that has been built. */
  plan: Plan;
  shouldSearch: boolean;
  budgetSeconds: number;
}

/** Returns the plan with the steps of `getSteps` and `options`, as one choice for each category. */
export function createInitialPlan(
  artifactNames: readonly string[],
  getSteps: (name: string) => readonly StepRequest[],
  options: readonly BuildOption[],
): Plan {
  const isDefault = artifactNames.every((name) => isDeepStrictEqual(getSteps(name), DEFAULT_PROJECT_STEPS));
  const hasSteps = artifactNames.some((name) => getSteps(name).length > 0);
  const optionChoices = CHOICE_CATEGORIES.filter((category) => category !== 'passes').map((category) => {
    const names = options.filter((name) => BUILD_OPTIONS[name].category === category);
    return { title: names.map((name) => BUILD_OPTIONS[name].title).join(', '), category, options: names };
  });
  return [
    ...(isDefault
      ? [DEFAULT_PIPELINE]
      : hasSteps
        ? [{ title: 'Your steps', category: 'passes' as const, getSteps }]
        : []),
    ...optionChoices.filter((choice) => choice.options.length > 0),
  ];
}

/** Searches for a faster plan if asked to, and compares the result with the simpler builds, within the budget. */
export async function tunePlan(
  builder: PlanBuilder,
  request: TuningRequest,
): Promise<ComparisonResult & { trials: Trial[] }> {
  const { project } = builder;
  const { plan, shouldSearch, command } = request;
  const deadlineMs = performance.now() + request.budgetSeconds * 1000;
  const fixedPlan = plan.filter((choice) => !shouldSearch || choice !== DEFAULT_PIPELINE);
  const defaultPipeline = fixedPlan.length < plan.length ? DEFAULT_PIPELINE : null;
  const found = shouldSearch
    ? await project.timeStage('search', () =>
        searchPlan(builder, { ...request, fixedPlan, defaultPipeline, deadlineMs }),
      )
    : { plan, offers: [], trials: [] };
  return project.timeStage('compare', async () => {
    // If the search kept nothing, the comparison still says how the first build did.
    const finalPlan = found.plan.length > 0 ? found.plan : plan;
    const offerBuilds = await Promise.all(
      found.offers.map((offer) => builder.build(addChoice(finalPlan, offer)).catch(ignoreInputError)),
    );
    const offers = found.offers.filter((_, index) => offerBuilds[index]);
    const comparisonRequest = { plan: finalPlan, fixedCount: fixedPlan.length, offers, command, deadlineMs };
    return { ...(await compareVariants(builder, comparisonRequest)), trials: found.trials };
  });
}
