<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { callApi, invalidateQueries } from '../../api/client.ts';
import { useQuery } from '../../api/use-query.ts';
import { useActivity } from '../../state/activity.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import PathField from '../../ui/PathField.vue';
import QueryResult from '../../ui/QueryResult.vue';
import ToolchainView from './ToolchainView.vue';

const activity = useActivity();
const setting = useQuery('readLlvmSetting', () => ({}));
const toolchain = useQuery('describeToolchain', () => ({}));

function changeLlvmDirectory(name: 'chooseLlvmDirectory' | 'clearLlvmDirectory'): Promise<void> {
  return activity.runTask('Changing the LLVM directory', () => callApi(name, {}).then(invalidateQueries));
}
</script>

<template>
  <ModalDialog title="Settings" wide close-label="Close">
    <p class="muted">
      Hotbench uses your LLVM installation to compile source, read bitcode and profiles, record and measure. Each module
      is processed by the oldest LLVM version that can read it.
    </p>
    <PathField
      label="LLVM directory"
      :path="setting.data?.directory ?? null"
      :fallback="
        setting.data?.environmentValue
          ? `HOTBENCH_LLVM=${setting.data.environmentValue}`
          : 'Search the default locations'
      "
      hint="If set, only this directory is searched. Applies to all workspaces."
      @choose="changeLlvmDirectory('chooseLlvmDirectory')"
      @clear="changeLlvmDirectory('clearLlvmDirectory')"
    />
    <QueryResult v-slot="{ data }" :query="toolchain"><ToolchainView :report="data" /></QueryResult>
    <template #status>{{ toolchain.loading ? 'Searching for tools…' : '' }}</template>
    <template #actions>
      <button class="button" @click="toolchain.retry"><RefreshCw />Rescan</button>
    </template>
  </ModalDialog>
</template>
