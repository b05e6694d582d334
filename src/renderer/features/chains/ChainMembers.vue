<script setup lang="ts">
import { ArrowDown, ArrowUp, Trash2 } from '@lucide/vue';
import { computed } from 'vue';
import type { ChainRow } from '../../../shared/api/translations.ts';
import { useModules } from '../../state/modules.ts';
import { useActivity } from '../../state/activity.ts';
import { formatPercentage, formatShortCount } from '../../ui/format.ts';
import IconButton from '../../ui/IconButton.vue';
import { useChains } from './chains.ts';

const props = defineProps<{ chain: ChainRow }>();

const activity = useActivity();
const chains = useChains();
const modules = useModules();
const hasLocalIds = computed(() => modules.hasCapability('hasGuardedTranslations'));
const formatTestCount = (testCount: number | null): string => testCount?.toFixed(2) ?? 'unknown';
const previousStateLabel = computed(() => {
  const { before } = props.chain;
  if (!before) return '';
  const step = modules.getStepIndex(before.step);
  return before.members === 0
    ? `created by step ${step}`
    : `${formatTestCount(before.guardTestsPerEntry)} before step ${step}`;
});
</script>

<template>
  <div class="stack">
    <p class="bar">
      <span class="grow mono clip selectable" :title="chain.sourceKey">{{ chain.sourceKey }}</span>
      <span class="muted">Guard tests per entry</span> <strong>{{ formatTestCount(chain.guardTestsPerEntry) }}</strong>
      <span v-if="previousStateLabel" class="muted"> ({{ previousStateLabel }})</span>
    </p>
    <div class="grow scroll">
      <table aria-label="Members of the chain">
        <thead>
          <tr class="muted">
            <th>ID</th>
            <th>{{ hasLocalIds ? 'HHVM ID' : 'Block' }}</th>
            <th class="guards">Guards</th>
            <th class="numeric">Hits</th>
            <th class="numeric">Fraction</th>
            <th class="numeric">Edit</th>
          </tr>
        </thead>
        <tbody>
          <tr
            v-for="(member, index) in chain.members"
            :key="member.id"
            :aria-current="member.id === chains.member"
            @click="chains.selectMember(member)"
          >
            <td>
              <button class="link mono">T{{ member.id }}</button>
            </td>
            <td class="mono clip block" :title="member.block">{{ hasLocalIds ? member.localId : member.block }}</td>
            <td :class="['guards clip', member.guards.length > 0 ? 'mono' : 'muted']" :title="member.guards.join('\n')">
              {{ member.guards.join(', ') || 'None: matches all inputs' }}
            </td>
            <td class="numeric">{{ formatShortCount(member.count) }}</td>
            <td class="numeric fraction" :style="{ '--fraction': member.fraction ?? 0 }">
              {{ formatPercentage(member.fraction) }}
            </td>
            <td class="actions" data-single-click @click.stop>
              <IconButton
                :icon="ArrowUp"
                :label="`Move T${member.id} up`"
                :disabled="activity.busy || index === 0"
                @click="chains.moveMember(chain, index, index - 1)"
              />
              <IconButton
                :icon="ArrowDown"
                :label="`Move T${member.id} down`"
                :disabled="activity.busy || index === chain.members.length - 1"
                @click="chains.moveMember(chain, index, index + 1)"
              />
              <IconButton
                :icon="Trash2"
                :label="`Delete T${member.id}`"
                :disabled="activity.busy"
                @click="chains.removeMember(chain, index)"
              />
            </td>
          </tr>
        </tbody>
      </table>
    </div>
  </div>
</template>

<style scoped>
table {
  width: 100%;
  border-collapse: collapse;
  white-space: nowrap;
}

th {
  font-size: var(--text-small);
  font-weight: normal;
}

th:not(.numeric) {
  text-align: left;
}

th,
td {
  padding: 0 8px;
}

tbody tr:hover {
  background: var(--surface-hover);
}

tbody tr[aria-current='true'] {
  background: var(--surface-selected);
}

.block {
  max-width: 130px;
}

.guards {
  width: 100%;
  max-width: 0;
}

.fraction {
  background: linear-gradient(var(--hot), var(--hot)) left bottom / calc(var(--fraction) * 100%) 2px no-repeat;
}

.actions {
  padding: 0 2px;
}

.actions .button {
  height: 21px;
  vertical-align: middle;
}
</style>
