import { z } from 'zod';
import { createEstimate, sumAppliedEstimates, type CostEstimate } from '../../shared/cost-estimate.ts';
import { readInput } from '../platform/files.ts';
import { parseJsonFile } from '../platform/json-file.ts';

const remarksSchema = z.array(
  z.object({ verdict: z.enum(['applied', 'declined']), estimate: z.record(z.string(), z.number()).optional() }),
);

/** Returns the total estimate of the applied remarks in the JSON `file`, or null if none has one. */
export async function readRemarksEstimate(file: string): Promise<CostEstimate | null> {
  const hint = 'Pass the JSON file that `hotbench optimize --remarks` wrote.';
  const remarks = parseJsonFile(await readInput(file), remarksSchema, 'remarks file', hint);
  const estimates = remarks.map(({ verdict, estimate }) => ({
    kind: verdict,
    estimate: estimate && createEstimate(estimate),
  }));
  return sumAppliedEstimates(estimates);
}
