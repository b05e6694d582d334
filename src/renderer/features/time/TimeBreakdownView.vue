<script setup lang="ts">
import { computed, ref } from 'vue';
import { getFrameColor, removeQualifiers } from '../../../shared/flame-style.ts';
import {
  CATEGORY_ADVICE,
  CATEGORY_TITLES,
  formatEventWeight,
  TIME_CATEGORIES,
  type StoredTimeProfile,
  type TimeCategory,
} from '../../../shared/time.ts';
import { useQuery } from '../../api/use-query.ts';
import { useTime } from '../../state/time.ts';
import { formatPercentage, formatSourceLocation } from '../../ui/format.ts';
import QueryResult from '../../ui/QueryResult.vue';
import { useTimeView } from './time-view.ts';

const props = defineProps<{ profile: StoredTimeProfile }>();

const MAX_ROWS = 6;

const time = useTime();
const state = useTimeView();
const query = useQuery('getTimeBreakdown', () => ({ timeProfile: props.profile.id, filter: time.filter }));
const chosenCategory = ref<TimeCategory | null>(null);
const getFraction = (weight: number): number => weight / (query.data?.total ?? 0) || 0;
const getWeight = (category: TimeCategory): number => query.data?.categories[category] ?? 0;
const category = computed(
  () => chosenCategory.value ?? TIME_CATEGORIES.toSorted((a, b) => getWeight(b) - getWeight(a))[0],
);
const listRows = <Row extends { category: TimeCategory }>(rows: Row[] = []): Row[] =>
  rows.filter((row) => row.category === category.value).slice(0, MAX_ROWS);
const functions = computed(() => listRows(query.data?.functions));
const callSites = computed(() => listRows(query.data?.callSites));
const filterText = computed(() =>
  Object.entries(time.filter)
    .flatMap(([key, value]) => (value === undefined || key === 'event' ? [] : `, ${key} ${value}`))
    .join(''),
);
</script>

<template>
  <section aria-label="Where the time goes">
    <h3>Where the time goes</h3>
    <QueryResult v-slot="{ data }" :query="query">
      <p class="muted">
        {{ formatEventWeight(data.total, data.event) }} in {{ profile.name }}{{ filterText }}.
        {{ data.limitations.join(' ') }}
      </p>
      <div class="fractions" aria-hidden="true">
        <span
          v-for="key in TIME_CATEGORIES"
          :key="key"
          :style="{ width: `${100 * getFraction(data.categories[key])}%`, background: getFrameColor(key) }"
        />
      </div>
      <div class="categories" role="group" aria-label="Categories">
        <button
          v-for="key in TIME_CATEGORIES"
          :key="key"
          class="category"
          :aria-pressed="key === category"
          @click="chosenCategory = key"
        >
          <span class="check"
            ><span class="swatch" :style="{ color: getFrameColor(key), background: 'currentColor' }" />{{
              CATEGORY_TITLES[key]
            }}</span
          >
          <span
            ><strong>{{ formatPercentage(getFraction(data.categories[key])) }}</strong>
            <span class="muted">{{ formatEventWeight(data.categories[key], data.event) }}</span></span
          >
        </button>
      </div>
      <p class="selectable">
        <template v-if="category === 'kernel' && data.pageFaults > 0"
          >Page faults take {{ formatPercentage(getFraction(data.pageFaults)) }}.
        </template>
        <component
          :is="index % 2 ? 'code' : 'span'"
          v-for="(text, index) in CATEGORY_ADVICE[category].split('`')"
          :key="index"
          :class="{ mono: index % 2 }"
          >{{ text }}</component
        >
      </p>
      <div v-if="functions.length > 0" class="tables">
        <table class="data-table" aria-label="Functions by self time">
          <thead>
            <tr>
              <th>Function</th>
              <th class="numeric narrow">Self</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="({ name, displayName, library, self }, index) in functions" :key="index">
              <td>
                <button
                  class="link mono clip symbol"
                  :title="[name, library].filter(Boolean).join(' in ')"
                  @click="category === 'own' ? state.showFunction(name) : state.searchFlameGraph(displayName)"
                >
                  {{ displayName }}
                </button>
              </td>
              <td class="numeric">{{ formatPercentage(getFraction(self)) }}</td>
            </tr>
          </tbody>
        </table>
        <table v-if="callSites.length > 0" class="data-table call-sites" aria-label="Call sites">
          <thead>
            <tr>
              <th>Call site</th>
              <th class="callee">Calls</th>
              <th class="numeric narrow">Total</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="(site, index) in callSites" :key="index">
              <td>
                <button
                  class="link mono site"
                  :title="site.caller"
                  @click="state.showFunction(site.caller, site.file, site.line)"
                >
                  <span class="clip symbol">{{ removeQualifiers(site.displayCaller) }}</span>
                  <span v-if="site.line" class="muted">{{ formatSourceLocation({ ...site, column: 0 }) }}</span>
                </button>
              </td>
              <td>
                <p class="mono clip symbol" :title="site.callee">{{ site.callee }}</p>
              </td>
              <td class="numeric">{{ formatPercentage(getFraction(site.weight)) }}</td>
            </tr>
          </tbody>
        </table>
      </div>
    </QueryResult>
  </section>
</template>

<style scoped>
h3 {
  font-size: 13.5px;
  font-weight: 600;
}

.fractions {
  display: flex;
  height: 10px;
  margin-top: 8px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--border);
}

.categories {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 8px;
  margin: 8px 0;
}

.category {
  display: grid;
  padding: 5px 9px;
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  white-space: nowrap;
}

.category:hover {
  background: var(--surface-hover);
}

.category[aria-pressed='true'] {
  border-color: var(--accent);
  background: var(--surface-selected);
}

.category strong {
  margin-right: 4px;
  font-size: 16px;
}

.tables {
  display: flex;
  align-items: start;
  gap: 20px;
  margin-top: 4px;
}

.tables table {
  flex: 2 1 0;
}

.tables .call-sites {
  flex-grow: 3;
}

.link {
  display: block;
  max-width: 100%;
}

.tables td .link.site {
  display: flex;
  gap: 1ch;
}

.callee {
  width: 32%;
}

.narrow {
  width: 58px;
}
</style>
