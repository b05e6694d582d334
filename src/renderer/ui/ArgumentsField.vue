<script setup lang="ts">
import FormField from './FormField.vue';

defineProps<{ label: string; example?: string; hint?: string }>();
const model = defineModel<string>({ required: true });
</script>

<template>
  <FormField v-slot="{ id }" :label :hint>
    <input :id v-model="model" class="field mono grow" :placeholder="example && `e.g. ${example}`" />
  </FormField>
</template>
