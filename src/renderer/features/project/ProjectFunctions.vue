<script setup lang="ts">
import { ref } from 'vue';
import type { ProjectFunctionRow } from '../../../shared/api/projects.ts';
import { formatPercentage, formatShortCount } from '../../ui/format.ts';
import WeightMeter from '../../ui/WeightMeter.vue';

defineProps<{ rows: ProjectFunctionRow[]; isEstimate: boolean }>();
defineEmits<{ openFunction: [row: ProjectFunctionRow] }>();

const INITIAL_ROW_LIMIT = 10;

const rowLimit = ref(INITIAL_ROW_LIMIT);
</script>

<template>
  <section aria-label="Hottest functions">
    <h3>Hottest functions</h3>
    <p class="muted">
      Across all binaries, {{ isEstimate ? 'estimated from the profile' : 'in the training run' }}, before any step.
    </p>
    <table class="data-table">
      <thead>
        <tr>
          <th>Function</th>
          <th>Binary</th>
          <th class="numeric calls">Calls</th>
          <th class="numeric weight" title="Fraction of the dynamic instruction count">Weight</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows.slice(0, rowLimit)" :key="`${row.module} ${row.name}`">
          <td>
            <button class="link mono clip symbol" :title="row.signature" @click="$emit('openFunction', row)">
              {{ row.displayName }}
            </button>
          </td>
          <td class="mono muted" :title="row.artifact">{{ row.artifact }}</td>
          <td class="numeric">{{ isEstimate && row.entryCount ? '~' : '' }}{{ formatShortCount(row.entryCount) }}</td>
          <td>
            <span class="fraction numeric"
              ><WeightMeter :fraction="row.fraction" /><span class="grow">{{
                formatPercentage(row.fraction)
              }}</span></span
            >
          </td>
        </tr>
      </tbody>
    </table>
    <button v-if="rows.length > rowLimit" class="link more" @click="rowLimit = Infinity">
      Show the top {{ rows.length }}
    </button>
  </section>
</template>

<style scoped>
h3 {
  font-size: 13.5px;
  font-weight: 600;
}

td .link {
  display: block;
  max-width: 100%;
}

.calls {
  width: 70px;
}

.weight {
  width: 110px;
}

.fraction {
  display: flex;
  align-items: center;
  padding-left: 14px;
}

.more {
  margin-top: 4px;
}
</style>
