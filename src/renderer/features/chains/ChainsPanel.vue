<script setup lang="ts">
import { computed, ref } from 'vue';
import { usePagedQuery } from '../../api/use-paged-query.ts';
import { useQuery } from '../../api/use-query.ts';
import { useSelection } from '../../state/selection.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { formatShortCount } from '../../ui/format.ts';
import PagedList from '../../ui/PagedList.vue';
import QueryResult from '../../ui/QueryResult.vue';
import ChainMembers from './ChainMembers.vue';
import { useChains } from './chains.ts';

const chains = useChains();
const selection = useSelection();
const searchId = ref('');
const list = usePagedQuery('listChains', () => selection.functionRef);
const selectedChain = useQuery('describeChain', () =>
  selection.functionRef && chains.member ? { ...selection.functionRef, member: chains.member } : null,
);
const displayedChain = computed(() => selectedChain.data ?? list.query.data?.rows[0]);
</script>

<template>
  <div class="chains">
    <div class="stack index">
      <form class="bar" @submit.prevent="chains.goToTranslation(searchId)">
        <input
          v-model.trim="searchId"
          class="field grow"
          type="search"
          placeholder="Go to ID, such as T12"
          aria-label="Go to translation"
          required
        />
      </form>
      <PagedList
        v-if="list.totalCount > 0"
        v-slot="{ row }"
        label="Chains"
        class="grow"
        :list="list"
        :row-height="24"
        :is-selected="({ members }) => members[0].id === displayedChain?.members[0].id"
        @select-row="chains.selectMember($event.members[0])"
      >
        <span class="grow mono clip key" :title="row.sourceKey"
          ><bdi>{{ row.sourceKey }}</bdi></span
        >
        <span class="muted numeric" title="Members">×{{ row.members.length }}</span>
        <span class="hits numeric" title="Hits">{{ formatShortCount(row.hitCount) }}</span>
      </PagedList>
    </div>
    <QueryResult :query="list.query" :aria-busy="list.query.loading || selectedChain.loading">
      <ChainMembers v-if="displayedChain" :chain="displayedChain" />
      <EmptyState v-else title="This function has no translations">Run chain, chr or prune to create them.</EmptyState>
    </QueryResult>
  </div>
</template>

<style scoped>
.chains {
  display: flex;
  height: 100%;
}

.index {
  flex: 0 0 27%;
  border-right: 1px solid var(--border);
}

/* The source keys of one function differ at the end, so truncate the start. */
.key {
  direction: rtl;
  text-align: left;
}

.hits {
  flex: 0 0 40px;
}
</style>
