<script setup lang="ts">
import { computed } from 'vue';
import { CONTRIBUTION_HEADINGS, layOutWaterfall, summarizeContributions } from '../../../shared/search-summary.ts';
import type { Contribution } from '../../../shared/search.ts';

const props = defineProps<{ contributions: Contribution[] }>();

const rows = computed(() => layOutWaterfall(props.contributions));
</script>

<template>
  <div>
    <p>{{ summarizeContributions(contributions) }}</p>
    <table class="data-table" aria-label="Contributions">
      <thead>
        <tr>
          <th v-for="(heading, column) in CONTRIBUTION_HEADINGS" :key="heading" :class="{ numeric: column > 1 }">
            {{ heading }}
          </th>
          <th class="chart">Time left</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ cells, remainder, change, tone }, index) in rows" :key="index">
          <td v-for="(cell, column) in cells" :key="column" :class="{ numeric: column > 1 }">{{ cell }}</td>
          <td>
            <div class="waterfall">
              <span :style="{ width: remainder }" /><span :class="tone" :style="{ width: change }" />
            </div>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.data-table {
  margin-top: 4px;
  table-layout: auto;
}

.data-table td:is(:first-child, :nth-child(4)) {
  white-space: normal;
}

.data-table :is(th, td):last-child {
  padding-left: 16px;
}

.chart {
  width: 26%;
}

.waterfall {
  display: flex;
  height: 10px;
}

.waterfall span {
  background: var(--border);
}

.waterfall .gain {
  background: var(--good);
}

.waterfall .loss {
  background: var(--danger);
}

.waterfall .noise {
  background: var(--text-muted);
}
</style>
