import type { FunctionStats } from '../../shared/api/functions.ts';
import type { ProfileMatch } from '../../shared/profile-match.ts';
import type { BuildResult } from '../../shared/project.ts';
import type { GraphDiff, GraphStats } from '../../shared/graph.ts';
import type { Measurement } from '../../shared/measurement.ts';
import type { StepRequest } from '../../shared/pass-description.ts';
import type { Remark } from '../../shared/remark.ts';
import type { TextDiff } from '../../shared/text-diff.ts';
import type { ReportTime } from './time.ts';

export interface FunctionChange {
  name: string;
  graph: GraphDiff;
  text: TextDiff;
}

export interface ReportStep {
  request: StepRequest;
  remarks: readonly Remark[];
  changedFunctionCount: number;
  /** Sums over all the functions that the step changed, added or removed. */
  totals: { before: GraphStats; after: GraphStats };
  /** The number of those functions without counts before or after. They add no branches to `totals`. */
  unprofiledFunctionCount: number;
  /** Diffs of the hottest changed functions, hottest first. */
  changes: FunctionChange[];
}

export interface ReportMeasurement {
  /** The compared revisions: 0 is the input, and `n` is the result of step `n`. */
  beforeIndex: number;
  afterIndex: number;
  result: Measurement;
}

/** A source file that the user has allowed the report to quote. */
export interface SourceFile {
  path: string;
  text: string;
}

/** The complete input of a report. Rendering reads no other state. */
export interface ReportContent {
  time?: ReportTime;
  moduleName: string;
  /** The name and version of the generating program. */
  generator: string;
  countUnit?: 'samples';
  profileMatch?: ProfileMatch;
  /** The functions of the input module, hottest first. */
  functions: readonly FunctionStats[];
  steps: ReportStep[];
  measurements: readonly ReportMeasurement[];
  /** The number of stored measurements that are omitted, because their code differs from the report's. */
  foreignMeasurementCount?: number;
  /** The project's build of exactly these steps, with the name of the workspace that holds them. */
  projectBuild?: { result: BuildResult; workspaceName: string };
  sources: readonly SourceFile[];
  /** The argument vector of the command that reproduces the result. */
  command: string[];
  /** Additional prerequisites for the input of `command`. */
  inputNote?: string;
  /** The recipe that `command` references, if any. */
  recipe?: { fileName: string; text: string };
  /** Demangles the symbols in `text`. */
  toDisplayName(text: string): string;
}
