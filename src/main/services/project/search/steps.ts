import type { StepRequest } from '../../../../shared/pass-description.ts';

/** Steps that pay in some programs only, so that the default pipeline leaves them to measurement. */
export const SEARCH_STEPS: readonly { title: string; step: StepRequest }[] = [
  { title: 'Prefetching', step: { passes: ['prefetch'] } },
  { title: 'If-conversion', step: { passes: ['if-conversion'] } },
  { title: 'Control height reduction', step: { passes: ['chr'] } },
  { title: 'Value specialization', step: { passes: ['value-specialization'] } },
  { title: 'Dispatch tail duplication', step: { passes: ['tail-duplication'] } },
  { title: 'Early inlining with control height reduction', step: { passes: ['inline', 'chr'] } },
  { title: 'Copying small structs by field', step: { passes: ['memcpy-splitting'] } },
  { title: 'Partial inlining', step: { passes: ['partial-inline'] } },
];
