import type { StepRequest } from '../../../shared/pass-description.ts';
import { InputError } from '../../core/errors.ts';
import { insertChanges } from '../../store/changes.ts';
import { selectModuleOfStep, type StoredModule } from '../../store/modules.ts';
import { insertRemarks } from '../../store/remarks.ts';
import { insertStep } from '../../store/steps.ts';
import type { Store } from '../../store/store.ts';
import { syncTranslations } from '../../store/translations.ts';
import type { Preview } from './preview.ts';
import { readTranslations } from './translation-states.ts';

interface UnsavedStep {
  /** As it was when `preview` started. */
  module: StoredModule;
  parent: number;
  request: StepRequest;
  preview: Preview;
}

/**
 * Stores a step and returns its ID. `attachToBranch` runs in the same transaction, and must make the step the tip of a
 * branch. It returns false if a concurrent change prevents that.
 */
export function saveStep(
  store: Store,
  { module, parent, request, preview }: UnsavedStep,
  attachToBranch: (step: number) => boolean,
): number {
  const { module: result, changed, remarks } = preview;
  const changes = result.getChanges();
  const changedFunctions = result.listFunctions().filter(({ name }) => changed.has(name));
  const translations = readTranslations(result, changedFunctions);
  return store.transaction(() => {
    const { profileId } = selectModuleOfStep(store, parent);
    const step = insertStep(store, { module: module.id, parent, request, profileId });
    if (profileId !== module.profileId || !attachToBranch(step)) {
      throw new InputError({
        file: store.file,
        cause: `another task or process changed ${module.name} while this step ran, so the step was not saved`,
        hint: 'Apply the step again.',
      });
    }
    insertChanges(store, step, changes);
    insertRemarks(store, step, remarks);
    for (const name of changed) syncTranslations(store, step, name, translations.get(name) ?? []);
    return step;
  });
}
