<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed } from 'vue';
import { useQuery } from '../../api/use-query.ts';
import DiffView from '../diff/DiffView.vue';
import { useSelection } from '../../state/selection.ts';
import { useCommand } from '../../state/commands.ts';
import { useViewState } from '../../state/view-state.ts';
import CommandButton from '../commands/CommandButton.vue';
import QueryResult from '../../ui/QueryResult.vue';
import SegmentedControl from '../../ui/SegmentedControl.vue';
import SnapshotView from './SnapshotView.vue';

const MODES = { view: 'View', diff: 'Diff to next' };

const selection = useSelection();
const snapshots = useQuery('listSnapshots', () => selection.functionRef);
const snapshotList = computed(() => snapshots.data ?? []);
const mode = useViewState<keyof typeof MODES>('snapshots.mode', 'diff');
const skipUnchanged = useViewState('snapshots.skipUnchanged', false);
/** Stored by name, so that the same pass remains selected when the user switches to another compilation. */
const selectedName = useViewState<string | null>('snapshots.name', null);

const index = computed({
  get() {
    const selectedIndex = snapshotList.value.findIndex(({ name }) => name === selectedName.value);
    return selectedIndex >= 0 ? selectedIndex : snapshotList.value.findIndex(({ isInput }) => isInput);
  },
  set: (snapshotIndex) => (selectedName.value = snapshotList.value[snapshotIndex].name),
});
const nextSnapshot = computed(() => snapshotList.value.at(index.value + 1));

/** Returns false for a snapshot that `skipUnchanged` excludes. In `diff` mode, tests the following snapshot. */
function isNavigable(snapshotIndex: number): boolean {
  return (
    !skipUnchanged.value ||
    (snapshotList.value.at(mode.value === 'diff' ? snapshotIndex + 1 : snapshotIndex)?.changed ?? true)
  );
}

const targetIndexFinders = {
  previousSnapshot: () =>
    snapshotList.value.findLastIndex((_, snapshotIndex) => snapshotIndex < index.value && isNavigable(snapshotIndex)),
  nextSnapshot: () =>
    snapshotList.value.findIndex((_, snapshotIndex) => snapshotIndex > index.value && isNavigable(snapshotIndex)),
};
for (const command of ['previousSnapshot', 'nextSnapshot'] as const) {
  useCommand(
    command,
    () => (index.value = targetIndexFinders[command]()),
    () => targetIndexFinders[command]() >= 0,
  );
}
</script>

<template>
  <QueryResult :query="snapshots" class="stack">
    <div class="bar">
      <CommandButton command="previousSnapshot" :icon="ChevronLeft" aria-label="Previous snapshot" />
      <select v-model="index" class="field clip" aria-label="Snapshot">
        <option v-for="({ name, changed, isInput }, snapshotIndex) in snapshotList" :key="name" :value="snapshotIndex">
          {{ snapshotIndex + 1 }} · {{ name }}{{ isInput ? ' (input)' : changed ? '' : ' (no change)' }}
        </option>
      </select>
      <CommandButton command="nextSnapshot" :icon="ChevronRight" aria-label="Next snapshot" />
      <span class="muted">of {{ snapshotList.length }}</span>
      <label class="check"><input v-model="skipUnchanged" type="checkbox" />Skip unchanged</label>
      <span class="grow" />
      <SegmentedControl v-model="mode" label="Mode" :choices="MODES" />
    </div>
    <template v-if="snapshots.request && index >= 0">
      <DiffView
        v-if="mode === 'diff' && nextSnapshot"
        class="grow"
        :comparison="{
          name: snapshots.request.name,
          before: { step: snapshots.request.step, snapshot: index },
          after: { step: snapshots.request.step, snapshot: index + 1 },
        }"
      >
        <span class="clip">
          <span class="muted">The next pass, </span><strong>{{ nextSnapshot.name }}</strong
          ><span class="muted">, {{ nextSnapshot.changed ? 'made these changes' : 'changed nothing' }}</span>
        </span>
      </DiffView>
      <SnapshotView v-else :functionRef="snapshots.request" :snapshot="index" />
    </template>
  </QueryResult>
</template>

<style scoped>
select {
  width: 270px;
}
</style>
