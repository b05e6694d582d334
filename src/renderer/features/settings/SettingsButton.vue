<script setup lang="ts">
import { Settings } from '@lucide/vue';
import { ref } from 'vue';
import CommandButton from '../commands/CommandButton.vue';
import { useCommand } from '../../state/commands.ts';
import SettingsDialog from './SettingsDialog.vue';

const isOpen = ref(false);
useCommand('showSettings', () => (isOpen.value = true));
</script>

<template>
  <CommandButton command="showSettings" :icon="Settings" aria-label="Settings" />
  <Teleport to="body"><SettingsDialog v-if="isOpen" @close="isOpen = false" /></Teleport>
</template>
