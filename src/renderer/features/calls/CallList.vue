<script setup lang="ts">
import { useVirtualList } from '@vueuse/core';
import { toRef } from 'vue';
import type { CallRow } from '../../../shared/api/navigation.ts';
import { formatCountWithNoun, formatFullCount, formatShortCount } from '../../ui/format.ts';
import WeightMeter from '../../ui/WeightMeter.vue';

const props = defineProps<{ title: string; emptyMessage: string; rows: CallRow[] }>();
defineEmits<{ open: [CallRow]; call: [CallRow] }>();

const { list, containerProps, wrapperProps } = useVirtualList(toRef(props, 'rows'), { itemHeight: 22 });
</script>

<template>
  <section class="stack" :aria-label="title">
    <h3 class="row">
      <span class="grow"
        >{{ title }} <span class="muted">{{ formatFullCount(rows.length) }}</span></span
      >
      <span class="muted">Calls</span>
    </h3>
    <p v-if="rows.length === 0" class="row muted">{{ emptyMessage }}</p>
    <div v-bind="containerProps" :key="rows[0]?.name" class="grow">
      <ul v-bind="wrapperProps">
        <li v-for="{ data: row } in list" :key="row.name" class="row">
          <button v-if="row.isDefined" class="link mono clip symbol" :title="row.signature" @click="$emit('open', row)">
            {{ row.displayName }}
          </button>
          <span v-else class="mono clip symbol" :title="`${row.signature} (not in this module)`">{{
            row.displayName
          }}</span>
          <span class="grow muted">{{ row.indirect ? 'indirect' : '' }}</span>
          <button class="link" title="Go to the hottest call" @click="$emit('call', row)">
            {{ formatCountWithNoun(row.siteCount, 'site') }}
          </button>
          <WeightMeter :fraction="(row.count ?? 0) / (rows[0].count || 1)" />
          <span class="count numeric">{{ formatShortCount(row.count) }}</span>
        </li>
      </ul>
    </div>
  </section>
</template>

<style scoped>
.row {
  display: flex;
  flex: none;
  align-items: center;
  gap: 8px;
  height: 22px;
  padding: 0 10px;
  font-size: var(--text-small);
  white-space: nowrap;
}

h3 {
  margin-top: 3px;
}

h3 .muted {
  font-weight: normal;
}

li .grow {
  min-width: auto;
}

.count {
  flex: 0 0 42px;
}
</style>
