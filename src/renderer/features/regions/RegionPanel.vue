<script setup lang="ts">
import { useSelection } from '../../state/selection.ts';
import EmptyState from '../../ui/EmptyState.vue';
import EdgeActions from './EdgeActions.vue';
import { useRegion } from './region.ts';
import RegionBoundary from './RegionBoundary.vue';

const region = useRegion();
const selection = useSelection();
</script>

<template>
  <EdgeActions v-if="region.current && selection.edge" :name="region.current.name" :edge="selection.edge" />
  <RegionBoundary v-else-if="region.current" :region="region.current" />
  <EmptyState v-else title="No region or edge is selected">
    In the graph, click a loop or region border, or Shift-click blocks. Click an edge to mark it as a bailout.
  </EmptyState>
</template>
