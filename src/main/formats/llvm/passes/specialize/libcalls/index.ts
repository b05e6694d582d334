import { computeBenefit } from '../../../../../../shared/cost-estimate.ts';
import type { SpecializeOptions } from '../options.ts';
import { defineStage } from '../stage.ts';
import { findCtypeFastPath } from './ctype.ts';
import { addFastPaths, type FastPathFinder } from './fast-path.ts';
import { findFirstByteFastPath } from './first-byte-compare.ts';
import { findNumberParsingFastPath } from './number-parsing.ts';
import { findPrintfFastPath } from './printf.ts';
import { findRemainderFastPath } from './remainder.ts';
import { findShortMemopFastPath } from './short-memops.ts';
import { findStdioFastPath } from './stdio.ts';

interface LibcallPass {
  name: string;
  summary: string;
  enabledBy: (keyof SpecializeOptions)[];
  finders: FastPathFinder[];
}

const LIBCALL_PASSES: LibcallPass[] = [
  {
    name: 'partially-inline-libcalls',
    summary: 'Add inline fast paths for fmod and string comparisons',
    enabledBy: ['shortcuts'],
    finders: [findRemainderFastPath, findFirstByteFastPath],
  },
  {
    name: 'expand-memops',
    summary: 'Copy, fill and compare memory inline, for the short sizes that the profile shows',
    enabledBy: ['memops'],
    finders: [findShortMemopFastPath],
  },
  {
    name: 'inline-stdio',
    summary: "Read and write a glibc stream's buffer inline while the process has one thread",
    enabledBy: ['stdio'],
    finders: [findStdioFastPath],
  },
  {
    name: 'expand-printf',
    summary: 'Expand calls of the printf family that have a simple constant format',
    enabledBy: ['formats'],
    finders: [findPrintfFastPath],
  },
  {
    name: 'inline-strto',
    summary: 'Parse short decimal numbers inline for strtol and strtod',
    enabledBy: ['numbers'],
    finders: [findNumberParsingFastPath],
  },
  {
    name: 'inline-ctype',
    summary: "Look up isalpha, tolower and the like in the thread's locale table inline",
    enabledBy: ['ctype'],
    finders: [findCtypeFastPath],
  },
];

/** The passes share a stage, because a call such as `bcmp` has several fast paths and gets the best one. */
export const libcallStage = defineStage(LIBCALL_PASSES, (state, enabledNames) => {
  const finders = LIBCALL_PASSES.flatMap(({ name, finders }) => (enabledNames.includes(name) ? finders : []));
  return addFastPaths(state, (_, call) => {
    const fastPaths = finders.flatMap((findFastPath) => findFastPath(state, call) ?? []);
    return fastPaths.sort((a, b) => computeBenefit(b.estimate) - computeBenefit(a.estimate)).at(0) ?? null;
  });
});
