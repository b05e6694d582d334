import type { CostEstimate } from './cost-estimate.ts';

export interface SourceLocation {
  file: string;
  line: number;
  column: number;
}

/** Reports whether a pass transformed one candidate, and why. */
export interface Remark {
  pass: string;
  function: string;
  kind: 'applied' | 'missed';
  /** A stable kebab-case code for grouping and filtering. */
  code: string;
  /** User-facing explanation. */
  reason: string;
  /** Execution count of the candidate, or null without a profile. */
  weight: number | null;
  value?: number;
  threshold?: number;
  /** The effect of the edit, whether it was applied or not. */
  estimate?: CostEstimate;
  block?: string;
  /** The instruction that prevents the transformation. */
  blocker?: string;
  /** Source location. For inlined code, the location of the outermost call site. */
  source?: SourceLocation;
  /** For inlined code, the location of the instruction itself, in the innermost inlined function. */
  inlinedSource?: SourceLocation;
}
