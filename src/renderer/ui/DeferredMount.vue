<script setup lang="ts">
import { useTimeout } from '@vueuse/core';

// Defer mounting, so that panels that appear together are not all created in one long task.
const shouldMount = useTimeout(0);
</script>

<template>
  <slot v-if="shouldMount" />
  <div v-else aria-busy="true" />
</template>
