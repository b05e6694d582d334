<script setup lang="ts">
import { Check, Copy } from '@lucide/vue';
import { ref } from 'vue';
import { callApi } from '../../api/client.ts';
import { getBaseName } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';

const props = defineProps<{ path: string; linkCommand: string }>();

const isCopied = ref(false);

async function copyLinkCommand(): Promise<void> {
  await callApi('copyText', { text: props.linkCommand });
  isCopied.value = true;
}
</script>

<template>
  <ModalDialog :title="`Exported ${getBaseName(path)}`" wide close-label="Close">
    <p class="muted">This command links the object file. Add any other object files that the program needs.</p>
    <p class="terminal" role="region" aria-label="Link command">{{ linkCommand }}</p>
    <template #actions>
      <button class="button primary" @click="copyLinkCommand">
        <component :is="isCopied ? Check : Copy" />Copy command
      </button>
    </template>
  </ModalDialog>
</template>
