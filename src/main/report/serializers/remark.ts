import type { CostEstimate } from '../../../shared/cost-estimate.ts';
import type { Remark } from '../../../shared/remark.ts';

interface LocationJson {
  file: string;
  line: number;
  column: number;
}

export interface EstimateJson {
  removedInstructions: number;
  addedInstructions: number;
  savedMispredictions: number;
  savedStallCycles: number;
  codeGrowth: number;
}

/** An element of a remarks JSON file. The CSV and YAML files are derived from it. */
export interface RemarkJson {
  pass: string;
  function: string;
  verdict: 'applied' | 'declined';
  code: string;
  reason: string;
  figure?: number;
  threshold?: number;
  weight: number | null;
  estimate?: EstimateJson;
  block?: string;
  blocker?: string;
  source?: LocationJson;
  inlinedSource?: LocationJson;
}

const EXPORTED_REMARK_KINDS: Record<Remark['kind'], RemarkJson['verdict']> = {
  applied: 'applied',
  missed: 'declined',
};

export function serializeRemark(remark: Remark): RemarkJson {
  return {
    pass: remark.pass,
    function: remark.function,
    verdict: EXPORTED_REMARK_KINDS[remark.kind],
    code: remark.code,
    reason: remark.reason,
    figure: remark.value,
    threshold: remark.threshold,
    weight: remark.weight,
    estimate: remark.estimate && serializeEstimate(remark.estimate),
    block: remark.block,
    blocker: remark.blocker,
    source: copyLocation(remark.source),
    inlinedSource: copyLocation(remark.inlinedSource),
  };
}

export function serializeEstimate(estimate: CostEstimate): EstimateJson {
  const { removedInstructions, addedInstructions, savedMispredictions, savedStallCycles, codeGrowth } = estimate;
  return { removedInstructions, addedInstructions, savedMispredictions, savedStallCycles, codeGrowth };
}

function copyLocation(location: LocationJson | undefined): LocationJson | undefined {
  return location && { file: location.file, line: location.line, column: location.column };
}
