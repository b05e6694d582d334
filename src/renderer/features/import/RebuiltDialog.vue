<script setup lang="ts">
import type { OpenSuccess } from '../../../shared/api/programs.ts';
import { useQuery } from '../../api/use-query.ts';
import RequestList from '../history/RequestList.vue';
import { useReports } from '../reports/reports.ts';
import { useModules } from '../../state/modules.ts';
import { formatCountWithNoun, formatPercentage } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import { useImporter } from './importer.ts';

const props = defineProps<{ openResult: OpenSuccess }>();

const MATCH_STATUS_LABELS = { fits: 'Matches', partial: 'Partial match', unfit: 'Mismatch' };

const modules = useModules();
const importer = useImporter();
const reports = useReports();
const profiles = useQuery('listProfiles', () => ({ module: props.openResult.module }));

function replaySteps(): Promise<void> {
  const steps = props.openResult.replayRequests;
  importer.rebuilt = null;
  return reports.applySteps('Replaying the steps', steps);
}
</script>

<template>
  <ModalDialog :title="`A new build of ${modules.current?.name}`" wide close-label="Not now">
    <p class="muted">The previous build remains in the workspace. Its profiles apply to this build where they match.</p>
    <table v-if="profiles.data?.length" class="data-table">
      <thead>
        <tr>
          <th>Profile</th>
          <th>Match</th>
          <th class="numeric">Matched counts</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ id, name, match: fit } in profiles.data" :key="id">
          <td class="clip">{{ name }}<span v-if="id === modules.current?.profileId" class="muted"> (active)</span></td>
          <td>{{ fit ? MATCH_STATUS_LABELS[fit.status] : 'Embedded profile' }}</td>
          <td class="numeric">{{ formatPercentage(fit?.matchedFraction ?? 1) }}</td>
        </tr>
      </tbody>
    </table>
    <h3>Replay the steps of the previous build?</h3>
    <p class="muted">History offers this until you add a step.</p>
    <RequestList :requests="openResult.replayRequests" />
    <p v-if="modules.current?.profileId === null" class="muted">
      No profile matches, so passes that require counts will make no changes.
    </p>
    <template #actions>
      <button class="button primary" @click="replaySteps">
        Replay {{ formatCountWithNoun(openResult.replayRequests.length, 'step') }}
      </button>
    </template>
  </ModalDialog>
</template>
