<script setup lang="ts">
import { useModules } from '../../state/modules.ts';
import { useLayout } from '../../state/layout.ts';
import EmptyState from '../../ui/EmptyState.vue';
import ProfileComparisonView from './ProfileComparisonView.vue';
import { useProfilePair } from './profile-pair.ts';
import { useProfiles } from './profiles.ts';

const profilePair = useProfilePair();
const layout = useLayout();
const modules = useModules();
const profiles = useProfiles();
</script>

<template>
  <ProfileComparisonView
    v-if="profilePair.pair && modules.head && modules.steps.length > 0"
    :head="modules.head"
    :importStep="modules.steps[0].id"
    :pair="profilePair.pair"
  />
  <EmptyState v-else-if="!profiles.query.loading && !profilePair.pair" title="A comparison requires two profiles">
    Record another workload or add its profile to compare counts and the failure rates of guards and bailouts.
    <template #action><button class="button" @click="layout.tabs.right = 'runs'">Show profiles</button></template>
  </EmptyState>
</template>
