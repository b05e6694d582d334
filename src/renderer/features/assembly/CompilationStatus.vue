<script setup lang="ts">
import type { Query } from '../../api/use-query.ts';
import EmptyState from '../../ui/EmptyState.vue';

defineProps<{ query: Query<true> }>();
</script>

<template>
  <EmptyState v-if="query.failure" title="The module was not compiled">
    {{ query.failure.message }}
    <template #action><button class="button" @click="query.retry">Retry</button></template>
  </EmptyState>
  <EmptyState v-else class="delayed-fade-in" title="Compiling…" aria-busy="true">
    Each step's whole module is compiled once. Its other functions then open without delay.
  </EmptyState>
</template>
