<script setup lang="ts">
import BuildDiff from '../assembly/BuildDiff.vue';
import { usePasses } from '../passes/passes.ts';
import PreviewBar from '../passes/PreviewBar.vue';
import ImplicitlyUsedValues from '../remarks/ImplicitlyUsedValues.vue';
import { useModules } from '../../state/modules.ts';
import { useSelection } from '../../state/selection.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { useComparison } from './comparison.ts';
import DiffView from './DiffView.vue';
import FunctionSelect from './FunctionSelect.vue';
import StepSelect from './StepSelect.vue';

const comparison = useComparison();
const modules = useModules();
const passes = usePasses();
const selection = useSelection();

function compareFirstAndLastSteps(): void {
  comparison.showDiff({ before: modules.steps[0].id, after: modules.steps[modules.steps.length - 1].id });
}
</script>

<template>
  <div class="stack">
    <PreviewBar v-if="passes.previewed" />
    <EmptyState v-if="passes.previewed && passes.outcome.failure" title="The pass cannot run">
      {{ passes.outcome.failure.message }}
    </EmptyState>
    <BuildDiff v-else :isAvailable="!passes.previewed">
      <template v-if="comparison.current">
        <DiffView :comparison="comparison.current" class="grow" @follow="comparison.linkedFunction = $event">
          <StepSelect
            v-if="!passes.previewed && comparison.steps"
            :steps="comparison.steps"
            @select-step="comparison.showDiff"
          />
          <FunctionSelect :name="comparison.current.name" />
        </DiffView>
        <ImplicitlyUsedValues v-if="modules.hasCapability('hasImplicitUses')" :comparison="comparison.current" />
      </template>
      <EmptyState v-else-if="!selection.changingSteps.loading" title="No step has changed this function">
        Run a pass on it, or select a function that is marked as changed.
        <template v-if="modules.steps.length > 1" #action>
          <button class="button" @click="compareFirstAndLastSteps">Compare the first and last steps</button>
        </template>
      </EmptyState>
    </BuildDiff>
  </div>
</template>
