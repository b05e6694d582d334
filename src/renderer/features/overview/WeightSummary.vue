<script setup lang="ts">
import type { Overview } from '../../../shared/api/overview.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import {
  formatCountWithNoun,
  formatSourceLocation,
  formatFullCount,
  formatPercentage,
  formatShortCount,
} from '../../ui/format.ts';

defineProps<{ overview: Overview }>();

const PROFILE_SOURCE_BY_FORMAT = {
  llvm: 'its .profdata or .profraw file',
  'llvm-partial': 'its .profdata or .profraw file, as a whole module',
  ion: 'a file of sample counts',
  hhvm: 'a dump that has block weights',
};

const modules = useModules();
const navigation = useNavigation();
</script>

<template>
  <section aria-label="Weight distribution">
    <h3>Weight distribution</h3>
    <p v-if="overview.executedFunctionCount === 0" class="muted">
      None of this module's {{ formatCountWithNoun(overview.functionCount, 'function') }} has a non-zero count. To rank
      them, open the module together with {{ PROFILE_SOURCE_BY_FORMAT[modules.current?.format ?? 'llvm'] }}.
    </p>
    <template v-else>
      <p class="muted">
        {{ formatShortCount(overview.weight) }} {{ modules.hasSampleCounts ? 'samples' : 'executed instructions' }} in
        {{ formatFullCount(overview.executedFunctionCount) }} of
        {{ formatCountWithNoun(overview.functionCount, 'function') }}, with 90% in the top
        {{ overview.topFunctionCount }}.
      </p>
      <div class="fractions" aria-hidden="true">
        <span
          v-for="{ name, displayName: title, fraction: share } in overview.hottestFunctions"
          :key="name"
          :style="{ width: `${100 * (share ?? 0)}%` }"
          :title="`${title}: ${formatPercentage(share)}`"
        />
      </div>
      <div class="tables">
        <table aria-label="Hottest functions">
          <thead>
            <tr>
              <th>Function</th>
              <th class="numeric narrow">Calls</th>
              <th class="numeric narrow">Weight</th>
            </tr>
          </thead>
          <tbody>
            <tr
              v-for="{ name, displayName: title, signature, entryCount, fraction: share } in overview.hottestFunctions"
              :key="name"
            >
              <td>
                <button class="link mono clip symbol" :title="signature" @click="navigation.goTo({ function: name })">
                  {{ title }}
                </button>
              </td>
              <td class="numeric muted">{{ formatShortCount(entryCount) }}</td>
              <td class="numeric">{{ formatPercentage(share) }}</td>
            </tr>
          </tbody>
        </table>
        <table aria-label="Hottest blocks">
          <thead>
            <tr>
              <th>Block</th>
              <th class="numeric narrow">Count</th>
              <th class="numeric narrow">Weight</th>
            </tr>
          </thead>
          <tbody>
            <tr
              v-for="(
                { name, displayName: title, block, source, count, fraction: share }, index
              ) in overview.hottestBlocks"
              :key="index"
            >
              <td>
                <button
                  class="link mono location"
                  :title="source && formatSourceLocation(source)"
                  @click="navigation.goTo({ function: name, block })"
                >
                  {{ block }} <span class="muted">in</span> <span class="muted clip symbol">{{ title }}</span>
                </button>
              </td>
              <td class="numeric muted">{{ formatShortCount(count) }}</td>
              <td class="numeric">{{ formatPercentage(share) }}</td>
            </tr>
          </tbody>
        </table>
      </div>
    </template>
  </section>
</template>

<style scoped>
.fractions {
  display: flex;
  height: 10px;
  margin: 8px 0 2px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--border);
}

.fractions span {
  border-right: 1.5px solid var(--surface);
  background: var(--hot);
}

.tables {
  display: grid;
  grid-template-columns: 1fr 1fr;
  align-items: start;
  gap: 20px;
}

.tables td .link.location {
  display: flex;
  gap: 1ch;
}

.narrow {
  width: 62px;
}
</style>
