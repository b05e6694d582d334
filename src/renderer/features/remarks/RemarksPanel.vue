<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { computed, watch } from 'vue';
import type { RemarkRow } from '../../../shared/api/remarks.ts';
import { usePagedQuery } from '../../api/use-paged-query.ts';
import { usePasses } from '../passes/passes.ts';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import { formatCommandTooltip, isEnabled, runCommand } from '../../state/commands.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatCountWithNoun } from '../../ui/format.ts';
import PagedList from '../../ui/PagedList.vue';
import QueryResult from '../../ui/QueryResult.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import RemarkDetail from './RemarkDetail.vue';
import RemarkListRow from './RemarkListRow.vue';
import { useRemarks } from './remarks.ts';
import { useSelectedRemark } from './use-selected-remark.ts';

const SCOPES = { function: 'Function', module: 'Module' };
const KIND_LABELS = { all: 'All', applied: 'Applied', missed: 'Missed' };
const EXPORTS = { exportRemarksJson: 'JSON', exportRemarksCsv: 'CSV', exportRemarksYaml: 'YAML' } as const;

const modules = useModules();
const passes = usePasses();
const selection = useSelection();
const remarks = useRemarks();
const { scope, kind, filter } = storeToRefs(remarks);
const scopes = computed((): Record<string, string> => (selection.anchor ? { block: 'Block', ...SCOPES } : SCOPES));
const getFunctionFilter = (): string | null => (scope.value === 'module' ? null : selection.functionName);
const list = usePagedQuery(
  'listRemarks',
  () =>
    remarks.source && {
      ...remarks.source,
      function: getFunctionFilter() ?? undefined,
      block: scope.value === 'block' ? (selection.block ?? selection.anchor)?.label : undefined,
      kind: kind.value === 'all' ? undefined : kind.value,
      filter: filter.value,
    },
);

const selectedRemark = useSelectedRemark();
watch([() => modules.head, getFunctionFilter, kind, filter], () => (selectedRemark.value = null));

function isSelectedRemark({ function: name, block, reason }: RemarkRow): boolean {
  return (
    name === selectedRemark.value?.function &&
    block === selectedRemark.value.block &&
    reason === selectedRemark.value.reason
  );
}

function isInSelectedBlock({ step, function: name, block }: RemarkRow): boolean {
  const rows = remarks.blockRemarks.data?.rows ?? [];
  return rows.some((row) => row.step === step && row.function === name && row.block === block);
}

/** Returns the step ID of the revision that `remark` refers to. */
function getInputStep(remark: RemarkRow): number | null {
  return passes.previewed?.step ?? modules.getPreviousStep(remark.step);
}

function selectRemark(remark: RemarkRow): void {
  selectedRemark.value = remark;
  // In the block scope, selecting another copy of the block would replace the list.
  if (remark.function === '' || scope.value === 'block') return;
  const step = getInputStep(remark);
  selection.selectFunction(remark.function, step && remark.block ? { step, label: remark.block } : null);
}
</script>

<template>
  <div class="stack">
    <div class="bar">
      <SegmentedControl v-model="scope" label="Scope" :choices="scopes" />
      <SegmentedControl v-model="kind" label="Kind" :choices="KIND_LABELS" />
      <input v-model="filter" class="field" type="search" placeholder="Filter remarks" aria-label="Filter remarks" />
      <span class="count muted numeric"
        >{{ formatCountWithNoun(list.totalCount, 'remark') }}{{ passes.previewed ? ' in the preview' : '' }}</span
      >
      <template v-for="(title, command) in EXPORTS" :key="command">
        <button
          v-if="isEnabled(command) && !passes.previewed"
          class="link"
          :title="formatCommandTooltip(command)"
          @click="runCommand(command)"
        >
          {{ title }}
        </button>
      </template>
    </div>
    <div class="grow body">
      <QueryResult :query="list.query">
        <PagedList
          v-if="list.totalCount > 0"
          v-slot="{ row }"
          label="Remarks"
          :list="list"
          :row-height="24"
          :is-selected="passes.previewed ? isSelectedRemark : undefined"
          @select-row="selectRemark"
        >
          <RemarkListRow
            :remark="row"
            :show-function="scope === 'module'"
            :show-location="!selectedRemark"
            :isInSelectedBlock="isInSelectedBlock(row)"
          />
        </PagedList>
        <EmptyState v-else-if="!list.query.loading" title="No remarks">
          {{
            modules.headIndex > 0 || passes.previewed
              ? 'Change the scope or the filter.'
              : 'Run a pass to see its applied and missed optimizations.'
          }}
        </EmptyState>
      </QueryResult>
      <RemarkDetail v-if="selectedRemark" :remark="selectedRemark" />
    </div>
  </div>
</template>

<style scoped>
input {
  flex: 1 1 100px;
  max-width: 205px;
}

.count {
  flex: 1 0 auto;
}

.body {
  display: flex;
}
</style>
