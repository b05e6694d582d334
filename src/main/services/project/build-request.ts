import { BUILD_OPTIONS, isCategoryAllowed, type BuildOption, type Permission } from '../../../shared/build-options.ts';
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { ProjectCommands } from '../../../shared/project.ts';
import { InputError } from '../../core/errors.ts';
import type { TimeProfile } from '../samples/time-profile.ts';

export interface BuildRequest {
  directory: string;
  commands: ProjectCommands;
  /** Limits the search and the comparison that follow the first optimized build. 0 skips both. */
  budgetSeconds: number;
  /** The steps to run on the artifact `name`. */
  getSteps(name: string): readonly StepRequest[];
  /** If given, the build has exactly these options and steps. Otherwise the search chooses options and adds steps. */
  options?: readonly BuildOption[];
  permissions?: readonly Permission[];
  /** Artifacts with more bitcode than this are optimized by ThinLTO's units. */
  maxFullLtoBytes?: number;
  /** Receives the samples of the first optimized build, if perf could take them. */
  onTimeProfile?(timeProfile: TimeProfile): void;
}

export function checkPermissions({ options = [], permissions = [] }: BuildRequest): void {
  for (const option of options) {
    const { category } = BUILD_OPTIONS[option];
    if (isCategoryAllowed(category, permissions)) continue;
    const hint = `Add --allow ${category}, or remove the option from the recipe.`;
    throw new InputError({ cause: `the recipe has the build option ${option}, which is not allowed`, hint });
  }
}
