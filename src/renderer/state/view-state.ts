import { defineStore } from 'pinia';
import { computed, ref, type Ref } from 'vue';

/** The options of the views, by key. They are saved in the workspace. */
export const useViewStates = defineStore('view-states', () => ({ values: ref<Record<string, unknown>>({}) }));

/** Like `ref`, but the value outlives the component and the app. It must be JSON, and be replaced rather than mutated. */
export function useViewState<Value>(key: string, initialValue: Value): Ref<Value> {
  const viewStates = useViewStates();
  return computed({
    get() {
      const value = viewStates.values[key];
      return value === undefined ? initialValue : (value as Value);
    },
    set: (value) => (viewStates.values[key] = value),
  });
}
