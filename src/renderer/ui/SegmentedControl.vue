<script setup lang="ts" generic="Value extends string">
defineProps<{ label: string; choices: Record<Value, string> }>();
const model = defineModel<Value>({ required: true });
</script>

<template>
  <div class="segments" role="group" :aria-label="label">
    <button
      v-for="(title, value) in choices"
      :key="value"
      class="button"
      :aria-pressed="model === value"
      @click="model = value as Value"
    >
      {{ title }}
    </button>
  </div>
</template>

<style scoped>
.segments {
  display: flex;
  flex: none;
}

.button:not(:first-child) {
  border-left: 0;
  border-start-start-radius: 0;
  border-end-start-radius: 0;
}

.button:not(:last-child) {
  border-start-end-radius: 0;
  border-end-end-radius: 0;
}
</style>
