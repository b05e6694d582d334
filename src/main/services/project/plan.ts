import {
  BUILD_OPTION_NAMES,
  BUILD_OPTIONS,
  CHOICE_CATEGORIES,
  type BuildOption,
  type ChoiceCategory,
} from '../../../shared/build-options.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';

/** One way in which a build differs from PGO with LTO. */
export interface Choice {
  title: string;
  category: ChoiceCategory;
  /** The steps that a build starts with. */
  getSteps?(artifactName: string): readonly StepRequest[];
  /** A step that the search adds to every artifact. */
  step?: StepRequest;
  options?: readonly BuildOption[];
}

/** Steps run in this order. The empty plan is PGO with LTO alone. */
export type Plan = readonly Choice[];

export function createOptionChoice(option: BuildOption): Choice {
  const { title, category } = BUILD_OPTIONS[option];
  return { title, category, options: [option] };
}

/** Keeps `plan` in the order in which gains are reported, with BOLT after the options whose code it rewrites. */
export function addChoice(plan: Plan, choice: Choice): Plan {
  const getRank = ({ category, options }: Choice): number =>
    CHOICE_CATEGORIES.indexOf(category) + (options?.includes('bolt') ? 0.5 : 0);
  return [...plan, choice].sort((a, b) => getRank(a) - getRank(b));
}

export function listPlanSteps(plan: Plan, artifactName: string): StepRequest[] {
  return plan.flatMap((choice) => choice.getSteps?.(artifactName) ?? choice.step ?? []);
}

/** The order is fixed, so that equal sets of options share cache entries. */
export function listPlanOptions(plan: Plan): BuildOption[] {
  return BUILD_OPTION_NAMES.filter((name) => plan.some(({ options }) => options?.includes(name)));
}
