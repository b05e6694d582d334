import { InputError } from '../errors.ts';
import { getBaseName, type SampleEvent, type SampleProfile } from './profile.ts';

export interface SampleFilter {
  /** An event's name, with or without perf's modifiers. Default: the profile's first. */
  event?: string;
  /** A thread's name or ID. */
  thread?: string;
  /** A process ID, or the name of one of its threads. */
  process?: string;
  /** The path or file name of the library that holds a sample's innermost frame. */
  library?: string;
}

/** The samples of one event that pass a filter. */
export interface SampleSelection {
  profile: SampleProfile;
  event: SampleEvent;
  /** By stack. */
  stackWeights: Float64Array;
  /** The rows of `profile.calls` for the event and threads. */
  callRows: number[];
  /** If true, the calls include costs that `stackWeights` excludes. */
  isLibraryFiltered: boolean;
}

const MAX_LISTED_NAMES = 20;

/** Throws `InputError` if a value of `filter` names nothing in `profile`. */
export function selectSamples(profile: SampleProfile, filter: SampleFilter = {}): SampleSelection {
  const { events, threads, libraries, frames, stacks, samples, calls } = profile;
  const eventNames = events.map(({ name }) => [name, removeModifiers(name)]);
  const exactIndex = events.findIndex(({ name }) => name === filter.event);
  const event = exactIndex >= 0 ? exactIndex : matchRows('event', filter.event, eventNames).indexOf(true);
  const threadNames = threads.map(({ name, threadId }) => [name, threadId]);
  const processNames = threads.map(({ name, processId }) => [name, processId]);
  const libraryNames = libraries.map(({ path }) => [getBaseName(path), path]);
  const isProcessMatch = matchRows('process', filter.process, processNames);
  const processIds = new Set(threads.filter((_, index) => isProcessMatch[index]).map(({ processId }) => processId));
  processIds.delete('');
  const isThreadSelected = matchRows('thread', filter.thread, threadNames).map(
    (isMatch, index) => isMatch && (isProcessMatch[index] || processIds.has(threads[index].processId)),
  );
  const isLibrarySelected = matchRows('library', filter.library, libraryNames);

  const stackWeights = new Float64Array(stacks.frame.length);
  samples.stack.forEach((stack, row) => {
    if (samples.event[row] !== event || !isThreadSelected[samples.thread[row]]) return;
    if (isLibrarySelected[frames.library[stacks.frame[stack]]]) stackWeights[stack] += samples.weight[row];
  });
  const callRows = [...calls.event.keys()].filter(
    (row) => calls.event[row] === event && isThreadSelected[calls.thread[row]],
  );
  return { profile, event: events[event], stackWeights, callRows, isLibraryFiltered: filter.library !== undefined };
}

/**
 * Selects the samples of `baseline` that correspond to `selection`, which `filter` produced. Threads and processes
 * are matched by name, since their IDs differ between runs.
 */
export function selectBaselineSamples(
  baseline: SampleProfile,
  selection: SampleSelection,
  filter: SampleFilter,
): SampleSelection {
  const { event, profile } = selection;
  const toName = (query: string | undefined, key: 'threadId' | 'processId'): string | undefined => {
    if (baseline.threads.some((thread) => thread[key] === query)) return query;
    return profile.threads.findLast((thread) => thread[key] === query)?.name ?? query;
  };
  const baselineEvent =
    baseline.events.find(({ name }) => name === event.name) ??
    baseline.events.find(({ name }) => removeModifiers(name) === removeModifiers(event.name));
  if (baselineEvent?.unit !== event.unit) {
    const cause = `the baseline does not measure ${event.name} in ${event.unit}`;
    throw new InputError({ cause, hint: 'Compare profiles of the same event.' });
  }
  const [thread, process] = [toName(filter.thread, 'threadId'), toName(filter.process, 'processId')];
  return selectSamples(baseline, { event: baselineEvent.name, thread, process, library: filter.library });
}

function removeModifiers(eventName: string): string {
  return eventName.replace(/:[a-zA-Z]+$/, '');
}

/** Returns, for each row, whether `query` is undefined or one of its names. */
function matchRows(kind: string, query: string | undefined, namesByRow: string[][]): boolean[] {
  const matches = namesByRow.map((names) => query === undefined || names.includes(query));
  if (matches.includes(true)) return matches;
  const labels = namesByRow.map(([name, id]) => (/^\d+$/.test(id) ? `${name} (${id})`.trim() : name));
  const choices = [...new Set(labels)].filter(Boolean);
  const list = choices.slice(0, MAX_LISTED_NAMES).join(', ') + (choices.length > MAX_LISTED_NAMES ? ', …' : '');
  throw new InputError({
    cause: `the profile has no ${kind} "${query}"`,
    hint: list ? `Specify one of: ${list}.` : `It does not record the ${kind} of a sample.`,
  });
}
