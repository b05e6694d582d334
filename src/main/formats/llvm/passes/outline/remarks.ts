import { formatPlural } from '../../../../../shared/plural.ts';
import { countRegionResults } from '../../transform/extract/cost.ts';
import type { Region } from '../../transform/extract/region.ts';

export function formatExtractionRemark(region: Region, name: string): string {
  const inputs = formatPlural(region.inputs.length, 'input');
  const outputs = formatPlural(countRegionResults(region), 'output');
  const exits = formatPlural(region.exits.length + Math.min(region.returns.length, 1), 'exit');
  return `Moved ${formatPlural(region.blocks.length, 'block')} to ${name}, with ${inputs}, ${outputs} and ${exits}.`;
}
