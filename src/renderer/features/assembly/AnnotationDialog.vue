<script setup lang="ts">
import { computed } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import { useTime } from '../../state/time.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import EmptyState from '../../ui/EmptyState.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import QueryResult from '../../ui/QueryResult.vue';
import CodeView from '../code/CodeView.vue';
import { assemblyLanguage } from './language.ts';
import { listRowSamples } from './rows.ts';

const props = defineProps<{ name: string; title: string }>();

const time = useTime();
const query = useQuery('getFrameAssembly', () => time.samples && { samples: time.samples, name: props.name });
const rows = computed(() => query.data?.rows ?? []);
const lineSamples = computed(() => listRowSamples(rows.value));
const marks = computed(() => {
  return { lines: [], focus: lineSamples.value.toSorted((a, b) => b.fraction - a.fraction).at(0)?.line };
});
</script>

<!-- The samples of a function that no open module defines. -->
<template>
  <ModalDialog :title="`Samples in ${title}`" closeLabel="Close" class="annotation">
    <QueryResult :query="query" class="stack listing">
      <CalloutBox v-for="note in query.data?.notes" :key="note" tone="warning">{{ note }}</CalloutBox>
      <CodeView
        v-if="rows.length > 0"
        class="grow"
        :text="rows.map(({ text }) => text).join('\n')"
        label="Assembly"
        :language="assemblyLanguage"
        :lineSamples="lineSamples"
        :marks="marks"
      />
      <EmptyState v-else title="No lines or instructions">
        That needs source lines in the profile, or its addresses and the binary.
      </EmptyState>
    </QueryResult>
    <template #status>Percentages are of this function's samples.</template>
  </ModalDialog>
</template>

<style scoped>
dialog.annotation {
  width: min(920px, 92vw);
}

.listing {
  height: calc(100vh - 180px);
}
</style>
