import type { StepSummary } from './api/steps.ts';
import type { StepRequest } from './pass-description.ts';
import { formatPlural } from './plural.ts';

export function formatStepTitle({
  request,
  functionDisplayName,
}: Pick<StepSummary, 'request' | 'functionDisplayName'>): string {
  if (!request) return 'Imported';
  const region = request.blocks ? `${formatPlural(request.blocks.length, 'block')} of ` : '';
  return `${request.passes.join(', ')} on ${region}${functionDisplayName ?? request.function ?? 'the module'}`;
}

export function formatStepSettings({ settings = {} }: Pick<StepRequest, 'settings'>): string[] {
  return Object.entries(settings).map(([key, value]) => `${key}=${value}`);
}
