<script setup lang="ts">
import { computed } from 'vue';
import type { Remark } from '../../../shared/remark.ts';
import { usePasses } from '../passes/passes.ts';

const props = defineProps<{ remark: Remark }>();

const passes = usePasses();
const option = computed(() => passes.findControllingOption(props.remark));
const fields = computed(() => {
  const { value, threshold, blocker, block, source, inlinedSource, code } = props.remark;
  const valuesByLabel = {
    Value: value?.toLocaleString('en', { maximumFractionDigits: 4 }),
    Threshold: threshold?.toLocaleString('en', { maximumFractionDigits: 4 }),
    'Blocked by': blocker,
    Block: block,
    Source: inlinedSource && `${inlinedSource.file}:${inlinedSource.line}`,
    [inlinedSource ? 'Inlined at' : 'Source']: source && `${source.file}:${source.line}`,
    Code: code,
  };
  return Object.entries(valuesByLabel).filter(([, value]) => value !== undefined);
});
</script>

<template>
  <section class="detail scroll selectable" aria-label="Selected remark" tabindex="0">
    <p>
      {{ remark.reason }}
      <button v-if="option" class="link" @click="passes.editControllingOption(remark)">Change {{ option }}</button>
    </p>
    <dl>
      <div v-for="[name, value] in fields" :key="name">
        <dt class="muted">{{ name }}</dt>
        <dd class="mono">{{ value }}</dd>
      </div>
    </dl>
  </section>
</template>

<style scoped>
.detail {
  flex: 0 0 50%;
  padding: 4px 10px;
  border-left: 1px solid var(--border);
  overflow-wrap: anywhere;
}

dl {
  display: flex;
  flex-wrap: wrap;
  gap: 0 16px;
  margin: 4px 0 0;
}

dl > div {
  display: flex;
  align-items: baseline;
  gap: 6px;
}

dt {
  flex: none;
}

dd {
  margin: 0;
}
</style>
