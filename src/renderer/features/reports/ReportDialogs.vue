<script setup lang="ts">
import RecipeDialog from './RecipeDialog.vue';
import ReportDialog from './ReportDialog.vue';
import { useReports } from './reports.ts';

const reports = useReports();
</script>

<template>
  <ReportDialog v-if="reports.isReportDialogOpen" />
  <RecipeDialog v-if="reports.recipe" :steps="reports.recipe" />
</template>
