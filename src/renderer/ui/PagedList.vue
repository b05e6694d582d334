<script setup lang="ts" generic="Row">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, ref, useId, useTemplateRef, watch } from 'vue';
import type { PagedQuery } from '../api/use-paged-query.ts';

const props = defineProps<{
  label: string;
  /** A fully loaded list can omit `setFirstVisibleIndex`. */
  list: Pick<PagedQuery<Row>, 'totalCount' | 'identity' | 'getRow'> & Partial<PagedQuery<Row>>;
  rowHeight: number;
  /** If omitted, the most recently activated row is selected. */
  isSelected?: (row: Row) => boolean;
}>();
const emit = defineEmits<{ selectRow: [row: Row] }>();

const id = useId();
const scroller = useTemplateRef('scroller');
const cursor = ref(-1);
const virtualizer = useVirtualizer(
  computed(() => ({
    count: props.list.totalCount,
    getScrollElement: () => scroller.value,
    estimateSize: () => props.rowHeight,
    overscan: 8,
  })),
);
const visibleRows = computed(() =>
  virtualizer.value.getVirtualItems().map(({ index, start }) => ({ index, start, row: props.list.getRow(index) })),
);

watch(
  () => visibleRows.value[0]?.index ?? 0,
  (index) => props.list.setFirstVisibleIndex?.(index),
);
watch(
  () => props.list.identity,
  () => {
    cursor.value = -1;
    scroller.value?.scrollTo(0, 0);
  },
);

function isRowSelected(row: Row, index: number): boolean {
  return props.isSelected?.(row) ?? index === cursor.value;
}

function selectRow(index: number): void {
  const row = props.list.getRow(index);
  if (!row) return;
  cursor.value = index;
  virtualizer.value.scrollToIndex(index);
  emit('selectRow', row);
}

function moveCursor(distance: number): void {
  const currentIndex =
    visibleRows.value.find(({ row, index }) => row && isRowSelected(row, index))?.index ?? cursor.value;
  selectRow(Math.max(0, Math.min(currentIndex + distance, props.list.totalCount - 1)));
}

defineExpose({ selectRow, focus: () => scroller.value?.focus() });
</script>

<template>
  <div
    ref="scroller"
    class="list scroll"
    role="listbox"
    tabindex="0"
    :aria-label="label"
    :aria-activedescendant="visibleRows.some(({ index }) => index === cursor) ? `${id}-${cursor}` : undefined"
    @keydown.down.prevent="moveCursor(1)"
    @keydown.up.prevent="moveCursor(-1)"
    @keydown.page-down.prevent="moveCursor(10)"
    @keydown.page-up.prevent="moveCursor(-10)"
  >
    <div :style="{ height: `${virtualizer.getTotalSize()}px` }">
      <template v-for="{ index, start, row } in visibleRows" :key="index">
        <div
          v-if="row"
          :id="`${id}-${index}`"
          class="row"
          role="option"
          :aria-selected="isRowSelected(row, index)"
          :style="{ top: `${start}px`, height: `${rowHeight}px` }"
          @click="selectRow(index)"
        >
          <slot :row="row" />
        </div>
      </template>
    </div>
  </div>
</template>

<style scoped>
.list {
  position: relative;
  height: 100%;
}

.row {
  position: absolute;
  display: flex;
  align-items: center;
  gap: 8px;
  width: 100%;
  padding: 0 10px;
}

.row:hover {
  background: var(--surface-hover);
}

.row[aria-selected='true'] {
  background: var(--surface-selected);
}
</style>
