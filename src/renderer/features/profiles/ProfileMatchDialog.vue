<script setup lang="ts">
import type { ProfileMatchSummary, StoredProfile } from '../../../shared/profiles.ts';
import { usePagedQuery } from '../../api/use-paged-query.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import { formatCountWithNoun, formatFullCount, formatPercentage, formatShortCount } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import PagedList from '../../ui/PagedList.vue';
import { MATCH_STATUS_TONES } from './match-tones.ts';

const props = defineProps<{ profile: StoredProfile; match: ProfileMatchSummary }>();

const ROW_HEIGHT = 23;
const MAX_VISIBLE_ROWS = 10;

const unmatchedFunctions = usePagedQuery('listUnmatchedFunctions', () => ({ profileId: props.profile.id }));
</script>

<template>
  <ModalDialog :title="`Profile match for “${profile.name}”`" wide close-label="Close">
    <CalloutBox :tone="MATCH_STATUS_TONES[match.status]">
      {{ formatCountWithNoun(match.counts.matched, 'function') }} matched, with
      {{ formatPercentage(match.matchedFraction) }} of the total count.
      {{ formatFullCount(match.counts.mismatched) }} mismatched, {{ formatFullCount(match.counts.missing) }} missing.
    </CalloutBox>
    <p v-for="{ message } in match.causes" :key="message">{{ message }}</p>
    <template v-if="unmatchedFunctions.totalCount > 0">
      <p class="muted">
        These functions have unknown counts and are sorted hottest first. A mismatched function has a different CFG in
        the profile; a missing function has no profile record.
      </p>
      <PagedList
        v-slot="{ row }"
        class="unmatched"
        label="Unmatched functions"
        :list="unmatchedFunctions"
        :row-height="ROW_HEIGHT"
        :style="{ height: `${Math.min(unmatchedFunctions.totalCount, MAX_VISIBLE_ROWS) * ROW_HEIGHT}px` }"
      >
        <span class="mono clip grow" :title="row.signature">{{ row.displayName }}</span>
        <span class="muted">{{ row.status }}</span>
        <span class="numeric total-count">{{
          formatShortCount(row.status === 'missing' ? row.totalCount || null : row.totalCount)
        }}</span>
      </PagedList>
    </template>
  </ModalDialog>
</template>

<style scoped>
.unmatched {
  box-sizing: content-box;
  border: 1px solid var(--border);
  border-radius: var(--radius);
}

.total-count {
  flex: 0 0 48px;
}
</style>
