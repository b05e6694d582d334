<script setup lang="ts">
import { FileSearch } from '@lucide/vue';
import { computed } from 'vue';
import type { SampledAssemblyView } from '../../../shared/api/assembly.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { SourceLine, SourceView } from '../../../shared/api/navigation.ts';
import type { Query } from '../../api/use-query.ts';
import CodeView from '../code/CodeView.vue';
import type { LineMarks } from '../code/line-marks.ts';
import { useSelection } from '../../state/selection.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import EmptyState from '../../ui/EmptyState.vue';
import { getBaseName } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import QueryResult from '../../ui/QueryResult.vue';
import { getLanguage } from './languages.ts';
import { useSource } from './source.ts';

const props = defineProps<{
  query: Query<SourceView | null, Input<'getFunctionSource'>>;
  sampledLines?: SampledAssemblyView['lines'];
}>();

const selection = useSelection();
const source = useSource();
const { query } = props;

const lineSamples = computed(() =>
  query.data?.isEdited ? [] : (props.sampledLines ?? []).filter(({ file }) => file === query.data?.file),
);
const lines = computed(() => query.data?.lines ?? []);
const lineCounts = computed(() =>
  lines.value.map(({ line, count, hotness }) => ({ from: line, to: line, count, hotness })),
);
const findHottestLine = (sourceLines: SourceLine[]): number | undefined =>
  sourceLines.reduce((a, b) => ((b.count ?? 0) > (a.count ?? 0) ? b : a), sourceLines[0])?.line;
const slowestLine = computed(() => lineSamples.value.toSorted((a, b) => b.fraction - a.fraction).at(0)?.line);

const marks = computed((): LineMarks => {
  const labels = new Set(selection.getBlockLabels(query.request));
  const markedLines = lines.value.filter(({ blocks }) => blocks.some((label) => labels.has(label)));
  return {
    lines: markedLines.map(({ line }) => line),
    focus: query.data?.file === source.file ? source.line : undefined,
    start: labels.size > 0 ? markedLines[0]?.line : (slowestLine.value ?? findHottestLine(lines.value)),
  };
});

function selectLine(line: number): void {
  const label = lines.value.find((candidate) => candidate.line === line)?.blocks[0];
  if (label !== undefined && query.request) selection.block = { step: query.request.step, label };
  source.file = query.data?.file;
  source.line = line;
}

function selectFile({ target }: Event): void {
  source.file = (target as HTMLSelectElement).value;
  source.line = undefined;
}
</script>

<template>
  <QueryResult :query="query" class="stack">
    <template #default="{ data }">
      <div class="bar">
        <select class="field" aria-label="Source file" :value="data.file" @change="selectFile">
          <option v-for="file in data.files" :key="file" :value="file" :title="file">{{ getBaseName(file) }}</option>
        </select>
        <span class="grow clip muted selectable" :title="data.path">{{ data.text === null ? '' : data.path }}</span>
        <IconButton :icon="FileSearch" label="Locate another copy" @click="source.locateFile(getBaseName(data.file))" />
      </div>
      <CalloutBox v-if="data.isEdited" tone="warning">
        {{ getBaseName(data.file) }} has changed since it was compiled, so its lines have no counts. Open or build it
        again.
      </CalloutBox>
      <CodeView
        v-if="data.text !== null"
        class="grow"
        :text="data.text"
        label="Source text"
        numbered
        :language="getLanguage(data.file)"
        :lineCounts="lineCounts"
        :lineSamples="lineSamples"
        :marks="marks"
        @line="selectLine"
      />
      <EmptyState v-else :title="`${getBaseName(data.file)} was not found`">
        Expected path: {{ data.path }}. Select a file with the same name; its directory is searched for other files too.
        <template #action>
          <button class="button" @click="source.locateFile(getBaseName(data.file))">Locate the file…</button>
        </template>
      </EmptyState>
    </template>
    <template #empty>
      <EmptyState title="This function has no source lines">
        Compile with -g or -gline-tables-only (for rustc, -C debuginfo=1), and open the module again.
      </EmptyState>
    </template>
  </QueryResult>
</template>

<style scoped>
.callout {
  margin: 8px;
}

select {
  max-width: 50%;
}
</style>
