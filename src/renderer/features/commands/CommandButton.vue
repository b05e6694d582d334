<script setup lang="ts">
import type { Component } from 'vue';
import type { CommandId } from '../../../shared/commands.ts';
import { formatCommandTooltip, isEnabled, runCommand } from '../../state/commands.ts';

defineProps<{ command: CommandId; icon: Component }>();
</script>

<template>
  <button
    class="button quiet"
    :title="formatCommandTooltip(command)"
    :disabled="!isEnabled(command)"
    @click="runCommand(command)"
  >
    <component :is="icon" /><slot />
  </button>
</template>
