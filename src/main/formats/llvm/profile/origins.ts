import type { Edge } from '../../../core/ir/edge.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { FunctionOrigins } from '../../../core/ir/origin.ts';
import { isMultiwayTerminator, collectSites } from './sites.ts';

const NO_EDGES: readonly Edge[] = [];

/** Sets the origin of each site and edge of `func`. Without `origins`, `func` is imported code and is its own origin. */
export function restoreOrigins(func: Func, origins: FunctionOrigins | undefined): void {
  collectSites(func).forEach((instruction, index) => {
    const edges = getSiteEdges(instruction);
    if (origins) {
      const siteOrigins = origins.sites.at(index);
      instruction.origin = siteOrigins?.site ?? null;
      for (let arm = 0; arm < edges.length; arm++) edges[arm].origin = siteOrigins?.edges[arm] ?? null;
    } else {
      const site = (instruction.origin = { function: func.name, index });
      for (let arm = 0; arm < edges.length; arm++) edges[arm].origin = [{ site, arm }];
    }
  });
}

/** A decrease from `previousEntryCount` means that calls were inlined or redirected to a clone. */
export function collectOrigins(
  func: Func,
  previousOrigins: FunctionOrigins | undefined,
  previousEntryCount: number,
): FunctionOrigins {
  const retainedFraction = func.entryCount / previousEntryCount;
  return {
    entryFraction: (previousOrigins?.entryFraction ?? 1) * (Number.isFinite(retainedFraction) ? retainedFraction : 1),
    sites: collectSites(func).map((instruction) => ({
      site: instruction.origin,
      edges: getSiteEdges(instruction).map(({ origin }) => origin),
    })),
  };
}

function getSiteEdges(instruction: Instruction): readonly Edge[] {
  return isMultiwayTerminator(instruction) ? instruction.parent.successors : NO_EDGES;
}
