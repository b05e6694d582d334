import type { StepRequest } from '../../../shared/pass-description.ts';
import { withKebabCaseKeys } from '../../../shared/option-names.ts';

/** The `steps.request` column. */
interface StepRequestJson {
  passes: string[];
  function?: string;
  blocks?: string[];
  settings?: Record<string, number | boolean | string>;
}

export function encodeStepRequest(request: StepRequest): string {
  const json: StepRequestJson = {
    passes: request.passes,
    function: request.function,
    blocks: request.blocks,
    settings: request.settings,
  };
  return JSON.stringify(json);
}

export function decodeStepRequest(text: string): StepRequest {
  const json: StepRequestJson = JSON.parse(text);
  return {
    passes: json.passes,
    function: json.function,
    blocks: json.blocks,
    settings: json.settings && withKebabCaseKeys(json.settings),
  };
}
