<script setup lang="ts" generic="Data">
import type { Query } from '../api/use-query.ts';
import EmptyState from './EmptyState.vue';

defineProps<{ query: Query<Data> }>();
</script>

<template>
  <div class="grow" :aria-busy="query.loading">
    <EmptyState v-if="query.failure" title="Loading failed">
      {{ query.failure.message }}
      <template #action><button class="button" @click="query.retry">Retry</button></template>
    </EmptyState>
    <slot v-else-if="query.data !== undefined && query.data !== null" :data="query.data" />
    <EmptyState v-else-if="query.loading" class="delayed-fade-in" title="Loading…">
      Large modules take longer to load. You can cancel from the status bar.
    </EmptyState>
    <slot v-else name="empty" />
  </div>
</template>
