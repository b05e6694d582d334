<script setup lang="ts">
import ModalDialog from '../../ui/ModalDialog.vue';
import { usePasses } from './passes.ts';
import { usePreviewPrompt } from './preview-prompt.ts';

const passes = usePasses();
const prompt = usePreviewPrompt();
</script>

<template>
  <ModalDialog v-if="prompt.respond" title="Apply the preview first?" @close="prompt.respond?.('cancel')">
    <p>
      The preview of {{ passes.previewed?.request.passes.join(', ') }} is not a step yet. The
      {{ prompt.action === 'Build' ? 'binary' : 'file' }} will contain its changes only if you apply it.
    </p>
    <template #actions>
      <button class="button" @click="prompt.respond?.('exclude')">{{ prompt.action }} without it</button>
      <button class="button primary" @click="prompt.respond?.('apply')">
        Apply and {{ prompt.action.toLowerCase() }}
      </button>
    </template>
  </ModalDialog>
</template>
