<script setup lang="ts">
import { computed } from 'vue';
import ApprovalDialog from './ApprovalDialog.vue';
import BinaryDialog from './BinaryDialog.vue';
import FlagsDialog from './FlagsDialog.vue';
import MismatchDialog from './MismatchDialog.vue';
import { useImporter } from './importer.ts';
import ProfileDialog from './ProfileDialog.vue';
import RebuiltDialog from './RebuiltDialog.vue';
import TargetDialog from './TargetDialog.vue';

const importer = useImporter();
const prompt = computed(() => importer.pending?.prompt);
const closeDialog = (): null => (importer.pending = null);
</script>

<template>
  <FlagsDialog v-if="prompt?.kind === 'needs-flags'" :file="prompt.file" @close="closeDialog" />
  <ApprovalDialog v-else-if="prompt?.kind === 'needs-approval'" :commands="prompt.commands" @close="closeDialog" />
  <TargetDialog v-else-if="prompt?.kind === 'needs-target'" :targets="prompt.targets" @close="closeDialog" />
  <ProfileDialog v-else-if="prompt?.kind === 'needs-code'" :functions="prompt.functions" @close="closeDialog" />
  <BinaryDialog v-else-if="prompt?.kind === 'needs-binary'" @close="closeDialog" />
  <MismatchDialog
    v-else-if="prompt?.kind === 'misfit'"
    :profile="prompt.profile"
    :match="prompt.match"
    @close="closeDialog"
  />
  <RebuiltDialog v-else-if="importer.rebuilt" :openResult="importer.rebuilt" @close="importer.rebuilt = null" />
</template>
