<script setup lang="ts">
import { computed } from 'vue';
import type { OptionDescription, OptionValue } from '../../../shared/pass-description.ts';
import OptionSlider from './OptionSlider.vue';

const props = defineProps<{ name: string; option: OptionDescription }>();
/** Undefined selects the option's default value. */
const model = defineModel<OptionValue | undefined>();
const emit = defineEmits<{ slide: [] }>();

const value = computed({
  get: () => model.value ?? (typeof props.option.default === 'boolean' ? props.option.default : ''),
  set: (value) => (model.value = value === '' ? undefined : value),
});

function setSliderValue(sliderValue: number): void {
  model.value = sliderValue;
  emit('slide');
}
</script>

<template>
  <label class="option">
    <span class="mono clip">{{ name }}</span>
    <input v-if="typeof option.default === 'boolean'" v-model="value" type="checkbox" />
    <input
      v-else
      v-model="value"
      class="field"
      :name="name"
      :type="typeof option.default === 'number' ? 'number' : 'text'"
      step="any"
      :min="option.min"
      :max="option.max"
      :placeholder="String(option.default)"
    />
    <OptionSlider
      v-if="option.min !== undefined && option.max !== undefined"
      class="help"
      :label="`Preview ${name}`"
      :min="option.min"
      :max="option.max"
      :defaultValue="Number(option.default)"
      :model-value="Number(model ?? option.default)"
      @update:model-value="setSliderValue"
    />
    <span class="muted help">{{ option.help }}</span>
  </label>
</template>

<style scoped>
.option {
  display: grid;
  grid-template-columns: 1fr 84px;
  align-items: center;
  gap: 0 8px;
  margin-top: 8px;
}

input[type='checkbox'] {
  justify-self: end;
}

.help {
  grid-column: 1 / -1;
  font-size: var(--text-small);
}
</style>
