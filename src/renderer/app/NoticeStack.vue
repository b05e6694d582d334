<script setup lang="ts">
import { CircleAlert, Info, TriangleAlert, X } from '@lucide/vue';
import IconButton from '../ui/IconButton.vue';
import { useNotices } from '../state/notices.ts';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };
const store = useNotices();
</script>

<template>
  <div class="notices" aria-live="polite">
    <div
      v-for="{ id, level, message } in store.stackedNotices"
      :key="id"
      :class="['notice', level]"
      :role="level === 'info' ? undefined : 'alert'"
    >
      <component :is="ICONS[level]" class="level" />
      <p class="grow selectable">{{ message }}</p>
      <IconButton :icon="X" label="Dismiss" @click="store.dismissNotice(id)" />
    </div>
  </div>
</template>

<style scoped>
.notices {
  flex: none;
  max-height: 25vh;
  overflow-y: auto;
}

.notice {
  display: flex;
  gap: 8px;
  padding: 3px 6px 3px 10px;
  border-top: 1px solid var(--border-strong);
  background: color-mix(in srgb, var(--tone) 8%, var(--surface));
  --tone: var(--accent);
}

p {
  padding: 3px 0;
  overflow-wrap: anywhere;
  white-space: pre-line;
}

.level {
  margin-top: 5px;
  color: var(--tone);
}

.notice.warning {
  --tone: var(--warning);
}

.notice.error {
  --tone: var(--danger);
}
</style>
