<script setup lang="ts">
import { computed } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useSelection } from '../../state/selection.ts';
import QueryResult from '../../ui/QueryResult.vue';
import CodeView from './CodeView.vue';
import { findDefinitionLine, type LineMarks } from './line-marks.ts';

const navigation = useNavigation();
const selection = useSelection();
const listing = useQuery('getFunctionListing', () => selection.functionRef);

const marks = computed((): LineMarks => {
  const labels = new Set(selection.getBlockLabels(listing.request));
  const blocks = listing.data?.blocks.filter(({ label }) => labels.has(label)) ?? [];
  return {
    lines: blocks.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, offset) => from + offset)),
    focus: blocks.length > 0 ? findDefinitionLine(listing.data?.text ?? '', selection.block?.valueName) : undefined,
    start: blocks[0]?.from,
  };
});

function selectLine(line: number): void {
  const block = listing.data?.blocks.find(({ from, to }) => from <= line && line <= to);
  if (block && listing.request) selection.block = { step: listing.request.step, label: block.label };
}
</script>

<template>
  <QueryResult v-slot="{ data }" :query="listing" class="stack">
    <CodeView
      :text="data.text"
      label="Function text"
      numbered
      :lineCounts="data.blocks"
      :marks="marks"
      @line="selectLine"
      @follow="navigation.goToDefinition"
    />
  </QueryResult>
</template>
