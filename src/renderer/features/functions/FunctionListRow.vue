<script setup lang="ts">
import type { ListedFunction } from '../../../shared/api/functions.ts';
import { formatPercentage } from '../../ui/format.ts';

defineProps<{ row: ListedFunction }>();
</script>

<template>
  <span :class="['mono clip symbol grow', { muted: row.weight === 0 }]" :title="row.signature">{{
    row.abbreviation
  }}</span>
  <span v-if="row.changed" class="changed" role="img" aria-label="changed" title="Changed by a step" />
  <span
    v-if="row.weight !== null"
    class="fraction numeric"
    :style="{ '--fraction': `${100 * Math.sqrt(row.fraction ?? 0)}%` }"
    >{{ row.weight === 0 ? 'cold' : formatPercentage(row.fraction) }}</span
  >
</template>

<style scoped>
.changed {
  flex: 0 0 6px;
  height: 6px;
  border-radius: 50%;
  background: var(--accent);
}

/* The bar length is the square root of the fraction, which keeps small values visible. */
.fraction {
  flex: 0 0 44px;
  padding-block: 1.5px;
  background: linear-gradient(var(--hot) 0 0) right bottom / var(--fraction) 2px no-repeat;
  font-size: var(--text-small);
}
</style>
