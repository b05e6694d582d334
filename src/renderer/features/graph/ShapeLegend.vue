<script setup lang="ts">
import { computed } from 'vue';
import { RETRANSLATION_COLOR } from '../../../shared/graph-style.ts';
import type { GraphView } from '../../../shared/graph.ts';

const props = defineProps<{ view: GraphView }>();

const clusterKinds = computed(() => new Set(props.view.clusters.map(({ kind }) => kind).sort()));
const hasGroups = computed(() => props.view.nodes.some(({ kind }) => kind !== 'block'));
const hasChains = computed(() => props.view.edges.some(({ kind }) => kind === 'retranslation'));
</script>

<template>
  <span v-if="hasChains" class="check" title="Edge to the translation that is tried when a guard fails">
    <span class="retranslation" :style="{ color: RETRANSLATION_COLOR }" />retranslation
  </span>
  <span v-for="kind in clusterKinds" :key="kind" class="check" title="Double-click to fold">
    <span :class="['swatch', kind]" />{{ kind }}
  </span>
  <span v-if="hasGroups" class="check" title="Click to unfold"><span class="swatch group" />folded</span>
</template>

<style scoped>
.loop {
  color: var(--accent);
}

.group {
  border-style: dashed;
}

.retranslation {
  width: 16px;
  border-top: 2px dashed;
}
</style>
