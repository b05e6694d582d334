<script setup lang="ts">
import { useTemplateRef, watch } from 'vue';
import { toPlainText } from './output-text.ts';

const props = defineProps<{ text: string }>();

const log = useTemplateRef('log');

// Auto-scroll to the end unless the user has scrolled up.
let shouldAutoScroll = true;
function updateAutoScroll(): void {
  if (log.value) shouldAutoScroll = log.value.scrollHeight - log.value.scrollTop - log.value.clientHeight < 8;
}
watch(
  () => props.text,
  () => shouldAutoScroll && log.value?.scrollTo(0, log.value.scrollHeight),
  { flush: 'post' },
);
</script>

<template>
  <pre
    ref="log"
    class="terminal"
    tabindex="0"
    role="log"
    aria-label="Output"
    @scroll="updateAutoScroll"
    v-text="toPlainText(text)"
  />
</template>

<style scoped>
pre {
  height: clamp(100px, 100vh - 590px, 320px);
}

pre:empty::before {
  color: var(--text-muted);
  content: 'No output';
}
</style>
