import { formatTimeProfileId, type StoredTimeProfile, type TimeBreakdown } from '../../../shared/time.ts';
import type { FunctionChange } from '../../core/samples/function-costs.ts';

/** The output of `breakdown --json`, and `time` in `build --json`. */
export interface BreakdownJson {
  event: string;
  unit: string;
  total: number;
  own: number;
  allocator: number;
  libraries: number;
  kernel: number;
  pageFaults: number;
  functions: { name: string; library: string; category: string; self: number }[];
  callSites: {
    category: string;
    caller: string;
    callee: string;
    file: string | null;
    line: number | null;
    total: number;
  }[];
  limitations: string[];
}

/** An element of `runs --time --json`. */
export interface TimeProfileJson {
  id: string;
  name: string;
  createdAt: number;
  command: string | null;
  note: string;
  events: { name: string; unit: string; total: number }[];
  binaries: { path: string; buildId: string | null; own: boolean; problem: string | null }[];
}

/** The output of `compare --json` for two time profiles. */
export interface TimeComparisonJson {
  runs: TimeProfileJson[];
  event: string;
  unit: string;
  functions: { name: string; self: number[]; total: number[] }[];
}

export function serializeBreakdown(breakdown: TimeBreakdown): BreakdownJson {
  const { own, allocator, libraries, kernel } = breakdown.categories;
  return {
    event: breakdown.event.name,
    unit: breakdown.event.unit,
    total: breakdown.total,
    own,
    allocator,
    libraries,
    kernel,
    pageFaults: breakdown.pageFaults,
    functions: breakdown.functions.map(({ name, library, category, self }) => ({ name, library, category, self })),
    callSites: breakdown.callSites.map(({ category, caller, callee, file, line, weight }) => {
      return { category, caller, callee, file: file || null, line: line || null, total: weight };
    }),
    limitations: breakdown.limitations,
  };
}

export function serializeTimeProfile(profile: StoredTimeProfile): TimeProfileJson {
  return {
    id: formatTimeProfileId(profile.id),
    name: profile.name,
    createdAt: profile.createdAt,
    command: profile.command,
    note: profile.note,
    events: profile.events.map(({ name, unit, total }) => ({ name, unit, total })),
    binaries: profile.binaries.map(({ path, buildId, isOwn, problem }) => ({ path, buildId, own: isOwn, problem })),
  };
}

export function serializeTimeComparison(
  profiles: StoredTimeProfile[],
  { name: event, unit }: TimeBreakdown['event'],
  changes: FunctionChange[],
): TimeComparisonJson {
  const functions = changes.map(({ name, self, total }) => ({ name, self, total }));
  return { runs: profiles.map(serializeTimeProfile), event, unit, functions };
}
