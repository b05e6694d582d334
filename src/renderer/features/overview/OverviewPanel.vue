<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import { useModules } from '../../state/modules.ts';
import { useTime } from '../../state/time.ts';
import QueryResult from '../../ui/QueryResult.vue';
import { usePasses } from '../passes/passes.ts';
import TimeBreakdownView from '../time/TimeBreakdownView.vue';
import OpportunityTables from './OpportunityTables.vue';
import WeightSummary from './WeightSummary.vue';

const modules = useModules();
const passes = usePasses();
const time = useTime();
const revision = computed(() => (modules.head ? { step: modules.head } : null));
const overview = useQuery('getOverview', () => revision.value);
/** Incremented after each response, so that results appear incrementally. */
const passCount = ref(1);
watch(revision, () => (passCount.value = 1), { flush: 'sync' });
const opportunities = useQuery(
  'findOpportunities',
  () => revision.value && { ...revision.value, passCount: passCount.value, settings: passes.settings },
  'Finding opportunities',
);
watch(
  () => opportunities.data,
  (data) => data?.pendingPasses.length && passCount.value++,
);
const isCurrent = computed(
  () =>
    opportunities.request?.step === modules.head &&
    JSON.stringify(opportunities.request.settings) === JSON.stringify(passes.settings),
);
</script>

<template>
  <div class="stack scroll" tabindex="0" role="region" aria-label="Overview of the module">
    <div class="overview">
      <TimeBreakdownView v-if="time.profile" :profile="time.profile" />
      <QueryResult v-slot="{ data }" :query="overview"><WeightSummary :overview="data" /></QueryResult>
      <p v-if="opportunities.loading && !isCurrent" class="muted" aria-busy="true">
        Dry-running each pass on the module in the background to find optimization opportunities.
      </p>
      <QueryResult v-else v-slot="{ data }" :query="opportunities"><OpportunityTables :results="data" /></QueryResult>
    </div>
  </div>
</template>

<style scoped>
.overview {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 18px;
  padding: 14px 16px;
}

.overview :deep(h3) {
  font-size: 13.5px;
  font-weight: 600;
}

.overview :deep(table) {
  width: 100%;
  margin-top: 4px;
  border-collapse: collapse;
  table-layout: fixed;
}

.overview :deep(:is(th, td)) {
  height: 23px;
  padding: 0 10px 0 0;
  overflow: hidden;
  border-bottom: 1px solid var(--border);
  text-overflow: ellipsis;
  white-space: nowrap;
}

.overview :deep(th) {
  color: var(--text-muted);
  font-size: var(--text-small);
  font-weight: normal;
}

.overview :deep(th:not(.numeric)) {
  text-align: left;
}

.overview :deep(td .link) {
  display: block;
  max-width: 100%;
}
</style>
