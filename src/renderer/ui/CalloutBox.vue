<script setup lang="ts">
import { CircleAlert, CircleCheck, TriangleAlert } from '@lucide/vue';

defineProps<{ tone: keyof typeof ICONS }>();

const ICONS = { good: CircleCheck, warning: TriangleAlert, danger: CircleAlert };
</script>

<template>
  <div class="callout" :role="tone === 'danger' ? 'alert' : undefined" :style="{ '--tone': `var(--${tone})` }">
    <component :is="ICONS[tone]" />
    <p class="grow"><slot /></p>
  </div>
</template>

<style scoped>
.callout {
  display: flex;
  gap: 8px;
  padding: 7px 10px;
  border-radius: var(--radius);
  background: color-mix(in srgb, var(--tone) 10%, var(--surface));
}

.lucide {
  margin-top: 2px;
  color: var(--tone);
}

p {
  white-space: pre-wrap;
}
</style>
