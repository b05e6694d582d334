<script setup lang="ts">
import { FileCode, Trash2 } from '@lucide/vue';
import { ref } from 'vue';
import type { ModuleSummary } from '../../../shared/api/modules.ts';
import { useModules } from '../../state/modules.ts';
import { FORMAT_TITLES } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';

defineProps<{ module: ModuleSummary }>();

const modules = useModules();
const isConfirmingRemoval = ref(false);
</script>

<template>
  <li>
    <button class="open grow" :title="module.sourcePath" @click="modules.currentId = module.id">
      <FileCode class="muted" />
      <strong class="clip">{{ module.displayName }}</strong>
      <span class="muted">{{ module.projectId ? 'Binary of a project' : FORMAT_TITLES[module.format] }}</span>
    </button>
    <template v-if="isConfirmingRemoval">
      <button class="button remove" data-single-click @click="modules.removeModule(module.id)">
        Remove with its steps and profiles
      </button>
      <button class="button" @click="isConfirmingRemoval = false">Cancel</button>
    </template>
    <IconButton
      v-else
      :icon="Trash2"
      data-single-click
      :label="`Remove ${module.displayName}`"
      class="muted"
      @click="isConfirmingRemoval = true"
    />
  </li>
</template>

<style scoped>
li,
.open {
  display: flex;
  align-items: center;
}

li {
  gap: 6px;
  padding-right: 8px;
}

.open {
  gap: 12px;
  padding: 10px 14px;
  white-space: nowrap;
}

.remove {
  color: var(--danger);
}
</style>
