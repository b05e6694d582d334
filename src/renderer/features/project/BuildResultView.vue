<script setup lang="ts">
import {
  COMPARISON_HEADINGS,
  describeArtifact,
  describeCheck,
  describeMethod,
  describeRequirements,
  formatComparisonRow,
  summarizeBuild,
} from '../../../shared/build-summary.ts';
import type { BuildResult } from '../../../shared/project.ts';
import { describeOffer, TRIAL_NOTE } from '../../../shared/search-summary.ts';
import type { Trial } from '../../../shared/search.ts';
import CalloutBox from '../../ui/CalloutBox.vue';
import GainWaterfall from './GainWaterfall.vue';
import TrialTable from './TrialTable.vue';

defineProps<{ result: BuildResult; modulesByArtifact?: Record<string, number> }>();
defineEmits<{ openModule: [module: number]; adoptTrial: [trial: Trial] }>();
</script>

<template>
  <section class="result selectable" aria-label="Result">
    <div>
      <p v-for="sentence in summarizeBuild(result)" :key="sentence" class="summary">{{ sentence }}</p>
      <p>{{ describeCheck(result) }} {{ describeRequirements(result).join(' ') }}</p>
    </div>
    <div v-if="result.comparison">
      <table class="data-table" aria-label="Comparison">
        <thead>
          <tr>
            <th v-for="(heading, column) in COMPARISON_HEADINGS" :key="heading" :class="{ numeric: column > 0 }">
              {{ heading }}
            </th>
          </tr>
        </thead>
        <tbody>
          <tr
            v-for="measurement in result.comparison.variants"
            :key="measurement.variant"
            :class="{ installed: measurement.variant === result.installedVariant }"
          >
            <td
              v-for="(cell, column) in formatComparisonRow(measurement)"
              :key="column"
              :class="{ numeric: column > 0 }"
            >
              {{ cell }}
            </td>
          </tr>
        </tbody>
      </table>
      <p class="muted note">{{ describeMethod(result.comparison) }}</p>
    </div>
    <GainWaterfall v-if="result.comparison?.contributions.length" :contributions="result.comparison.contributions" />
    <p v-for="offer in result.comparison?.offers" :key="offer.option">{{ describeOffer(offer) }}</p>
    <details v-if="result.trials.length > 0">
      <summary>Trials of the search ({{ result.trials.length }})</summary>
      <TrialTable :trials="result.trials" :canAdopt="!!modulesByArtifact" @adopt="$emit('adoptTrial', $event)" />
      <p class="muted note">{{ TRIAL_NOTE }}</p>
    </details>
    <CalloutBox v-if="result.warnings.length > 0" tone="warning">{{ result.warnings.join('\n') }}</CalloutBox>
    <div>
      <ul aria-label="Binaries">
        <li v-for="artifact in result.artifacts" :key="artifact.name">
          <button
            v-if="typeof modulesByArtifact?.[artifact.name] === 'number'"
            class="link mono"
            @click="$emit('openModule', modulesByArtifact[artifact.name])"
          >
            {{ artifact.name }}
          </button>
          <span v-else class="mono">{{ artifact.name }}</span>: {{ describeArtifact(artifact) }}
        </li>
      </ul>
      <p class="muted note">The compiler is {{ result.compiler }}. {{ result.notes.join(' ') }}</p>
    </div>
  </section>
</template>

<style scoped>
.result {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
}

.summary {
  margin-bottom: 2px;
  font-size: 13.5px;
  font-weight: 500;
}

.data-table {
  table-layout: auto;
}

/* In a narrow pane, only the cells with several words or values wrap. */
.data-table :is(th, td:first-child, td:nth-child(4)) {
  padding-block: 2px;
  white-space: normal;
}

.installed {
  font-weight: 600;
}

.note {
  margin-top: 4px;
  font-size: var(--text-small);
}
</style>
