import {
  BINARY_PROBLEM_TEXTS,
  formatEventWeight,
  formatTimeProfileId,
  type StoredTimeProfile,
} from '../../shared/time.ts';
import { compareFunctionCosts } from '../core/samples/function-costs.ts';
import { getBaseName } from '../core/samples/profile.ts';
import { selectBaselineSamples, selectSamples } from '../core/samples/select.ts';
import { getShortFrameName } from '../services/samples/frame-names.ts';
import { loadTimeProfile } from '../workbench/time/stored-profiles.ts';
import type { Workspace } from '../workbench/workspace.ts';
import { escapeControlCharacters } from './messages.ts';
import { formatJson } from './serializers/json.ts';
import { serializeTimeComparison } from './serializers/time.ts';
import { formatTextTable } from './text-table.ts';

export function formatTimeProfileLine({ id, name, events, binaries, command, note }: StoredTimeProfile): string {
  const problems = binaries.flatMap(({ path, isOwn, problem }) =>
    isOwn && problem ? `${getBaseName(path)} ${BINARY_PROBLEM_TEXTS[problem]}` : [],
  );
  const details = [name, formatEventWeight(events[0].total, events[0]), ...problems, command, note];
  return `run ${formatTimeProfileId(id)}: ${details.filter(Boolean).join(' | ')}`;
}

export function formatTimeComparison(
  workspace: Workspace,
  profiles: StoredTimeProfile[],
  { json, top, event: eventName }: { json?: boolean; top: number; event?: string },
): string {
  const [first, second] = profiles.map(({ id }) => loadTimeProfile(workspace, id).profile);
  const selection = selectSamples(second, { event: eventName });
  const { event } = selection;
  const changes = compareFunctionCosts(selectBaselineSamples(first, selection, {}), selection);
  if (json) return formatJson(serializeTimeComparison(profiles, event, changes));
  const formatRow = (name: string, [before, after]: number[]): string[] => [
    formatEventWeight(before, event),
    formatEventWeight(after, event),
    `${after < before ? '-' : '+'}${formatEventWeight(Math.abs(after - before), event)}`,
    name,
  ];
  const totals = [0, 1].map((side) => changes.reduce((sum, { self }) => sum + self[side], 0));
  return formatTextTable([
    [...profiles.map(({ name }) => escapeControlCharacters(name)), 'change', 'self cost of'],
    formatRow('(all functions)', totals),
    ...changes.slice(0, top).map(({ name, self }) => formatRow(getShortFrameName(name), self)),
  ]);
}
