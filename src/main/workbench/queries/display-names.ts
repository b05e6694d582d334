import type { FunctionRow, WithDisplayName } from '../../../shared/api/functions.ts';
import { getRankedFunctions } from './function-rows.ts';
import { demangleName, getShortName } from '../../services/function-names.ts';
import { TextIndex } from './text-index.ts';
import type { Workspace } from '../workspace.ts';

export function withDisplayName<Row extends { name: string }>(row: Row): Row & WithDisplayName {
  return { ...row, displayName: getShortName(row.name), signature: demangleName(row.name) };
}

/** Returns the functions whose symbol or demangled name contains every word of `filter`, hottest first. */
export function filterFunctions(workspace: Workspace, step: number, filter = ''): readonly FunctionRow[] {
  const rows = getRankedFunctions(workspace, step);
  if (filter === '') return rows;
  const index = workspace.getOrCompute(
    step,
    ['names'],
    () => new TextIndex(rows, ({ name }) => `${name} ${demangleName(name)}`),
  );
  return index.findMatches(filter);
}
