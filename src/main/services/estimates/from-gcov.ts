import { mergeSourceFunctions, type LineProfile, type SourceFunction } from '../../core/estimates/line-profile.ts';
import { sumCounts } from '../../core/profile/profile.ts';
import type { GcovFunction } from '../../core/samples/importers/gcov.ts';
import { createFunctionIdentifier } from './source-functions.ts';

/** The counts are exact, so they outweigh the prior, and a line that never ran rounds to a count of 0. */
const EXPOSURE = 100;

export function estimateFromGcov(gcovFunctions: readonly GcovFunction[]): LineProfile {
  const identifyFunction = createFunctionIdentifier();
  const functions = gcovFunctions.map(({ name, file, startLine, callCount, lines }): SourceFunction => ({
    ...identifyFunction(name, file),
    startLine,
    measure: 'entries',
    totalCount: sumCounts(lines.map(({ count }) => count)),
    entry: startLine > 0 ? { count: callCount, exposure: EXPOSURE } : undefined,
    locations: lines.map((line) => ({ ...line, column: 0, exposure: EXPOSURE })),
  }));
  return { source: 'gcov', functions: mergeSourceFunctions(functions), mappedBinaries: [], unmappedBinaries: [] };
}
