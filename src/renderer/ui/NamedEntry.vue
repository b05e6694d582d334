<script setup lang="ts">
import { Pencil, Trash2 } from '@lucide/vue';
import { nextTick, ref, useTemplateRef, watch } from 'vue';
import IconButton from './IconButton.vue';

/** One of a list of alternatives that the user can select, rename and delete. */
const props = defineProps<{
  name: string;
  nameLabel: string;
  maxNameLength: number;
  tooltip: string;
  isActive: boolean;
  /** Starts renaming the entry when it becomes true. */
  needsName?: boolean;
  /** The text of the button that confirms a deletion, or null if the entry cannot be deleted. */
  deleteLabel: string | null;
}>();
const emit = defineEmits<{ select: []; rename: [name: string]; delete: [] }>();

const field = useTemplateRef('field');
const selectButton = useTemplateRef('chooser');
const mode = ref<'renaming' | 'deleting' | null>(null);

async function startRenaming(): Promise<void> {
  mode.value = 'renaming';
  await nextTick();
  field.value?.select();
}

async function endRenaming(name = ''): Promise<void> {
  // Removing the input fires `blur`, which must not rename the entry a second time.
  if (mode.value !== 'renaming') return;
  const hasFocus = document.activeElement === field.value;
  mode.value = null;
  if (name.trim() && name !== props.name) emit('rename', name);
  if (hasFocus) await nextTick(() => selectButton.value?.focus());
}

watch(
  () => props.needsName,
  (needsName) => needsName && startRenaming(),
  { immediate: true },
);
</script>

<template>
  <li :class="{ active: isActive }" :aria-label="name">
    <div class="heading">
      <input
        v-if="mode === 'renaming'"
        ref="field"
        class="field grow"
        :aria-label="nameLabel"
        :maxlength="maxNameLength"
        :value="name"
        @keydown.enter.prevent="endRenaming(field?.value)"
        @keydown.esc="endRenaming()"
        @blur="endRenaming(field?.value)"
      />
      <template v-else>
        <button
          ref="chooser"
          class="name grow"
          :aria-pressed="isActive"
          :title="tooltip"
          @click="isActive || emit('select')"
        >
          <span class="dot" /><strong class="clip">{{ name }}</strong>
        </button>
        <IconButton :icon="Pencil" :label="`Rename ${name}`" class="muted" @click="startRenaming" />
        <IconButton
          v-if="deleteLabel !== null"
          :icon="Trash2"
          data-single-click
          :label="`Delete ${name}`"
          class="muted"
          @click="mode = 'deleting'"
        />
      </template>
    </div>
    <div class="details">
      <slot />
      <p v-if="mode === 'deleting' && deleteLabel !== null" class="actions">
        <button class="button danger" data-single-click @click="emit('delete')">{{ deleteLabel }}</button>
        <button class="button" @click="mode = null">Cancel</button>
      </p>
      <p v-else class="actions"><slot name="actions" /></p>
    </div>
  </li>
</template>

<style scoped>
li {
  position: relative;
  padding: 4px 5px 7px 10px;
  border-bottom: 1px solid var(--border);
}

li:hover {
  background: var(--surface-hover);
}

li.active {
  background: var(--surface-selected);
}

.heading,
.name {
  display: flex;
  align-items: center;
}

.name {
  gap: 7px;
}

/* Extends the click target to the whole entry, except for its buttons and links. */
.name::after {
  position: absolute;
  inset: 0;
  content: '';
}

.button,
:deep(.link) {
  position: relative;
}

strong {
  font-weight: 600;
}

.dot {
  flex: 0 0 11px;
  height: 11px;
  border: 1px solid var(--text-muted);
  border-radius: 50%;
}

.active .dot {
  border: 3.5px solid var(--accent);
}

.details {
  padding-left: 18px;
  font-size: var(--text-small);
}

.actions {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
}

.actions:has(.button) {
  gap: 6px;
  margin-top: 3px;
}

.danger {
  color: var(--danger);
}
</style>
