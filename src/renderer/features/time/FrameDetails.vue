<script setup lang="ts">
import { ZoomIn, ZoomOut } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { TimeTotals } from '../../../shared/api/time.ts';
import { getChangeColor, getFrameColor } from '../../../shared/flame-style.ts';
import { CATEGORY_TITLES, formatEventWeight, TIME_CATEGORIES } from '../../../shared/time.ts';
import { useModules } from '../../state/modules.ts';
import IconButton from '../../ui/IconButton.vue';
import AnnotationDialog from '../assembly/AnnotationDialog.vue';
import { formatCost, formatNodeCosts } from './frame-text.ts';
import { useTimeView } from './time-view.ts';

const props = defineProps<{ totals: TimeTotals; isInverted: boolean; hasFlameGraph?: boolean }>();

const CODE_TABS = { source: 'Source', graph: 'Graph', text: 'IR' };

const modules = useModules();
const state = useTimeView();
const isAnnotating = ref(false);
const legend = computed(() =>
  props.totals.baselineTotal === null
    ? TIME_CATEGORIES.map((category) => [CATEGORY_TITLES[category], getFrameColor(category)])
    : [
        ['Larger fraction', getChangeColor(1)],
        ['Smaller fraction', getChangeColor(-1)],
      ],
);
</script>

<template>
  <section class="details" aria-label="Selected frame">
    <div class="line">
      <p class="grow clip selectable" aria-live="polite">
        <template v-if="state.frame">
          <strong class="mono" :title="state.frame.name">{{ state.frame.shortName }}</strong>
          <span class="muted library">{{ state.frame.library }}</span>
          <span class="visually-hidden">{{ formatNodeCosts(state.frame, totals, isInverted) }}</span>
        </template>
        <span v-else class="muted">Select a frame{{ hasFlameGraph ? ', or double-click it to zoom' : '' }}.</span>
      </p>
      <template v-if="state.frame && modules.current">
        <span v-if="state.location === null" class="muted">Not in this module</span>
        <button
          v-for="(title, tab) in CODE_TABS"
          v-else
          :key="tab"
          class="button"
          :disabled="!state.location"
          @click="state.location && state.showLocation(state.location, tab)"
        >
          {{ title }}
        </button>
      </template>
      <template v-if="state.frame?.node && (!modules.current || state.location === null)">
        <button class="button" @click="isAnnotating = true">Annotate</button>
        <AnnotationDialog
          v-if="isAnnotating"
          :name="state.frame.name"
          :title="state.frame.shortName"
          @close="isAnnotating = false"
        />
      </template>
      <template v-if="hasFlameGraph">
        <IconButton
          :icon="ZoomIn"
          label="Zoom to the selected frame"
          :disabled="!state.frame || state.frame.node === state.zoomedNode"
          @click="state.zoomedNode = state.frame?.node ?? 0"
        />
        <IconButton
          :icon="ZoomOut"
          label="Reset the zoom"
          :disabled="state.zoomedNode === 0"
          @click="state.zoomedNode = 0"
        />
      </template>
    </div>
    <div class="line muted summary">
      <p v-if="state.frame" class="clip" aria-hidden="true">{{ formatNodeCosts(state.frame, totals, isInverted) }}</p>
      <p v-else class="clip">
        {{ formatEventWeight(totals.total, totals.event) }} in total<template v-if="totals.baselineTotal !== null"
          >, baseline {{ formatEventWeight(totals.baselineTotal, totals.event) }}</template
        >
      </p>
      <p v-if="state.search.trim()" class="matched" role="status">
        Matched: {{ formatCost(totals.matchedTotal, totals) }}
      </p>
      <p v-if="totals.isEstimate" title="The profile has a call graph, not stacks. Self costs are exact.">
        Estimated stacks
      </p>
      <span class="grow" />
      <ul v-if="hasFlameGraph && !state.search.trim()" class="legend" aria-label="Legend">
        <li v-for="[title, color] in legend" :key="title" class="check">
          <span class="swatch" :style="{ color, background: color }" />{{ title }}
        </li>
      </ul>
    </div>
  </section>
</template>

<style scoped>
.details {
  flex: none;
  padding: 3px 6px 4px 10px;
  border-top: 1px solid var(--border);
  background: var(--surface-raised);
}

.line {
  display: flex;
  align-items: center;
  gap: 6px;
  height: var(--control-height);
  white-space: nowrap;
}

.library {
  margin-left: 8px;
}

.summary {
  gap: 12px;
  height: 18px;
  font-size: var(--text-small);
}

.matched {
  color: var(--text);
}

/* Keys that do not fit wrap out of sight. */
.legend {
  display: flex;
  flex: 0 1000 auto;
  flex-wrap: wrap;
  justify-content: end;
  gap: 10px;
  min-width: 0;
  height: 17px;
  padding-right: 4px;
  overflow: hidden;
}
</style>
