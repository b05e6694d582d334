<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { useModules } from '../../state/modules.ts';
import { formatDateTime } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import MeasureDialog from './MeasureDialog.vue';
import MeasurementView from './MeasurementView.vue';
import { usePrograms } from './programs.ts';
import RecordDialog from './RecordDialog.vue';

const modules = useModules();
const { dialog } = storeToRefs(usePrograms());
const closeDialog = (): null => (dialog.value = null);
</script>

<template>
  <RecordDialog v-if="dialog?.kind === 'record'" :form="dialog.form" @close="closeDialog" />
  <MeasureDialog
    v-else-if="dialog?.kind === 'measure'"
    :form="dialog.form"
    :baseline="dialog.baseline"
    :step="dialog.step"
    :metric="dialog.metric"
    @close="closeDialog"
  />
  <ModalDialog
    v-else-if="dialog"
    :title="`Measurement of ${modules.formatStepName(dialog.measurement.step)}`"
    wide
    close-label="Close"
    @close="closeDialog"
  >
    <p class="muted">
      {{ formatDateTime(dialog.measurement.createdAt)
      }}<template v-if="dialog.measurement.buildFlags?.length"
        >, built with {{ dialog.measurement.buildFlags.join(' ') }}</template
      >
    </p>
    <p class="terminal">{{ dialog.measurement.command }}</p>
    <MeasurementView :measurement="dialog.measurement" />
  </ModalDialog>
</template>
