<script setup lang="ts">
import { computed } from 'vue';

/** Exponent of the slider scale if `defaultValue` is near `min`, which gives finer resolution in that range. */
const NONLINEAR_EXPONENT = 4;

const props = defineProps<{ label: string; min: number; max: number; defaultValue: number }>();
const model = defineModel<number>({ required: true });

const range = computed(() => props.max - props.min);
const exponent = computed(() => (props.defaultValue - props.min < range.value / 20 ? NONLINEAR_EXPONENT : 1));
const position = computed({
  get: () => (Math.max(0, model.value - props.min) / range.value) ** (1 / exponent.value),
  set: (sliderPosition) =>
    (model.value = Number((props.min + range.value * sliderPosition ** exponent.value).toPrecision(2))),
});
</script>

<template>
  <input
    v-model.number="position"
    type="range"
    min="0"
    max="1"
    step="0.02"
    :aria-label="label"
    :aria-valuetext="String(model)"
  />
</template>
