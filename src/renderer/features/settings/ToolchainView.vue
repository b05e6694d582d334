<script setup lang="ts">
import { LLVM_TOOLS, type LlvmInstallation, type ToolchainReport } from '../../../shared/toolchain.ts';
import CalloutBox from '../../ui/CalloutBox.vue';

defineProps<{ report: ToolchainReport }>();

function formatInstallationStatus({ supported, tools }: LlvmInstallation): string {
  if (!supported) return 'Not a supported version';
  const missingTools = LLVM_TOOLS.filter((tool) => !tools[tool]);
  return missingTools.length > 0 ? `Missing ${missingTools.join(', ')}` : 'All tools found';
}
</script>

<template>
  <section aria-label="Toolchain">
    <CalloutBox v-for="hint in report.hints" :key="hint" tone="warning">{{ hint }}</CalloutBox>
    <CalloutBox v-if="report.hints.length === 0" tone="good">All required tools are installed.</CalloutBox>
    <div>
      <details v-for="(llvm, index) in report.installations" :key="llvm.tools.opt" :open="index === 0">
        <summary>
          <strong>LLVM {{ llvm.version }}</strong> <span class="muted">{{ formatInstallationStatus(llvm) }}</span>
        </summary>
        <dl class="mono">
          <template v-for="tool in LLVM_TOOLS" :key="tool">
            <dt>{{ tool }}</dt>
            <dd :class="llvm.tools[tool] ? 'muted' : 'missing'">{{ llvm.tools[tool] ?? 'not found' }}</dd>
          </template>
        </dl>
      </details>
      <p class="rust">
        <strong>{{ report.rustc ? `rustc ${report.rustc.version}` : 'No rustc' }}</strong>
        <span class="muted">{{
          report.rustc ? `Uses LLVM ${report.rustc.llvmMajor}` : 'Required only for Rust source'
        }}</span>
      </p>
    </div>
  </section>
</template>

<style scoped>
section {
  display: grid;
  gap: 8px;
}

details {
  border-bottom: 1px solid var(--border);
}

summary,
.rust {
  padding: 5px 0;
}

.rust {
  padding-left: 14px;
}

strong {
  display: inline-block;
  min-width: 110px;
}

dl {
  display: grid;
  grid-template-columns: 110px minmax(0, 1fr);
  margin: 0 0 8px 14px;
}

dd {
  margin: 0;
}

.missing {
  color: var(--warning);
}
</style>
