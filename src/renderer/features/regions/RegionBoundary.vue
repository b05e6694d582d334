<script setup lang="ts">
import { computed } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import { useQuery } from '../../api/use-query.ts';
import StepButtons from '../passes/StepButtons.vue';
import { useSelection } from '../../state/selection.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatCountWithNoun, formatFullCount, formatShortCount } from '../../ui/format.ts';
import QueryResult from '../../ui/QueryResult.vue';

const VALUE_LIST_TITLES = { inputs: 'Inputs', outputs: 'Outputs' } as const;

const props = defineProps<{ region: Input<'describeRegion'> }>();

const selection = useSelection();
const boundary = useQuery('describeRegion', () => props.region);
const extraction = computed(() => (boundary.data && 'entry' in boundary.data ? boundary.data : null));
</script>

<template>
  <div class="stack">
    <div class="bar">
      <h3>{{ formatCountWithNoun(region.blocks.length, 'block') }}</h3>
      <span v-if="extraction" class="muted clip">
        {{ formatCountWithNoun(extraction.instructionCount, 'instruction') }}, entered at {{ extraction.entry }}
        {{ extraction.entryCount === null ? '' : `· ${formatFullCount(extraction.entryCount)} times` }}
      </span>
      <span class="grow" />
      <StepButtons
        label="Outline"
        :disabled="!extraction"
        :request="{ passes: ['outline'], function: region.name, blocks: region.blocks }"
      />
    </div>
    <QueryResult v-slot="{ data }" :query="boundary">
      <EmptyState v-if="'reason' in data" title="These blocks cannot be extracted">
        {{ data.reason }} <span v-if="data.blocker" class="mono">{{ data.blocker }}</span>
      </EmptyState>
      <div v-else class="columns selectable">
        <section v-for="(title, side) in VALUE_LIST_TITLES" :key="side" class="scroll" :aria-label="title" tabindex="0">
          <p class="muted">{{ title }} ({{ data[side].length }})</p>
          <p v-for="value in data[side]" :key="value" class="mono clip">{{ value }}</p>
        </section>
        <section class="scroll" aria-label="Exits" tabindex="0">
          <p class="muted">Exits ({{ data.exits.length }})</p>
          <p v-for="{ block, count } in data.exits" :key="block ?? ''" class="exit">
            <span v-if="block === null">Return</span>
            <button v-else class="link mono clip" title="Add to the region" @click="selection.toggleBlock(block)">
              {{ block }}
            </button>
            <span class="muted numeric">{{ formatShortCount(count) }}</span>
          </p>
        </section>
      </div>
    </QueryResult>
  </div>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template: 100% / repeat(3, minmax(0, 1fr));
  height: 100%;
}

section {
  padding: 4px 10px;
}

section + section {
  border-left: 1px solid var(--border);
}

.exit {
  display: flex;
  justify-content: space-between;
}
</style>
