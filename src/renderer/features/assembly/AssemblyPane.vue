<script setup lang="ts">
import { computed } from 'vue';
import type { AssemblyRow, SampledAssemblyView } from '../../../shared/api/assembly.ts';
import type { Input } from '../../../shared/api/index.ts';
import { useQuery, type Query } from '../../api/use-query.ts';
import { useSelection } from '../../state/selection.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import QueryResult from '../../ui/QueryResult.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import CodeView from '../code/CodeView.vue';
import type { LineMarks } from '../code/line-marks.ts';
import { useSource } from '../source/source.ts';
import CompilationStatus from './CompilationStatus.vue';
import { assemblyLanguage } from './language.ts';
import { listRowSamples } from './rows.ts';
import { useCompilation } from './use-compilation.ts';

const ORIGINS = { binary: 'Profiled binary', step: 'This step' };

const props = defineProps<{
  sampled: Query<SampledAssemblyView | null, Input<'getSampledAssembly'>>;
  /** The file that the source pane shows. */
  file?: string;
}>();

const selection = useSelection();
const source = useSource();
const isSampled = computed(() => source.assemblyOrigin === 'binary' && (props.sampled.loading || !!props.sampled.data));
const { query: compilation, isDone: isCompiled } = useCompilation(() =>
  selection.functionRef && !isSampled.value ? [{ step: selection.functionRef.step }] : null,
);
const compiled = useQuery('getCompiledAssembly', () => (isCompiled.value ? selection.functionRef : null));
const query = computed(() => (isSampled.value ? props.sampled : compiled));
const rows = computed(() => query.value.data?.rows ?? []);
const text = computed(() => rows.value.map((row) => row.text).join('\n'));
const lineSamples = computed(() => listRowSamples(rows.value));

function findLines(predicate: (row: AssemblyRow) => boolean | undefined): number[] {
  return rows.value.flatMap((row, index) => (predicate(row) ? index + 1 : []));
}

function findHottestLine(lines: number[]): number | undefined {
  const getFraction = (line: number): number => rows.value[line - 1].fraction ?? 0;
  return lines.toSorted((a, b) => getFraction(b) - getFraction(a)).at(0);
}

const marks = computed((): LineMarks => {
  const labels = new Set(selection.getBlockLabels(query.value.request));
  const lines =
    source.line === undefined
      ? findLines(({ blocks }) => blocks?.some((label) => labels.has(label)))
      : findLines(({ locations }) => locations?.some(({ file, line }) => file === props.file && line === source.line));
  const hasSelection = labels.size > 0 || source.line !== undefined;
  return { lines, start: findHottestLine(hasSelection ? lines : lineSamples.value.map(({ line }) => line)) };
});

function selectRow(line: number): void {
  const { blocks = [], locations = [] } = rows.value[line - 1];
  const location = locations.findLast(({ file }) => file === props.file) ?? locations.at(0);
  const { request } = query.value;
  if (!location || !request) return;
  if (blocks.length > 0) selection.block = { step: request.step, label: blocks[0] };
  source.file = location.file;
  source.line = location.line;
}
</script>

<template>
  <div class="stack">
    <div class="bar">
      <SegmentedControl v-if="sampled.data" v-model="source.assemblyOrigin" label="Assembly of" :choices="ORIGINS" />
      <span v-else-if="!isSampled" class="clip muted">
        Compiled from this step{{ sampled.request ? '. The time profile has no samples here' : '' }}
      </span>
    </div>
    <CalloutBox v-if="sampled.failure" tone="warning">{{ sampled.failure.message }}</CalloutBox>
    <CompilationStatus v-if="!isSampled && !isCompiled" :query="compilation" />
    <QueryResult v-else :query="query" class="stack">
      <CalloutBox v-for="note in query.data?.notes" :key="note" tone="warning">{{ note }}</CalloutBox>
      <CodeView
        v-if="rows.length > 0"
        class="grow"
        :text="text"
        label="Assembly"
        :language="assemblyLanguage"
        :lineSamples="lineSamples"
        :marks="marks"
        @line="selectRow"
      />
      <CalloutBox v-else-if="query.data?.notes.length === 0" tone="warning"
        >The profile has no instruction addresses.</CalloutBox
      >
    </QueryResult>
  </div>
</template>

<style scoped>
.callout {
  margin: 8px;
}
</style>
