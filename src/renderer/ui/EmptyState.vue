<script setup lang="ts">
defineProps<{ title: string }>();
</script>

<template>
  <div class="empty">
    <p class="title">{{ title }}</p>
    <p class="muted selectable"><slot /></p>
    <slot name="action" />
  </div>
</template>

<style scoped>
.empty {
  display: grid;
  place-content: safe center;
  justify-items: center;
  gap: 4px;
  height: 100%;
  padding: 12px;
  overflow: auto;
  text-align: center;
}

.title {
  font-weight: 600;
}

p {
  max-width: 60ch;
  overflow-wrap: anywhere;
}
</style>
