import type { BuildOption, ChoiceCategory } from './build-options.ts';
import type { TimingComparison } from './measurement.ts';
import type { StepRequest } from './pass-description.ts';

export const TRIAL_STATUSES = ['running', 'kept', 'offered', 'dropped', 'identical', 'rejected', 'unfinished'] as const;

/** One choice that the search tried on top of the best build so far. */
export interface Trial {
  title: string;
  category: ChoiceCategory;
  status: (typeof TRIAL_STATUSES)[number];
  /** The time relative to the best build so far. An estimate from few rounds, and biased for a kept trial. */
  ratio: number | null;
  roundCount: number;
  /** Why the trial was rejected. */
  reason: string | null;
  stepsByArtifact: Record<string, StepRequest[]>;
  options: BuildOption[];
}

/** The change in time from one choice, added to those before it. The ratios multiply to that over PGO with LTO. */
export interface Contribution extends TimingComparison {
  title: string;
  category: ChoiceCategory;
}

/** An option that is not allowed, measured on top of the `hotbench` build. */
export interface Offer extends TimingComparison {
  option: BuildOption;
  addedMemoryBytes: number | null;
}
