<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { reactive } from 'vue';
import { callApi } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { usePasses } from '../passes/passes.ts';
import { useModules } from '../../state/modules.ts';
import { formatCountWithNoun } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import { useReports } from './reports.ts';

const modules = useModules();
const passes = usePasses();
const reports = useReports();
const sources = reactive(new Set<string>());
const referencedFiles = useQuery('listRemarkSourceFiles', () => (modules.head ? { step: modules.head } : null));

async function addSourceFiles(): Promise<void> {
  for (const path of await callApi('chooseFilesToOpen', { title: 'Source files to quote' })) sources.add(path);
}
</script>

<template>
  <ModalDialog title="Export report" @close="reports.isReportDialogOpen = false">
    <p>
      One HTML file with the hot functions, the graphs and diffs of
      {{ formatCountWithNoun(modules.headIndex, 'step') }}, the missed optimizations and any measurements. The recipe
      and the input IR that reproduce the result are saved beside it.
      <strong v-if="passes.previewed">The preview is excluded until you apply it.</strong>
    </p>
    <h3>Source files to include</h3>
    <p class="muted">
      The report contains IR. It contains source lines only from the files that you add here.
      <template v-if="referencedFiles.data?.length"
        >The remarks reference {{ referencedFiles.data.join(', ') }}.</template
      >
    </p>
    <ul v-if="sources.size > 0" aria-label="Source files">
      <li v-for="path in sources" :key="path">
        <span class="grow mono clip" :title="path">{{ path }}</span>
        <IconButton :icon="X" :label="`Exclude ${path}`" @click="sources.delete(path)" />
      </li>
    </ul>
    <p>
      <button type="button" class="button" @click="addSourceFiles"><Plus />Add source files…</button>
    </p>
    <template #actions>
      <button type="button" class="button primary" @click="reports.exportReport([...sources])">Export…</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
li {
  display: flex;
  align-items: center;
}
</style>
