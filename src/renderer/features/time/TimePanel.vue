<script setup lang="ts">
import { FlipVertical2, ListChecks } from '@lucide/vue';
import { computed, ref, useTemplateRef, watchEffect } from 'vue';
import { runCommand } from '../../state/commands.ts';
import { useModules } from '../../state/modules.ts';
import { useTime } from '../../state/time.ts';
import EmptyState from '../../ui/EmptyState.vue';
import IconButton from '../../ui/IconButton.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import BinaryProblems from './BinaryProblems.vue';
import CallTreeView from './CallTreeView.vue';
import FlameGraphView from './FlameGraphView.vue';
import { useTimeView, type TimeMode } from './time-view.ts';
import TimeBreakdownView from './TimeBreakdownView.vue';
import TimeFilters from './TimeFilters.vue';
import TimeProfilesDialog from './TimeProfilesDialog.vue';

const modules = useModules();
const time = useTime();
const state = useTimeView();
const flameGraph = useTemplateRef('flameGraph');
const isDialogOpen = ref(false);
/** With a module, Overview has the breakdown. */
const modes = computed(
  () =>
    ({
      flame: 'Flame graph',
      'top-down': 'Top-down',
      'bottom-up': 'Bottom-up',
      ...(!modules.current && { breakdown: 'Breakdown' }),
    }) as Record<TimeMode, string>,
);
watchEffect(() => {
  if (!(state.mode in modes.value)) state.mode = 'flame';
});

const readId = ({ target }: Event): number => Number((target as HTMLSelectElement).value);
</script>

<template>
  <div class="stack">
    <div v-if="time.profiles.length > 0" class="bar">
      <select
        class="field"
        aria-label="Time profile"
        :value="time.profileId ?? ''"
        @change="time.selectProfile(readId($event))"
      >
        <option v-if="!time.profile" value="" disabled>Select a time profile</option>
        <option v-for="{ id, name } in time.profiles" :key="id" :value="id">{{ name }}</option>
      </select>
      <select
        v-if="time.profile && state.baselines.length > 0 && state.mode !== 'breakdown'"
        class="field"
        aria-label="Baseline"
        :value="state.view?.baseline ?? ''"
        @change="state.baselineId = readId($event)"
      >
        <option value="">No baseline</option>
        <option v-for="{ id, name } in state.baselines" :key="id" :value="id">vs. {{ name }}</option>
      </select>
      <IconButton :icon="ListChecks" label="Rename, merge or delete time profiles" @click="isDialogOpen = true" />
      <span class="grow" />
      <TimeFilters />
    </div>
    <template v-if="time.profile && state.view">
      <div class="bar">
        <SegmentedControl v-model="state.mode" label="View of time" :choices="modes" />
        <button
          v-if="state.mode === 'flame'"
          class="button quiet"
          title="Start each stack at its innermost frame"
          :aria-pressed="state.isFlameInverted"
          @click="state.isFlameInverted = !state.isFlameInverted"
        >
          <FlipVertical2 />Invert
        </button>
        <span class="grow" />
        <input
          v-if="state.mode !== 'breakdown'"
          v-model="state.search"
          class="field search"
          type="search"
          placeholder="Search frames"
          aria-label="Search frames"
          @keydown.enter="flameGraph?.selectNextMatch()"
        />
      </div>
      <BinaryProblems :profile="time.profile" class="problems" />
      <FlameGraphView v-if="state.mode === 'flame'" ref="flameGraph" :view="state.view" />
      <div v-else-if="state.mode === 'breakdown'" class="grow scroll breakdown">
        <TimeBreakdownView :profile="time.profile" />
      </div>
      <CallTreeView v-else :key="state.mode" :view="state.view" />
    </template>
    <EmptyState v-else-if="!time.query.loading" class="grow" title="This module has no time profile">
      Record one, or drop a perf.data, perf script text, collapsed stacks, pprof, samply, .cpuprofile or Callgrind file.
      <template #action><button class="button" @click="runCommand('open')">Choose a file…</button></template>
    </EmptyState>
    <TimeProfilesDialog v-if="isDialogOpen" @close="isDialogOpen = false" />
  </div>
</template>

<style scoped>
.bar {
  gap: 6px;
}

select {
  max-width: 180px;
  text-overflow: ellipsis;
}

.search {
  flex: 0 1 240px;
}

.problems {
  margin: 6px 6px 2px;
}

.breakdown {
  padding: 14px 16px;
}
</style>
