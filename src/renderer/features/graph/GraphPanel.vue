<script setup lang="ts">
import { computed, watch } from 'vue';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { useViewState } from '../../state/view-state.ts';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import CallGraph from './CallGraph.vue';
import FunctionGraph from './FunctionGraph.vue';

const SCOPES = { function: 'Blocks', program: 'Hot calls' };

const modules = useModules();
const selection = useSelection();
/** The selected block when the user switched to the hot calls. Selecting another one returns to the blocks. */
const blockAtSwitch = useViewState<string | null>('graph.blockAtHotCalls', null);
const scope = computed({
  get(): keyof typeof SCOPES {
    const isBlockUnchanged = !selection.anchor || JSON.stringify(selection.anchor) === blockAtSwitch.value;
    return blockAtSwitch.value !== null && isBlockUnchanged ? 'program' : 'function';
  },
  set: (value) => (blockAtSwitch.value = value === 'program' ? JSON.stringify(selection.anchor) : null),
});
const hasCalls = computed(() => modules.hasCapability('hasCallTargets'));

watch(scope, (value) => value === 'function' && (blockAtSwitch.value = null), { immediate: true });
</script>

<template>
  <CallGraph v-if="hasCalls && scope === 'program'" @open="scope = 'function'">
    <SegmentedControl v-model="scope" label="Scope of the graph" :choices="SCOPES" />
  </CallGraph>
  <FunctionGraph v-else>
    <SegmentedControl v-if="hasCalls" v-model="scope" label="Scope of the graph" :choices="SCOPES" />
  </FunctionGraph>
</template>
