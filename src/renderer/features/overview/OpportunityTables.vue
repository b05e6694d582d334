<script setup lang="ts">
import { computed, reactive } from 'vue';
import type { Opportunity, OptimizationOpportunities } from '../../../shared/api/overview.ts';
import { formatCountChange } from '../../../shared/cost-estimate.ts';
import { usePasses } from '../passes/passes.ts';
import { useRemarks } from '../remarks/remarks.ts';
import { useSelection } from '../../state/selection.ts';
import { useActivity } from '../../state/activity.ts';
import { formatShortCount } from '../../ui/format.ts';

const props = defineProps<{ results: OptimizationOpportunities }>();

const INITIAL_ROW_LIMIT = 8;

const activity = useActivity();
const passes = usePasses();
const remarks = useRemarks();
const selection = useSelection();
const rowLimits = reactive({ opportunities: INITIAL_ROW_LIMIT, missedRemarks: INITIAL_ROW_LIMIT });
const hasEstimates = computed(() => props.results.opportunities.some(({ estimate }) => estimate));

function previewOpportunity({ name, pass }: Opportunity): void {
  selection.selectFunction(name);
  void passes.previewStep({ passes: [pass], function: name });
}
</script>

<template>
  <section aria-label="Optimization opportunities">
    <h3>Optimization opportunities</h3>
    <p v-if="results.pendingPasses.length > 0" class="muted">
      Dry-running in the background: {{ results.pendingPasses.join(', ') }}.
    </p>
    <p v-else-if="results.opportunities.length === 0" class="muted">
      No pass changes this module with its current options. Try other thresholds in the Passes tab.
    </p>
    <p v-else class="muted">
      Each pass ran separately, with its options in the Passes tab. Gains are estimates and are not additive.
      <template v-if="hasEstimates">They exclude what LLVM would do by itself.</template>
    </p>
    <template v-if="results.opportunities.length > 0">
      <table>
        <thead>
          <tr>
            <th class="function">Function</th>
            <th class="pass">Pass</th>
            <th>Change</th>
            <th class="numeric narrow" title="Change in the function's instruction count">Size</th>
            <template v-if="hasEstimates">
              <th class="numeric narrow" title="Machine instructions that no longer execute">Removed</th>
              <th class="numeric narrow" title="Machine instructions that now execute, such as guards">Added</th>
            </template>
            <th
              class="numeric narrow"
              :title="
                hasEstimates
                  ? 'Net saving in machine instructions, with mispredictions and stalls priced in'
                  : 'Count of the code that is removed or made cheaper'
              "
            >
              Gain
            </th>
            <th class="narrow"><span class="visually-hidden">Action</span></th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="row in results.opportunities.slice(0, rowLimits.opportunities)" :key="`${row.pass} ${row.name}`">
            <td class="mono symbol" :title="row.signature">{{ row.displayName }}</td>
            <td>{{ row.pass }}</td>
            <td class="muted" :title="row.reason">
              {{ row.appliedCount > 1 ? `${row.appliedCount} changes. ` : '' }}{{ row.reason }}
            </td>
            <td class="numeric muted">{{ formatCountChange(row.growth) }}</td>
            <template v-if="hasEstimates">
              <td class="numeric muted">{{ formatShortCount(row.estimate?.removedInstructions || null) }}</td>
              <td class="numeric muted">{{ formatShortCount(row.estimate?.addedInstructions || null) }}</td>
            </template>
            <td class="numeric" :class="{ loss: row.gain < 0 }">
              {{ row.gain < 0 ? formatCountChange(row.gain) : formatShortCount(row.gain || null) }}
            </td>
            <td class="numeric">
              <button
                class="link"
                :aria-label="`Preview ${row.pass} on ${row.displayName}`"
                :disabled="activity.busy"
                @click="previewOpportunity(row)"
              >
                Preview
              </button>
            </td>
          </tr>
        </tbody>
      </table>
      <button
        v-if="results.opportunities.length > rowLimits.opportunities"
        class="link"
        @click="rowLimits.opportunities = Infinity"
      >
        Show the top {{ results.opportunities.length }}
      </button>
    </template>
  </section>
  <section v-if="results.missedRemarks.length > 0" aria-label="Missed optimizations">
    <h3>Missed optimizations</h3>
    <table>
      <thead>
        <tr>
          <th class="function">Function</th>
          <th class="pass">Pass</th>
          <th>Reason</th>
          <th class="numeric narrow" title="Execution count">Count</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in results.missedRemarks.slice(0, rowLimits.missedRemarks)" :key="index">
          <td>
            <button class="link mono clip symbol" :title="row.signature" @click="remarks.previewRemark(row)">
              {{ row.displayName }}
            </button>
          </td>
          <td>{{ row.pass }}</td>
          <td class="muted reason selectable">{{ row.block && `Block ${row.block}: ` }}{{ row.reason }}</td>
          <td class="numeric">{{ formatShortCount(row.weight) }}</td>
        </tr>
      </tbody>
    </table>
    <button
      v-if="results.missedRemarks.length > rowLimits.missedRemarks"
      class="link"
      @click="rowLimits.missedRemarks = Infinity"
    >
      Show the top {{ results.missedRemarks.length }}
    </button>
  </section>
</template>

<style scoped>
section + section {
  margin-top: 18px;
}

table + .link {
  margin-top: 4px;
}

th {
  position: relative;
}

.loss {
  color: var(--danger);
}

.function {
  width: 18%;
}

.pass {
  width: 96px;
}

.narrow {
  width: 66px;
}

section table td.reason {
  padding-block: 2px;
  white-space: normal;
}
</style>
