import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Pair } from '../../../shared/profiles.ts';
import { useModules } from '../../state/modules.ts';
import { useLayout } from '../../state/layout.ts';
import { useViewState } from '../../state/view-state.ts';
import type { DifferenceKind } from './differences.ts';
import { useProfiles } from './profiles.ts';

/** The two profiles and the kind of difference that the Compare tab shows. */
export const useProfilePair = defineStore('profile-pair', () => {
  const layout = useLayout();
  const modules = useModules();
  const profiles = useProfiles();
  const selectedPair = useViewState<Pair | null>('compare.pair', null);
  const kind = useViewState<DifferenceKind>('compare.kind', 'functions');

  const isStoredProfile = (profileId?: number | null): profileId is number =>
    profiles.items.some(({ id }) => id === profileId);
  /** ID of the profile that was active when the head step ran. */
  const headStepProfileId = computed(() => (modules.headIndex > 0 ? modules.steps[modules.headIndex].profileId : null));
  const preferredIds = computed(() =>
    [
      ...new Set([headStepProfileId.value, profiles.active?.id, ...profiles.items.map(({ id }) => id).reverse()]),
    ].filter(isStoredProfile),
  );

  /** Null if the module has fewer than two profiles. */
  const pair = computed((): Pair | null => {
    if (selectedPair.value?.every(isStoredProfile)) return selectedPair.value;
    const [first, second] = preferredIds.value;
    return second === undefined ? null : [first, second];
  });

  /** Sets `side` (0 or 1) to `profileId`. If the other side has that profile, swaps the sides. */
  function selectProfile(side: number, profileId: number): void {
    if (!pair.value) return;
    const otherId = pair.value[1 - side] === profileId ? pair.value[side] : pair.value[1 - side];
    selectedPair.value = side === 0 ? [profileId, otherId] : [otherId, profileId];
  }

  function showComparison(profileId: number, differenceKind: DifferenceKind): void {
    selectedPair.value = [preferredIds.value.find((otherId) => otherId !== profileId) ?? profileId, profileId];
    kind.value = differenceKind;
    layout.tabs.centre = 'compare';
  }

  return { pair, kind, headStepProfileId, selectProfile, showComparison };
});
