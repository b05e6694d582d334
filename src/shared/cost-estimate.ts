/**
 * The estimated effect of an edit on the built program, summed over the profile. It excludes whatever the compiler
 * would do without the edit.
 */
export interface CostEstimate {
  /** Machine instructions that no longer execute, including those of library functions. */
  removedInstructions: number;
  /** Machine instructions that now execute, such as guards. */
  addedInstructions: number;
  /** Negative if the edit adds mispredictions. */
  savedMispredictions: number;
  /** Latency that an instruction count does not show: divisions, locks, cache misses, store forwarding. */
  savedStallCycles: number;
  /** Static machine instructions added. Negative if the code shrinks. */
  codeGrowth: number;
}

const MISPREDICTION_CYCLES = 16;
/** Converts cycles to instructions. Typical of optimized integer code on a four-wide core. */
const INSTRUCTIONS_PER_CYCLE = 2;

export function createEstimate(fields: Partial<CostEstimate> = {}): CostEstimate {
  return {
    removedInstructions: fields.removedInstructions ?? 0,
    addedInstructions: fields.addedInstructions ?? 0,
    savedMispredictions: fields.savedMispredictions ?? 0,
    savedStallCycles: fields.savedStallCycles ?? 0,
    codeGrowth: fields.codeGrowth ?? 0,
  };
}

function combineEstimates(estimates: readonly CostEstimate[], getField: (values: number[]) => number): CostEstimate {
  const total = createEstimate();
  for (const key of Object.keys(total) as (keyof CostEstimate)[])
    total[key] = getField(estimates.map((estimate) => estimate[key]));
  return total;
}

export function sumEstimates(estimates: readonly CostEstimate[]): CostEstimate {
  return combineEstimates(estimates, (values) => values.reduce((sum, value) => sum + value, 0));
}

/** Rounds each field to an integer. An unknown field becomes 0, which JSON can hold. */
export function roundEstimate(estimate: CostEstimate): CostEstimate {
  return combineEstimates([estimate], ([value]) => Math.round(value) || 0);
}

/** The net decrease of executed instructions, which `measure --metric instructions` verifies. */
export function getSavedInstructions({ removedInstructions, addedInstructions }: CostEstimate): number {
  return removedInstructions - addedInstructions;
}

/** The net saving in time, expressed in instructions. */
export function computeBenefit(estimate: CostEstimate): number {
  const savedCycles = estimate.savedMispredictions * MISPREDICTION_CYCLES + estimate.savedStallCycles;
  return getSavedInstructions(estimate) + savedCycles * INSTRUCTIONS_PER_CYCLE;
}

/** Sums the estimates of the applied remarks. Returns null if none has one. */
export function sumAppliedEstimates(
  remarks: readonly { kind: string; estimate?: CostEstimate }[],
): CostEstimate | null {
  const estimates = remarks.flatMap(({ kind, estimate }) => (kind === 'applied' && estimate ? [estimate] : []));
  return estimates.length > 0 ? sumEstimates(estimates) : null;
}

/** Lists each effect as a change, so a negative value is a saving. Effects on latency are omitted if they are 0. */
export function listEstimatedChanges(estimate: CostEstimate): { label: string; change: number }[] {
  const latencyChanges = [
    { label: 'Branch mispredictions', change: -estimate.savedMispredictions },
    { label: 'Stall cycles', change: -estimate.savedStallCycles },
  ];
  return [
    { label: 'Executed instructions, removed', change: -estimate.removedInstructions },
    { label: 'Executed instructions, added', change: estimate.addedInstructions },
    { label: 'Executed instructions, net', change: -getSavedInstructions(estimate) },
    ...latencyChanges.filter(({ change }) => change !== 0),
    { label: 'Code size, in instructions', change: estimate.codeGrowth },
  ];
}

const signedCountFormat = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumSignificantDigits: 3,
  signDisplay: 'exceptZero',
});

export function formatCountChange(change: number): string {
  return signedCountFormat.format(change).replace('-', '−');
}

/** Compares `estimate` with a measurement. Returns null unless that counted instructions. */
export function describeVerification(
  estimate: CostEstimate,
  { before, after }: Record<'before' | 'after', { instructionCount?: number }>,
): string | null {
  if (before.instructionCount === undefined || after.instructionCount === undefined) return null;
  const estimated = formatCountChange(-getSavedInstructions(estimate));
  const measured = formatCountChange(after.instructionCount - before.instructionCount);
  return `Executed instructions: ${estimated} estimated for the profiled run, ${measured} measured on this workload.`;
}
