import { groupBy } from '../../../core/group-by.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { SiteProbes } from '../../../core/profile/probes.ts';
import type { Profile } from '../../../core/profile/profile.ts';
import { getSiteProbes, PROBE_ATTACHMENT, setSiteProbes } from './probes.ts';
import type { MetadataTable } from '../ir/metadata.ts';
import { collectSites } from './sites.ts';

/* Moves probe results between the IR and `FunctionProfile.probes`. */

/** Returns null if `func` has no probe results. */
export function readProbeTable(metadata: MetadataTable, func: Func): Record<string, SiteProbes> | null {
  if (!hasProbes(func)) return null;
  const table: Record<string, SiteProbes> = {};
  for (const [instruction, key] of computeProbeKeys(func)) {
    const probes = getSiteProbes(metadata, instruction);
    if (probes) table[key] = probes;
  }
  return table;
}

/** Replaces the probe results of the imported `func` with those of `profile`. */
export function copyProbes(metadata: MetadataTable, func: Func, profile: Profile): void {
  const table = profile.functions.get(func.name)?.probes;
  if (!table && !hasProbes(func)) return;
  for (const [instruction, key] of computeProbeKeys(func)) setSiteProbes(metadata, instruction, table?.[key] ?? null);
}

/** Like `copyProbes`, for a transformed `func`. Only sites have an origin, so other instructions get no results. */
export function copyProbesByOrigin(metadata: MetadataTable, func: Func, profile: Profile): void {
  for (const instruction of func.blocks.flatMap((block) => block.getInstructions())) {
    const { origin } = instruction;
    const probes = origin && profile.functions.get(origin.function)?.probes?.[origin.index];
    setSiteProbes(metadata, instruction, probes ?? null);
  }
}

function hasProbes(func: Func): boolean {
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next)
      if (instruction.attachments.includes(PROBE_ATTACHMENT)) return true;
  }
  return false;
}

/**
 * A site's key is its index. The key `7 load 1/3` is the first of three loads before site 7, so results
 * do not move to a neighbour in a later build that has the same CFG hash and another load.
 */
function computeProbeKeys(func: Func): Map<Instruction, string> {
  const siteIndexes = new Map(collectSites(func).map((site, index) => [site, index]));
  const keys = new Map<Instruction, string>();
  const pending: Instruction[] = [];
  const assignPendingKeys = (siteIndex: number): void => {
    for (const [op, members] of groupBy(pending.splice(0), (member) => member.op))
      members.forEach((member, index) => keys.set(member, `${siteIndex} ${op} ${index + 1}/${members.length}`));
  };
  for (const instruction of func.blocks.flatMap((block) => block.getInstructions())) {
    const siteIndex = siteIndexes.get(instruction);
    if (siteIndex !== undefined) {
      assignPendingKeys(siteIndex);
      keys.set(instruction, String(siteIndex));
    } else if (instruction.role === 'executable' && instruction.op !== 'phi') pending.push(instruction);
  }
  assignPendingKeys(siteIndexes.size);
  return keys;
}
