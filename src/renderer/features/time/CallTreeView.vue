<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import type { CallTreeRow, TimeTotals, TimeView } from '../../../shared/api/time.ts';
import { getFrameColor } from '../../../shared/flame-style.ts';
import { formatEventWeight } from '../../../shared/time.ts';
import { usePagedQuery } from '../../api/use-paged-query.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatPercentage } from '../../ui/format.ts';
import PagedList from '../../ui/PagedList.vue';
import QueryResult from '../../ui/QueryResult.vue';
import { formatChange } from './frame-text.ts';
import FrameDetails from './FrameDetails.vue';
import { useTimeView } from './time-view.ts';

const props = defineProps<{ view: TimeView }>();

const INDENT_PIXELS = 12;

const state = useTimeView();
const listView = useTemplateRef('listView');
const list = usePagedQuery(
  'listCallTreeRows',
  () => ({ view: props.view, toggledNodes: state.toggledNodes, ...state.highlight }),
  () => [props.view, state.search],
);
const totals = computed(() => list.query.data as unknown as TimeTotals);
const findSelectedRow = (): CallTreeRow | undefined => list.query.data?.rows.find(isSelected);

function isSelected({ node }: CallTreeRow): boolean {
  return node === state.frame?.node;
}

/** While another tree loads, the displayed nodes do not belong to `view`. */
function selectRow(row: CallTreeRow): void {
  const request = list.query.request as { view: TimeView } | undefined;
  if (JSON.stringify(request?.view) === JSON.stringify(props.view)) void state.selectFrame(row);
}

function expandRow(): void {
  const row = findSelectedRow();
  if (row?.hasChildren && !row.isExpanded) state.toggleNode(row.node);
}

function collapseRow(): void {
  const row = findSelectedRow();
  if (row?.isExpanded) state.toggleNode(row.node);
  else if (row) listView.value?.selectRow(row.parentIndex);
}
</script>

<template>
  <QueryResult :query="list.query" class="stack">
    <div class="columns header muted" aria-hidden="true">
      <span class="numeric weight">{{ view.isInverted ? 'Self' : 'Total' }}</span>
      <span class="fraction" />
      <span v-if="!view.isInverted" class="numeric fraction">Self</span>
      <span v-if="totals.baselineTotal !== null" class="numeric weight">Change</span>
      <span class="title">{{ view.isInverted ? 'Function, then its callers' : 'Function, then its callees' }}</span>
    </div>
    <EmptyState v-if="list.totalCount === 0" class="grow" title="No sample matches the search and filters" />
    <PagedList
      v-else
      ref="listView"
      v-slot="{ row }"
      class="grow"
      :label="view.isInverted ? 'Bottom-up tree' : 'Top-down tree'"
      :list="list"
      :rowHeight="22"
      :isSelected="isSelected"
      @selectRow="selectRow"
      @keydown.right.exact.prevent="expandRow"
      @keydown.left.exact.prevent="collapseRow"
    >
      <span class="numeric weight muted clip">{{ formatEventWeight(row.total, totals.event) }}</span>
      <span class="numeric fraction">{{ formatPercentage(row.total / totals.total) }}</span>
      <span v-if="!view.isInverted" class="numeric fraction">{{
        row.self ? formatPercentage(row.self / totals.total) : ''
      }}</span>
      <span v-if="totals.baselineTotal !== null" class="numeric weight">{{ formatChange(row, totals) }}</span>
      <span
        class="expander"
        :style="{ marginLeft: `min(45%, ${(row.depth - 1) * INDENT_PIXELS}px)` }"
        @click="row.hasChildren && state.toggleNode(row.node)"
      >
        <component :is="row.isExpanded ? ChevronDown : ChevronRight" v-if="row.hasChildren" />
        <span class="visually-hidden">
          level {{ row.depth }}{{ row.hasChildren ? (row.isExpanded ? ', expanded' : ', collapsed') : '' }}
        </span>
      </span>
      <span class="dot" :style="{ background: getFrameColor(row.category) }" />
      <span
        :class="['mono clip symbol', { match: row.isMatch, selected: row.isSelected }]"
        :title="row.name"
        @dblclick="row.hasChildren && state.toggleNode(row.node)"
        >{{ row.shortName }}</span
      >
      <span v-if="row.category !== 'own'" class="muted clip library">{{ row.library }}</span>
    </PagedList>
    <FrameDetails :totals="totals" :isInverted="view.isInverted" />
  </QueryResult>
</template>

<style scoped>
.header {
  display: flex;
  flex: none;
  gap: 8px;
  padding: 2px 10px;
  border-bottom: 1px solid var(--border);
  font-size: var(--text-small);
}

.title {
  margin-left: 4px;
}

.weight {
  flex: 0 0 84px;
  white-space: nowrap;
}

.fraction {
  flex: 0 0 48px;
}

.expander {
  display: flex;
  flex: 0 0 14px;
  align-items: center;
  align-self: stretch;
  margin-right: -5px;
}

.dot {
  flex: 0 0 8px;
  height: 8px;
  margin-right: -2px;
  border-radius: 2px;
}

.library {
  flex-shrink: 1000;
  font-size: var(--text-small);
}

.match {
  background: color-mix(in srgb, var(--warning) 25%, transparent);
}

.selected {
  font-weight: 600;
}
</style>
