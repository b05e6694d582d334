import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { AppliedStep } from '../../../shared/api/steps.ts';
import type { OptionValue, PassDescription, StepRequest } from '../../../shared/pass-description.ts';
import type { Remark } from '../../../shared/remark.ts';
import { callApi } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useActivity } from '../../state/activity.ts';
import { useCommand } from '../../state/commands.ts';
import { useLayout } from '../../state/layout.ts';
import { useNotices } from '../../state/notices.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import { withKebabCaseKeys } from '../../../shared/option-names.ts';

/** Keyed by `pass.option`. */
export type Settings = Record<string, OptionValue>;

export const usePasses = defineStore('passes', () => {
  const activity = useActivity();
  const layout = useLayout();
  const modules = useModules();
  const notices = useNotices();
  const selection = useSelection();

  const passesQuery = useQuery('listPasses', () => ({}));
  /** Passes that support the current module's format. */
  const available = computed(() => passesQuery.data?.filter(({ format }) => format === modules.current?.format) ?? []);
  const settingsByModule = shallowRef<Record<number, Settings>>({});
  /** Options that the user has overridden for the current module. */
  const settings = computed({
    get: (): Settings => withKebabCaseKeys((modules.current && settingsByModule.value[modules.current.id]) ?? {}),
    set(value) {
      if (modules.current) settingsByModule.value = { ...settingsByModule.value, [modules.current.id]: value };
    },
  });
  /** The `pass.option` key of the field to show and focus. */
  const optionToFocus = ref<string | null>(null);

  const previewRequest = shallowRef<StepRequest | null>(null);
  /** The previewed step. It is recomputed whenever an option changes. */
  const previewed = computed(() =>
    previewRequest.value && modules.head ? { step: modules.head, request: mergeSettings(previewRequest.value) } : null,
  );
  /** Whether previews verify each function after every pass. */
  const verifyEach = ref(false);
  const outcome = useQuery(
    'previewStep',
    () => previewed.value && { ...previewed.value, verifyEach: verifyEach.value },
    'Previewing',
  );

  function filterSettings(predicate: (key: string) => boolean): Settings {
    return Object.fromEntries(Object.entries(settings.value).filter(([key]) => predicate(key)));
  }

  /** Returns the pass whose options apply to the pass `name`: its pipeline if it is a member, else itself. */
  function findOptionOwner(name: string): PassDescription | undefined {
    return available.value.find((pass) => [pass, ...pass.members].some((candidate) => candidate.name === name));
  }

  function getPassSettings(names: readonly string[]): Settings {
    const ownerNames = names.map((name) => findOptionOwner(name)?.name);
    return filterSettings((key) => ownerNames.includes(key.split('.')[0]));
  }

  /** An undefined `value` restores the default. */
  function setOption(key: string, value: OptionValue | undefined): void {
    settings.value =
      value === undefined ? filterSettings((other) => other !== key) : { ...settings.value, [key]: value };
  }

  function resetSettings(pass: string): void {
    settings.value = filterSettings((key) => !key.startsWith(`${pass}.`));
  }

  /** Returns `request` with the overridden options of its passes added. */
  function mergeSettings(request: StepRequest): StepRequest {
    return { ...request, settings: { ...getPassSettings(request.passes), ...request.settings } };
  }

  /** Previews `request` without storing a step. */
  function previewStep(request: StepRequest): void {
    const name = request.function;
    if (name !== undefined && name !== selection.functionName) selection.selectFunction(name);
    if (!previewRequest.value) layout.tabs.bottom = 'remarks';
    previewRequest.value = request;
    layout.tabs.centre = 'diff';
  }

  /** Returns the `pass.option` key of the option that determined the remark's outcome, if any. */
  function findControllingOption({ pass, code }: Remark): string | undefined {
    const owner = findOptionOwner(pass);
    const options = Object.entries(owner?.options ?? {});
    const [name] = options.find(([, { remarkCodes }]) => remarkCodes?.includes(code)) ?? [];
    return owner && name && `${owner.name}.${name}`;
  }

  /** Focuses the option that determined `remark` and previews its pass, so that each edit shows its effect. */
  function editControllingOption(remark: Remark): void {
    if (!previewRequest.value?.passes.includes(remark.pass))
      previewStep({ passes: [remark.pass], function: remark.function });
    layout.tabs.right = 'passes';
    optionToFocus.value = findControllingOption(remark) ?? null;
  }

  function discardPreview(): void {
    previewRequest.value = null;
  }

  watch(
    () => outcome.failure,
    (failure) => failure?.kind === 'cancelled' && discardPreview(),
  );
  watch(() => modules.head, discardPreview, { flush: 'sync' });
  watch(
    () => selection.functionName,
    () => previewRequest.value?.function === undefined || discardPreview(),
    { flush: 'sync' },
  );

  /** Applies `request` with the overridden options, then shows the diff, or the remarks. Returns false on failure. */
  async function applyStep(request: StepRequest): Promise<boolean> {
    const module = modules.currentId;
    if (module === null) return false;
    let hasSucceeded = false;
    await activity.runTask(`Running ${request.passes.join(', ')}`, async (task) => {
      const step = await callApi('applyStep', { module, request: mergeSettings(request) }, task);
      const name = selection.functionName;
      const changingStepIds = name === null ? [] : await callApi('listStepsChangingFunction', { step: step.id, name });
      await modules.refreshModules();
      notices.showWarnings(step.warnings);
      if (module === modules.currentId) showStepResult(request, step, changingStepIds.includes(step.id));
      hasSucceeded = true;
    });
    return hasSucceeded;
  }

  function showStepResult(request: StepRequest, step: AppliedStep, hasChangedSelection: boolean): void {
    layout.tabs.bottom = 'remarks';
    if (!step.hasChanges) {
      // No step stores the remarks, so show those of the cached preview.
      if (step.appliedCount + step.missedCount > 0) previewRequest.value = request;
      const explanation =
        step.missedCount > 0 ? 'See the missed remarks for the reasons.' : 'The pass found no candidate.';
      return notices.showNotice('info', `Nothing changed, so no step was added. ${explanation}`);
    }
    if (!hasChangedSelection && step.hottestChangedFunction !== null)
      selection.selectFunction(step.hottestChangedFunction);
    layout.tabs.centre = 'diff';
    const messages = [
      step.changedFunctionCount > 1 && `Changed ${formatCountWithNoun(step.changedFunctionCount, 'function')}.`,
      step.newBranchName !== null && `Started the branch "${step.newBranchName}". History keeps the undone steps.`,
    ].filter(Boolean);
    if (messages.length > 0) notices.showNotice('info', messages.join(' '));
  }

  useCommand('discardPreview', discardPreview, () => previewed.value !== null);
  useCommand(
    'applyPreview',
    () => previewed.value && applyStep(previewed.value.request),
    () => !activity.busy && previewed.value !== null && !!outcome.data?.hasChanges,
  );

  return {
    available,
    settingsByModule,
    settings,
    optionToFocus,
    previewed,
    outcome,
    verifyEach,
    getPassSettings,
    setOption,
    resetSettings,
    findControllingOption,
    editControllingOption,
    previewStep,
    discardPreview,
    applyStep,
  };
});
