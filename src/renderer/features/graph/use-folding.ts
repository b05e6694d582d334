import { computed, reactive } from 'vue';
import type { GraphNode, GraphOptions } from '../../../shared/graph.ts';
import { useViewState } from '../../state/view-state.ts';

const MAX_IR_LINES = 12;

export interface Folding {
  foldCold: boolean;
  hotPath: boolean;
  /** Whether blocks show their IR. */
  detailed: boolean;
  readonly options: GraphOptions;
  /** True if the user has folded, unfolded or revealed any node. */
  readonly hasManualChanges: boolean;
  unfold(group: GraphNode): void;
  fold(cluster: { id: string }): void;
  /** Excludes block `label` from the folded `group`. */
  reveal(label: string, group: GraphNode): void;
  reset(): void;
}

interface Overrides {
  folded: string[];
  unfolded: string[];
  reveal: string[];
}

const NO_OVERRIDES: Overrides = { folded: [], unfolded: [], reveal: [] };

/** The fold state of the view `viewName`. Manual changes apply only to the graph that `getGraphKey()` identified. */
export function useFolding(getGraphKey: () => string, viewName = 'graph'): Folding {
  const saved = useViewState(`${viewName}.folds`, { graphKey: '', overrides: NO_OVERRIDES });
  const overrides = computed(() => (saved.value.graphKey === getGraphKey() ? saved.value.overrides : NO_OVERRIDES));
  const updateOverrides = (changes: Partial<Overrides>): void => {
    saved.value = { graphKey: getGraphKey(), overrides: { ...overrides.value, ...changes } };
  };
  const folding: Folding = reactive({
    foldCold: useViewState(`${viewName}.foldCold`, true),
    hotPath: useViewState(`${viewName}.hotPath`, false),
    detailed: useViewState(`${viewName}.detailed`, false),
    options: computed(() => {
      const { foldCold, hotPath, detailed } = folding;
      return { foldCold, hotPath, lines: detailed ? MAX_IR_LINES : 0, ...overrides.value };
    }),
    hasManualChanges: computed(() => Object.values(overrides.value).some((ids) => ids.length > 0)),
    unfold({ id }: GraphNode) {
      const { folded, unfolded } = overrides.value;
      updateOverrides(
        folded.includes(id) ? { folded: folded.filter((other) => other !== id) } : { unfolded: [...unfolded, id] },
      );
    },
    fold: ({ id }: { id: string }) => updateOverrides({ folded: [...overrides.value.folded, id] }),
    reveal(label: string, group: GraphNode) {
      if (overrides.value.folded.includes(group.id)) folding.unfold(group);
      updateOverrides({ reveal: [...overrides.value.reveal, label] });
    },
    reset: () => updateOverrides(NO_OVERRIDES),
  });
  return folding;
}
