<script setup lang="ts">
import { computed } from 'vue';
import type { Comparison, NewCallee } from '../../../shared/api/diffs.ts';
import { useQuery } from '../../api/use-query.ts';
import EmptyState from '../../ui/EmptyState.vue';
import QueryResult from '../../ui/QueryResult.vue';
import MergeEditor from './MergeEditor.vue';
import { createFunctionLinks } from './text-links.ts';

const props = defineProps<{ comparison: Comparison; unified: boolean; block?: string; links?: NewCallee[] }>();
const emit = defineEmits<{ follow: [name: string] }>();

const diff = useQuery('diffTexts', () => props.comparison);
const linkExtension = computed(() => createFunctionLinks(props.links ?? [], (name) => emit('follow', name)));
</script>

<template>
  <QueryResult :query="diff" class="stack">
    <EmptyState v-if="diff.data?.hunks.length === 0" title="The texts are identical" />
    <MergeEditor v-else-if="diff.data" :diff="diff.data" :unified="unified" :extension="linkExtension" :block="block" />
  </QueryResult>
</template>
