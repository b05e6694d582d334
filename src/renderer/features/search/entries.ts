import { computed, type ComputedRef, type Ref } from 'vue';
import { COMMAND_ENTRIES } from '../../../shared/commands.ts';
import { createTextMatcher } from '../../../shared/text-matcher.ts';
import { useQuery } from '../../api/use-query.ts';
import { useChains } from '../chains/chains.ts';
import { usePasses } from '../passes/passes.ts';
import { useModules } from '../../state/modules.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useSelection } from '../../state/selection.ts';
import { isEnabled, runCommand, getShortcut } from '../../state/commands.ts';
import { useLayout, type Dock } from '../../state/layout.ts';

/** A query with this prefix searches only commands. */
export const COMMAND_PREFIX = '>';

export type PanelLister = (dock: Dock) => { id: string; title: string }[];

export interface Entry {
  kind: string;
  title: string;
  detail: string;
  shortcut?: string;
  run(): unknown;
}

/** The palette entries that match `text`, which is null while the palette is closed. */
export function useEntries(
  text: Ref<string | null>,
  getPanels: PanelLister,
): { entries: ComputedRef<Entry[]>; isLoading: ComputedRef<boolean> } {
  const chains = useChains();
  const modules = useModules();
  const navigation = useNavigation();
  const passes = usePasses();
  const selection = useSelection();
  const searchRequest = computed(() => {
    const isSearch = text.value !== null && !text.value.startsWith(COMMAND_PREFIX);
    return isSearch && modules.head ? { step: modules.head, text: text.value?.trim() ?? '' } : null;
  });
  const locations = useQuery(
    'searchSymbols',
    () => searchRequest.value && { ...searchRequest.value, name: selection.functionName },
  );
  const translations = useQuery('findTranslations', () =>
    searchRequest.value?.text ? { step: searchRequest.value.step, id: searchRequest.value.text } : null,
  );

  function createPassEntries(): Entry[] {
    const name = selection.functionName;
    if (name === null) return [];
    return passes.available.flatMap(({ name: pass }) =>
      Object.entries({ function: { function: name }, module: {} }).map(([scope, target]) => ({
        kind: 'command',
        title: `Preview ${pass} on the ${scope}`,
        detail: 'Passes',
        run: () => passes.previewStep({ passes: [pass], ...target }),
      })),
    );
  }

  const entries = computed((): Entry[] => {
    if (text.value === null) return [];
    const isMatch = createTextMatcher(text.value.replace(COMMAND_PREFIX, ''));
    const commands = createCommandEntries(getPanels)
      .concat(createPassEntries())
      .filter(({ title, detail }) => isMatch(`${title} ${detail}`));
    if (!searchRequest.value) return commands;
    const translationEntries = (translations.data ?? []).map((match) => ({
      kind: 'translation',
      title: `T${match.id}`,
      detail: `${match.localId} in ${match.function}${match.live ? '' : ', not at this step'}`,
      run: () => chains.showTranslation(match),
    }));
    const locationEntries = (locations.data ?? []).map((location): Entry => ({
      ...location,
      run: () => navigation.goTo(location),
    }));
    return [...translationEntries, ...locationEntries, ...commands];
  });
  return { entries, isLoading: computed(() => locations.loading || translations.loading) };
}

/** Returns an entry for each enabled command and for each tab that has no command. */
function createCommandEntries(getPanels: PanelLister): Entry[] {
  const layout = useLayout();
  const { tabs } = layout;
  const commands = COMMAND_ENTRIES.filter(([id]) => isEnabled(id)).map(([id, { label, menu }]): Entry => {
    return { kind: 'command', title: label, detail: menu, shortcut: getShortcut(id), run: () => runCommand(id) };
  });
  const panels = (useModules().current ? (Object.keys(tabs) as Dock[]) : []).flatMap((dock) =>
    getPanels(dock).map(({ id, title }) => ({
      kind: 'command',
      title,
      detail: 'View',
      run: () => layout.showPanel(dock, id),
    })),
  );
  return commands.concat(panels.filter((panel) => !commands.some(({ title }) => title === panel.title)));
}
