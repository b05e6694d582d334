<script setup lang="ts">
import { formatProfileMatch } from '../../../shared/profiles.ts';
import { useModules } from '../../state/modules.ts';
import { useLayout } from '../../state/layout.ts';
import { MATCH_STATUS_TONES } from './match-tones.ts';
import { useProfiles } from './profiles.ts';

const layout = useLayout();
const modules = useModules();
const profiles = useProfiles();
</script>

<template>
  <span v-if="modules.current?.profileId === null">No profile: counts are unknown</span>
  <button
    v-else-if="profiles.active && modules.hasCapability('canBuild')"
    class="clip"
    @click="layout.tabs.right = 'runs'"
  >
    Profile: {{ profiles.active.name }}
    <span
      v-if="profiles.active.match && profiles.active.match.status !== 'fits'"
      :style="{ color: `var(--${MATCH_STATUS_TONES[profiles.active.match.status]})` }"
    >
      ({{ formatProfileMatch(profiles.active.match) }})
    </span>
  </button>
</template>

<style scoped>
button:hover {
  text-decoration: underline;
}
</style>
