<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import CodeView from '../code/CodeView.vue';
import { findDefinitionLine, type LineMarks } from '../code/line-marks.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useSelection } from '../../state/selection.ts';
import { useCommand } from '../../state/commands.ts';
import { useRemarks } from '../remarks/remarks.ts';
import { useSource } from '../source/source.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatCountWithNoun, formatSourceLocation, formatShortCount } from '../../ui/format.ts';
import QueryResult from '../../ui/QueryResult.vue';

const NEIGHBOR_LABELS = { predecessors: 'From', successors: 'To' } as const;

const modules = useModules();
const navigation = useNavigation();
const remarks = useRemarks();
const selection = useSelection();
const source = useSource();
const detail = useQuery('describeBlock', () => {
  const { block, functionName: name } = selection;
  return block && name !== null ? { step: block.step, name, block: block.label } : null;
});

const definitionLine = computed(() => findDefinitionLine(detail.data?.text ?? '', selection.block?.valueName));
const line = ref<number>();
watch([() => detail.data, definitionLine], () => (line.value = definitionLine.value), { immediate: true });
const marks = computed((): LineMarks => ({ lines: line.value ? [line.value] : [], focus: line.value }));

/** Inline stack of the cursor line, or of the last line with debug info. The outermost call site comes first. */
const sourceLocations = computed(() => {
  const sources = detail.data?.sources ?? [];
  return (line.value ? sources[line.value - 1] : sources.findLast(({ length }) => length > 0))?.toReversed() ?? [];
});

const countLabel = computed(() => {
  const count = detail.data?.count ?? null;
  if (count === null) return 'Count unknown';
  const text = modules.hasSampleCounts
    ? formatCountWithNoun(count, 'sample')
    : `Ran ${formatCountWithNoun(count, 'time')}`;
  return detail.data?.estimated ? `${text} (estimated)` : text;
});

/** Explains why this block is shown in place of the one that was selected in another revision. */
const counterpartNote = computed(() => {
  const { anchor, anchorCounterpart } = selection;
  if (!anchor || !anchorCounterpart || anchorCounterpart.relation === 'same') return null;
  const original = `block ${anchor.label} of ${modules.formatStepName(anchor.step)}`;
  return anchorCounterpart.relation === 'moved'
    ? `Has the code of ${original}`
    : `Nearest to ${original}, which is not here`;
});

function selectBlock(label: string): void {
  if (selection.block) selection.block = { step: selection.block.step, label };
}

useCommand(
  'goToSource',
  () => source.showLocation(sourceLocations.value[0]),
  () => sourceLocations.value.length > 0,
);
</script>

<template>
  <QueryResult :query="detail" class="stack">
    <template #default="{ data }">
      <div class="block grow">
        <div class="stats scroll">
          <h3 class="mono clip" :title="data.label">{{ data.label }}</h3>
          <p class="muted">{{ countLabel }}</p>
          <p v-if="counterpartNote" class="muted">{{ counterpartNote }}</p>
          <p v-if="remarks.blockRemarks.data?.totalCount">
            <button class="link" @click="remarks.showBlockRemarks">
              {{ formatCountWithNoun(remarks.blockRemarks.data.totalCount, 'remark') }}
            </button>
          </p>
          <p v-for="(location, index) in sourceLocations" :key="index" class="stat">
            <span class="muted">{{ ['Source', 'Inlines'][index] }}</span>
            <button class="link mono clip wide" :title="location.file" @click="source.showLocation(location)">
              {{ formatSourceLocation(location) }}
            </button>
          </p>
          <template v-for="(title, side) in NEIGHBOR_LABELS" :key="side">
            <p v-for="({ label, count }, index) in data[side]" :key="index" class="stat">
              <span class="muted">{{ index === 0 ? title : '' }}</span>
              <button class="link mono clip" @click="selectBlock(label)">{{ label }}</button>
              <span v-if="count !== null" class="muted numeric">{{ formatShortCount(count) }}</span>
            </p>
          </template>
        </div>
        <CodeView
          :text="data.text"
          label="Block text"
          class="grow"
          :marks="marks"
          @line="line = $event"
          @follow="navigation.goToDefinition($event, detail.request?.step)"
        />
        <section v-if="data.probes.length > 0" class="probes scroll" aria-label="Probe results">
          <h3>Probes</h3>
          <p v-for="(probe, index) in data.probes" :key="index" class="probe">
            <button v-if="probe.line !== data.probes[index - 1]?.line" class="link" @click="line = probe.line">
              Line {{ probe.line }}
            </button>
            <span v-else />
            <span class="muted">{{ probe.title }}</span>
            <span>{{ probe.text }}</span>
          </p>
        </section>
      </div>
    </template>
    <template #empty>
      <EmptyState title="No block is selected">
        Click a block in the graph, the text or the source. Double-click an operand to go to its definition.
      </EmptyState>
    </template>
  </QueryResult>
</template>

<style scoped>
.block {
  display: flex;
}

.stats {
  flex: 0 0 230px;
  padding: 6px 10px;
  border-right: 1px solid var(--border);
}

.stats > .muted {
  margin-bottom: 6px;
}

.stat {
  display: grid;
  grid-template-columns: 44px 1fr auto;
  gap: 6px;
}

.probes {
  flex: 0 1 300px;
  padding: 6px 10px;
  border-left: 1px solid var(--border);
}

.probe {
  display: grid;
  grid-template-columns: 48px 84px 1fr;
  gap: 6px;
  align-items: baseline;
}

.wide {
  grid-column: span 2;
}
</style>
