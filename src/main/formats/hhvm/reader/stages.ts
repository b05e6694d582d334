import { InputError } from '../../../core/errors.ts';
import type { OpenOptions } from '../../format.ts';
import type { Listing } from '../ir/listing.ts';
import { printListing } from '../writer/print-listing.ts';

/** A trace log prints a region before each pass. Selects one stage per region, and drops exact duplicates. */
export function selectStages(listings: Listing[], fileName: string, { snapshot, warn }: OpenOptions): Listing[] {
  const stages = [...new Set(listings.map(({ detail }) => detail.stage))].filter(Boolean);
  const stageList = stages.map((stage) => `"${stage}"`).join(', ');
  const requestedStage = stages.find((stage) => snapshot !== undefined && stage.includes(snapshot));
  if (snapshot !== undefined && !requestedStage) {
    const hint = stageList ? `Available stages: ${stageList}.` : 'Omit --snapshot: only a trace log has stages.';
    throw new InputError({ file: fileName, cause: `the dump has no stage "${snapshot}"`, hint });
  }
  const stageGroups = groupStages(listings);
  if (!requestedStage && stageGroups.some((stageGroup) => stageGroup.length > 1)) {
    warn?.(`Each region is read at its first stage. Choose another with --snapshot: ${stageList}.`);
  }
  return stageGroups.map(
    (stageGroup) => stageGroup.find(({ detail }) => detail.stage === requestedStage) ?? stageGroup[0],
  );
}

/** Groups `listings` by region, each group in stage order. */
function groupStages(listings: Listing[]): Listing[][] {
  const stageGroups: Listing[][] = [];
  const latestGroupByEntry = new Map<string, Listing[]>();
  for (const listing of listings) {
    const { kind, stage } = listing.detail;
    const entryKey = `${kind} ${listing.blocks[0].detail.id} ${listing.blocks[0].detail.key}`;
    const stageGroup = latestGroupByEntry.get(entryKey) ?? [];
    if (stageGroup[0]?.detail.stage && stage && stageGroup.every(({ detail }) => detail.stage !== stage)) {
      stageGroup.push(listing);
    } else if (!stageGroup.some((previousListing) => printListing(previousListing) === printListing(listing))) {
      stageGroups.push([listing]);
      latestGroupByEntry.set(entryKey, stageGroups[stageGroups.length - 1]);
    }
  }
  return stageGroups;
}
