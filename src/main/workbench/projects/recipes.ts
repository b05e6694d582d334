import { isDeepStrictEqual } from 'node:util';
import type { ArtifactRecipe, BuildResult } from '../../../shared/project.ts';
import { assertDefined } from '../../core/errors.ts';
import { selectBuild } from '../../store/builds.ts';
import { selectModule, selectModuleOfStep } from '../../store/modules.ts';
import {
  selectArtifactOfModule,
  selectExperiments,
  type StoredArtifact,
  type StoredExperiment,
} from '../../store/projects.ts';
import type { Store } from '../../store/store.ts';
import { buildRecipe } from '../history/reproduction.ts';

/** Returns the code and steps of the artifact's module at `step`, which defaults to its head. */
export function getArtifactRecipe(
  store: Store,
  { name, module }: Omit<StoredArtifact, 'project'>,
  step = selectModule(store, module).head,
): ArtifactRecipe {
  const { digest } = assertDefined(selectBuild(store, module), `build of module ${module}`);
  return { artifact: name, digest, steps: buildRecipe(store, step).steps };
}

export function hasBuiltRecipe({ recipes }: StoredExperiment, recipe: ArtifactRecipe): boolean {
  return recipes.some((builtRecipe) => isDeepStrictEqual(builtRecipe, recipe));
}

/** Returns the newest build of exactly the code at `step`, if its module belongs to a project. */
export function findBuildOfStep(store: Store, step: number): BuildResult | undefined {
  const artifact = selectArtifactOfModule(store, selectModuleOfStep(store, step).id);
  if (!artifact) return undefined;
  const recipe = getArtifactRecipe(store, artifact, step);
  return selectExperiments(store, artifact.project).find((experiment) => hasBuiltRecipe(experiment, recipe))?.result;
}
