<script setup lang="ts">
import { CircleDot, FilePlus, Merge } from '@lucide/vue';
import { ref } from 'vue';
import { useActivity } from '../../state/activity.ts';
import CommandButton from '../commands/CommandButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import QueryResult from '../../ui/QueryResult.vue';
import MergeDialog from './MergeDialog.vue';
import ProfileEntry from './ProfileEntry.vue';
import { useProfiles } from './profiles.ts';

const activity = useActivity();
const profiles = useProfiles();
const isMergeDialogOpen = ref(false);
</script>

<template>
  <div class="stack">
    <div class="bar">
      <CommandButton command="record" :icon="CircleDot" aria-label="Record a profile">Record</CommandButton>
      <CommandButton command="addProfile" :icon="FilePlus" aria-label="Add profiles">Add</CommandButton>
      <button
        class="button quiet"
        :disabled="profiles.items.length < 2 || activity.busy"
        @click="isMergeDialogOpen = true"
      >
        <Merge />Merge
      </button>
    </div>
    <QueryResult :query="profiles.query" class="scroll">
      <EmptyState v-if="profiles.items.length === 0" title="This module has no profile">
        Record one, or add a .profraw, .profdata or sample profile.
      </EmptyState>
      <ul v-else aria-label="Profiles">
        <ProfileEntry v-for="profile in profiles.items.toReversed()" :key="profile.id" :profile="profile" />
      </ul>
    </QueryResult>
    <MergeDialog v-if="isMergeDialogOpen" @close="isMergeDialogOpen = false" />
  </div>
</template>

<style scoped>
.bar {
  gap: 2px;
  padding: 0 5px;
}
</style>
