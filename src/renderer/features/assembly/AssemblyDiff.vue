<script setup lang="ts">
import { Prec } from '@codemirror/state';
import type { Comparison } from '../../../shared/api/diffs.ts';
import { useQuery } from '../../api/use-query.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatCountWithNoun, formatFullCount } from '../../ui/format.ts';
import QueryResult from '../../ui/QueryResult.vue';
import MergeEditor from '../diff/MergeEditor.vue';
import CompilationStatus from './CompilationStatus.vue';
import { assemblyLanguage } from './language.ts';
import { useCompilation } from './use-compilation.ts';

const LANGUAGE = Prec.high(assemblyLanguage);

const props = defineProps<{ comparison: Comparison; unified: boolean }>();

const { query: compilation, isDone } = useCompilation(() => [props.comparison.before, props.comparison.after]);
const diff = useQuery('diffAssembly', () => (isDone.value ? props.comparison : null));
</script>

<template>
  <CompilationStatus v-if="!isDone" :query="compilation" />
  <QueryResult v-else :query="diff" class="stack">
    <template #default="{ data }">
      <EmptyState v-if="data.symbols.length === 0" title="This function has no machine code">
        LLVM removes it on both sides.
      </EmptyState>
      <template v-else>
        <p class="summary muted" role="status">
          {{ formatFullCount(data.instructionCounts.before) }} →
          {{ formatCountWithNoun(data.instructionCounts.after, 'machine instruction') }}.
          <template v-if="data.caller">
            LLVM inlines this function at every call, so its caller {{ data.caller }} is shown.
          </template>
        </p>
        <EmptyState v-if="data.text.hunks.length === 0" title="The machine code is the same">
          LLVM generates the same instructions from both.
        </EmptyState>
        <MergeEditor v-else :diff="data.text" :unified="unified" :extension="LANGUAGE" />
      </template>
    </template>
  </QueryResult>
</template>

<style scoped>
.summary {
  padding: 4px 8px;
  border-bottom: 1px solid var(--border);
}
</style>
