<script setup lang="ts">
import { ref } from 'vue';
import { formatProfileMatch, MAX_PROFILE_NAME_LENGTH, type StoredProfile } from '../../../shared/profiles.ts';
import { useModules } from '../../state/modules.ts';
import { formatDateTime } from '../../ui/format.ts';
import NamedEntry from '../../ui/NamedEntry.vue';
import ProfileMatchDialog from './ProfileMatchDialog.vue';
import { MATCH_STATUS_TONES } from './match-tones.ts';
import { useProfilePair } from './profile-pair.ts';
import { useProfiles } from './profiles.ts';

defineProps<{ profile: StoredProfile }>();

const profilePair = useProfilePair();
const modules = useModules();
const profiles = useProfiles();
const isMatchShown = ref(false);
</script>

<template>
  <NamedEntry
    :name="profile.name"
    nameLabel="Profile name"
    :maxNameLength="MAX_PROFILE_NAME_LENGTH"
    :tooltip="[profile.name, profile.command, profile.note].filter(Boolean).join('\n')"
    :isActive="profile.id === profiles.active?.id"
    deleteLabel="Delete permanently"
    @select="profiles.selectProfile(profile.id)"
    @rename="profiles.renameProfile(profile.id, $event)"
    @delete="profiles.removeProfile(profile.id)"
  >
    <p class="muted">{{ formatDateTime(profile.createdAt) }}</p>
    <p v-if="profile.command" class="muted mono clip">{{ profile.command }}</p>
    <p v-if="profile.note" class="muted clip">{{ profile.note }}</p>
    <ProfileMatchDialog
      v-if="isMatchShown && profile.match"
      :profile="profile"
      :match="profile.match"
      @close="isMatchShown = false"
    />
    <template #actions>
      <button
        v-if="profile.match"
        :class="['link match', MATCH_STATUS_TONES[profile.match.status]]"
        @click="isMatchShown = true"
      >
        {{ formatProfileMatch(profile.match) }}
      </button>
      <template v-if="profiles.items.length > 1">
        <button class="link" @click="profilePair.showComparison(profile.id, 'functions')">Compare</button>
        <button
          v-if="modules.headIndex > 0 && profile.id !== profilePair.headStepProfileId"
          class="link"
          title="Show the guards and bailouts with a higher failure rate in this profile"
          @click="profilePair.showComparison(profile.id, 'speculations')"
        >
          Failure rates
        </button>
      </template>
    </template>
  </NamedEntry>
</template>

<style scoped>
.match::first-letter {
  text-transform: uppercase;
}

.good {
  color: var(--good);
}

.warning {
  color: var(--warning);
}

.danger {
  color: var(--danger);
}
</style>
