<script setup lang="ts">
import { CircleCheck, CircleMinus } from '@lucide/vue';
import { computed } from 'vue';
import type { RemarkRow } from '../../../shared/api/remarks.ts';
import { formatSourceLocation, formatShortCount } from '../../ui/format.ts';

const props = defineProps<{
  remark: RemarkRow;
  showFunction: boolean;
  showLocation: boolean;
  isInSelectedBlock: boolean;
}>();

const kindLabel = computed(() => (props.remark.kind === 'applied' ? 'applied' : 'missed'));
const location = computed(() => {
  const { source, inlinedSource, block } = props.remark;
  const locations = [inlinedSource, source].flatMap((location) => (location ? formatSourceLocation(location) : []));
  return [locations.join(' inlined at '), block && `block ${block}`].filter(Boolean).join(' · ');
});
</script>

<template>
  <span :class="['check', kindLabel]" role="img" :aria-label="kindLabel" :title="kindLabel">
    <component :is="remark.kind === 'applied' ? CircleCheck : CircleMinus" />
  </span>
  <span class="muted pass">{{ remark.pass }}</span>
  <span v-if="showFunction" class="function mono clip symbol" :title="remark.function">{{ remark.displayName }}</span>
  <span class="grow clip" :title="remark.reason">{{ remark.reason }}</span>
  <span v-if="showLocation" :class="['location mono clip', isInSelectedBlock ? 'selected' : 'muted']">{{
    location
  }}</span>
  <span class="weight numeric" title="Execution count">{{ formatShortCount(remark.weight) }}</span>
</template>

<style scoped>
.applied {
  color: var(--good);
}

.missed {
  color: var(--text-muted);
}

.pass {
  flex: none;
  min-width: 6.2em;
  white-space: nowrap;
}

.function {
  flex: 0 0 20%;
}

.location {
  max-width: 28%;
}

.selected {
  color: var(--accent);
  font-weight: 600;
}

.weight {
  flex: 0 0 44px;
}
</style>
