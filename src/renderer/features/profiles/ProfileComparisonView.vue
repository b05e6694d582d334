<script setup lang="ts">
import { ArrowLeftRight } from '@lucide/vue';
import { computed } from 'vue';
import type { Pair } from '../../../shared/profiles.ts';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatCountWithNoun, formatFullCount } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import QueryResult from '../../ui/QueryResult.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import SplitPanes from '../../ui/SplitPanes.vue';
import DifferenceList from './DifferenceList.vue';
import { DIFFERENCE_KINDS, collectDifferences, type Difference, type DifferenceKind } from './differences.ts';
import { useProfilePair } from './profile-pair.ts';
import { useProfiles } from './profiles.ts';
import ProfileDiffGraphView from './ProfileDiffGraphView.vue';

const props = defineProps<{ head: number; importStep: number; pair: Pair }>();

const profilePair = useProfilePair();
const modules = useModules();
const navigation = useNavigation();
const profiles = useProfiles();
const comparison = useQuery('compareProfiles', () => ({
  step: props.head,
  first: props.pair[0],
  second: props.pair[1],
}));

const getProfileName = (profileId: number): string => profiles.items.find(({ id }) => id === profileId)?.name ?? '';
const rows = computed(() => (comparison.data ? collectDifferences(comparison.data)[profilePair.kind] : []));
const labels = computed(() => DIFFERENCE_KINDS[profilePair.kind]);
const tabs = computed(() => {
  const titles = Object.entries(DIFFERENCE_KINDS).map(([kind, { tab }]) => {
    return [kind, `${tab} (${formatFullCount(comparison.data?.[kind as DifferenceKind].length ?? null)})`];
  });
  return Object.fromEntries(titles) as Record<DifferenceKind, string>;
});
/** Branch and call rows refer to the imported revision, because a step may have moved or cloned their sites. */
const step = computed(() =>
  profilePair.kind === 'branches' || profilePair.kind === 'calls' ? props.importStep : props.head,
);

function goToDifference({ name, block }: Difference): void {
  navigation.goTo({ function: name, block }, step.value);
}
</script>

<template>
  <div class="stack">
    <div class="bar">
      <template v-for="(label, side) in ['First profile', 'Second profile']" :key="label">
        <IconButton
          v-if="side > 0"
          :icon="ArrowLeftRight"
          label="Swap profiles"
          @click="profilePair.selectProfile(0, pair[1])"
        />
        <select
          class="field clip"
          :aria-label="label"
          :value="pair[side]"
          @change="profilePair.selectProfile(side, Number(($event.target as HTMLSelectElement).value))"
        >
          <option v-for="profile in profiles.items" :key="profile.id" :value="profile.id">{{ profile.name }}</option>
        </select>
      </template>
      <span class="grow" />
      <SegmentedControl v-model="profilePair.kind" label="Kind of difference" :choices="tabs" />
    </div>
    <SplitPanes name="compare" direction="horizontal" :sizes="{ differences: 44, graph: 56 }" class="grow">
      <template #differences>
        <QueryResult :query="comparison" class="stack">
          <EmptyState v-if="rows.length === 0" :title="labels.emptyMessage">
            <template v-if="profilePair.kind === 'speculations' && modules.headIndex === 0">
              Run a pass such as chain, chr or prune to compare the failure rates of its guards and bailouts.
            </template>
          </EmptyState>
          <template v-else>
            <div class="caption">
              <strong v-if="profilePair.kind === 'speculations'">
                Higher failure rate in {{ getProfileName(pair[1]) }}:
                {{ formatFullCount(rows.filter(({ hasRegressed: lost }) => lost).length) }} of
                {{ formatCountWithNoun(rows.length, 'speculation') }}
              </strong>
              <p class="muted">{{ labels.valueLabel }}</p>
            </div>
            <DifferenceList
              class="grow"
              :label="labels.valueLabel"
              :rows
              :identity="JSON.stringify([profilePair.kind, comparison.request])"
              @select-row="goToDifference"
            />
          </template>
        </QueryResult>
      </template>
      <template #graph
        ><ProfileDiffGraphView :step :pair :names="[getProfileName(pair[0]), getProfileName(pair[1])]"
      /></template>
    </SplitPanes>
  </div>
</template>

<style scoped>
.bar {
  gap: 4px;
}

select {
  max-width: 160px;
}

.caption {
  padding: 5px 10px;
  border-bottom: 1px solid var(--border);
  overflow-wrap: anywhere;
}

.caption p {
  font-size: var(--text-small);
}
</style>
