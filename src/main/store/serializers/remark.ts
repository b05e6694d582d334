import { createEstimate } from '../../../shared/cost-estimate.ts';
import type { Remark } from '../../../shared/remark.ts';

interface LocationJson {
  file: string;
  line: number;
  column: number;
}

/** The `remarks.remark` column. */
interface EstimateJson {
  removedInstructions: number;
  addedInstructions: number;
  savedMispredictions: number;
  savedStallCycles: number;
  codeGrowth: number;
}

interface RemarkJson {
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

/** Maps each remark kind to its value in `RemarkJson` and in the `remarks.verdict` column. */
export const STORED_REMARK_KINDS: Record<Remark['kind'], RemarkJson['verdict']> = {
  applied: 'applied',
  missed: 'declined',
};

const REMARK_KINDS: Record<RemarkJson['verdict'], Remark['kind']> = { applied: 'applied', declined: 'missed' };

export function encodeRemark(remark: Remark): string {
  const json: RemarkJson = {
    pass: remark.pass,
    function: remark.function,
    verdict: STORED_REMARK_KINDS[remark.kind],
    code: remark.code,
    reason: remark.reason,
    figure: remark.value,
    threshold: remark.threshold,
    weight: remark.weight,
    estimate: copyEstimate(remark.estimate),
    block: remark.block,
    blocker: remark.blocker,
    source: copyLocation(remark.source),
    inlinedSource: copyLocation(remark.inlinedSource),
  };
  return JSON.stringify(json);
}

export function decodeRemark(text: string): Remark {
  const json: RemarkJson = JSON.parse(text);
  return {
    pass: json.pass,
    function: json.function,
    kind: REMARK_KINDS[json.verdict],
    code: json.code,
    reason: json.reason,
    value: json.figure,
    threshold: json.threshold,
    weight: json.weight,
    estimate: copyEstimate(json.estimate),
    block: json.block,
    blocker: json.blocker,
    source: copyLocation(json.source),
    inlinedSource: copyLocation(json.inlinedSource),
  };
}

function copyEstimate(estimate: EstimateJson | undefined): EstimateJson | undefined {
  return estimate && createEstimate(estimate);
}

function copyLocation(location: LocationJson | undefined): LocationJson | undefined {
  return location && { file: location.file, line: location.line, column: location.column };
}
