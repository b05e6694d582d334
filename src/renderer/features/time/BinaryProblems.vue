<script setup lang="ts">
import { computed } from 'vue';
import { BINARY_PROBLEM_TEXTS, type StoredTimeProfile } from '../../../shared/time.ts';
import { useTime } from '../../state/time.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import { getBaseName } from '../../ui/format.ts';

const props = defineProps<{ profile: StoredTimeProfile; includesLibraries?: boolean }>();

const MAX_LISTED_OWN_BINARIES = 2;

const time = useTime();
const binaries = computed(() => {
  const problems = props.profile.binaries.flatMap(({ problem, ...binary }) => (problem ? { ...binary, problem } : []));
  return props.includesLibraries ? problems : problems.filter(({ isOwn }) => isOwn).slice(0, MAX_LISTED_OWN_BINARIES);
});
</script>

<template>
  <div v-if="binaries.length > 0" class="problems">
    <CalloutBox v-for="{ path, buildId, problem } in binaries" :key="`${path} ${buildId}`" tone="warning">
      <span :title="path"
        >{{ getBaseName(path) }} {{ BINARY_PROBLEM_TEXTS[problem] }}, so names or source lines are absent.
      </span>
      <button type="button" class="link" @click="time.locateBinary(profile.id, getBaseName(path))">
        Locate {{ getBaseName(path) }}…
      </button>
    </CalloutBox>
  </div>
</template>

<style scoped>
.problems {
  display: grid;
  gap: 4px;
}
</style>
