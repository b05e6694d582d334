<script setup lang="ts">
import { ref } from 'vue';
import FormField from '../../ui/FormField.vue';
import TaskDialog from '../tasks/TaskDialog.vue';
import { useImporter } from './importer.ts';

const props = defineProps<{ targets: string[] }>();

const importer = useImporter();
const target = ref(props.targets[0]);
</script>

<template>
  <TaskDialog title="Choose a target" action="Import" :runTask="(task) => importer.respondToPrompt({ target }, task)">
    <p class="muted">
      The compilation database has {{ targets.length }} programs. Hotbench imports one, with the files that it needs.
    </p>
    <FormField v-slot="{ id }" label="Target">
      <select :id v-model="target" class="field grow">
        <option v-for="name in targets" :key="name" :value="name">{{ name }}</option>
      </select>
    </FormField>
  </TaskDialog>
</template>
