import type { Input } from '../../../shared/api/index.ts';
import type { Definition, SearchResult } from '../../../shared/api/navigation.ts';
import { createTextMatcher } from '../../../shared/text-matcher.ts';
import type { Func } from '../../core/ir/function.ts';
import { getLabel } from '../../core/ir/value.ts';
import { truncateEnd, formatShortCount } from '../../core/view/captions.ts';
import { filterFunctions, withDisplayName } from './display-names.ts';
import type { Workspace } from '../workspace.ts';

const MAX_RESULTS_PER_KIND = 20;
const MAX_DEFINITION_LENGTH = 400;

export function searchSymbols(workspace: Workspace, { step, name, text }: Input<'searchSymbols'>): SearchResult[] {
  const query = stripSigil(text.trim()).toLowerCase();
  const isExact = (title: string): boolean => stripSigil(title).toLowerCase() === query;
  const selectTopResults = <Item>(items: readonly Item[], getTitle: (item: Item) => string): Item[] => [
    ...new Set(items.filter((item) => isExact(getTitle(item))).concat(items.slice(0, MAX_RESULTS_PER_KIND))),
  ];
  const functions = selectTopResults(filterFunctions(workspace, step, query), (row) => row.name)
    .map(withDisplayName)
    .map(({ name, displayName, signature }): SearchResult => {
      return {
        kind: 'function',
        function: name,
        title: displayName,
        detail: signature === displayName ? '' : signature,
      };
    });
  const locals = name === null || query === '' ? [] : getCachedLocals(workspace, step, name);
  const matchesQuery = createTextMatcher(query);
  const [blocks, values] = (['block', 'value'] as const).map((kind) =>
    selectTopResults(
      locals.filter(
        (local) =>
          local.kind === kind && matchesQuery(kind === 'value' ? `${local.title} ${local.detail}` : local.title),
      ),
      ({ title }) => title,
    ),
  );
  const scoreResult = ({ title }: SearchResult): number => Number(isExact(title)) + Number(title === text.trim());
  return functions.concat(blocks, values).sort((a, b) => scoreResult(b) - scoreResult(a));
}

export function findDefinition(
  workspace: Workspace,
  { step, name, operand }: Input<'findDefinition'>,
): Definition | null {
  const func = workspace.getFunctionWithCounts(step, name);
  if (!func) return null;
  const { block, valueName, function: callee, text } = func.dialect.syntax.resolveReference(func, operand);
  const local = getCachedLocals(workspace, step, name).find(
    ({ kind, title }) => title === (kind === 'value' ? valueName : block),
  );
  if (local) return local;
  if (callee !== undefined && workspace.getFunctionWithCounts(step, callee)) return { function: callee };
  return text ? { text: truncateEnd(text.trim(), MAX_DEFINITION_LENGTH) } : null;
}

/** Removes the sigil and quotes that a user may type around `name`. */
function stripSigil(name: string): string {
  return name.replace(/^(?:[%#@]|block )?"?|"$/g, '');
}

/** Returns the blocks and values of function `name`, by descending block count. */
function getCachedLocals(workspace: Workspace, step: number, name: string): SearchResult[] {
  const func = workspace.getFunctionWithCounts(step, name);
  return func ? workspace.getOrCompute(step, ['locals', name], () => listLocals(func)) : [];
}

function listLocals(func: Func): SearchResult[] {
  const locals: SearchResult[] = [];
  const addLocal = (kind: SearchResult['kind'], block: string, title: string, detail: string): void =>
    void locals.push({
      kind,
      function: func.name,
      block,
      valueName: kind === 'value' ? title : undefined,
      title,
      detail,
    });
  for (const block of func.blocks.toSorted((a, b) => b.count - a.count || 0)) {
    addLocal('block', block.label, block.label, Number.isNaN(block.count) ? '' : `×${formatShortCount(block.count)}`);
    for (const text of block.getInstructions().map(func.dialect.formatInstruction)) {
      const result = func.dialect.syntax.parseResultName?.(text);
      if (result) addLocal('value', block.label, result, text.slice(result.length + 1));
    }
  }
  for (const parameter of func.parameters) {
    const title = `%${getLabel(parameter)}`;
    addLocal('value', func.entry.label, title, `a parameter of type ${parameter.type.text}`);
  }
  return locals;
}
