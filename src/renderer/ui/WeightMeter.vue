<script setup lang="ts">
defineProps<{ fraction: number }>();
</script>

<template>
  <!-- The square root keeps small fractions visible. -->
  <span class="meter"><span :style="{ width: `${100 * Math.sqrt(fraction)}%` }" /></span>
</template>

<style scoped>
.meter {
  display: flex;
  flex: 0 0 32px;
  height: 4px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--border);
}

.meter span {
  background: var(--hot);
}
</style>
