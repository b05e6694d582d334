import type { Input } from '../../../shared/api/index.ts';
import type { Extraction, ExtractionError } from '../../../shared/api/regions.ts';
import { getFormat } from '../../formats/registry.ts';
import { loadWithCounts } from '../../services/ranking.ts';
import type { Workspace } from '../workspace.ts';

export function describeRegion(workspace: Workspace, input: Input<'describeRegion'>): Extraction | ExtractionError {
  const module = workspace.getRevision(input.step);
  const { describeExtraction } = getFormat(module.format);
  if (!describeExtraction) return { reason: 'Only a whole module of LLVM IR can be outlined.' };
  // Load a private copy, because selecting the blocks mutates the CFG.
  return describeExtraction(module, loadWithCounts(module, input.name), input.blocks);
}
